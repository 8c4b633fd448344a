import { InputError } from '../../errors.js';
import { checkEntry } from '../check-entry.js';
import { renamed } from '../edits.js';
import type { StoredEntry } from '../entry-store.js';
import {
  changedFields,
  ENTRY_DEFAULTS,
  LIST_FIELDS,
  NUMBER_FIELDS,
  OPTIONAL_TEXT_FIELDS,
  type Entry,
  type EntryField,
} from '../entry.js';
import { fold } from '../names.js';
import type { ImportRow } from './rows.js';

/** A fault in one of these is no reason to leave a person unreachable. */
const OPTIONAL_FIELDS: readonly string[] = [...LIST_FIELDS, ...OPTIONAL_TEXT_FIELDS];
const BLANK_VALUES: Partial<Entry> = { ...ENTRY_DEFAULTS, extension: null };

/** The entry that a row makes of what was there. The file has the last word, but cannot wipe out an admin's work. */
export function mergeRow(
  { fields }: ImportRow,
  { id, source, before }: { id: string; source: string; before: StoredEntry | undefined },
  warn: (message: string) => void,
): StoredEntry {
  const { handEdited = [], recordingId = null } = before ?? {};
  const base = before ? renamed(before.entry, fields) : BLANK_VALUES;
  const merged: Record<string, unknown> = { ...base, id };
  for (const field of Object.keys(fields) as EntryField[]) {
    const [old, value] = [base[field], fields[field]];
    const isKept = handEdited.includes(field);
    if (Array.isArray(old)) merged[field] = value === null || isKept ? [...new Set(old.concat(value ?? []))] : value;
    else if (value !== null || !isKept) merged[field] = value ?? BLANK_VALUES[field];
  }

  const entry = checkLeniently(merged, base, warn);
  if (!before) return { entry, source, handEdited, recordingId };
  checkZerosKept(before.entry, entry);
  const hasOwnSound = recordingId !== null || entry.aliases.length + entry.pronunciations.length > 0;
  if (hasOwnSound && fold(entry.name) !== fold(before.entry.name)) {
    warn(`it was ${before.entry.name}, and keeps the aliases, pronunciations and recording of that name`);
  }
  const overruled = changedFields(before.entry, entry).filter((field) => !Array.isArray(entry[field]));
  return { entry, source, recordingId, handEdited: handEdited.filter((field) => !overruled.includes(field)) };
}

function checkLeniently(fields: Record<string, unknown>, base: Partial<Entry>, warn: (message: string) => void): Entry {
  try {
    return checkEntry(fields);
  } catch (error) {
    if (!(error instanceof InputError) || !OPTIONAL_FIELDS.includes(error.field ?? '')) throw error;
    const field = error.field as EntryField;
    // What was there may no longer fit either, as with the pronunciation of a word that has left the name.
    const isOldValueFaulty = JSON.stringify(fields[field]) === JSON.stringify(base[field]);
    warn(`its ${field} ${isOldValueFaulty ? 'are dropped' : 'in the file is not used'}: ${error.message}`);
    return checkLeniently({ ...fields, [field]: (isOldValueFaulty ? BLANK_VALUES : base)[field] }, base, warn);
  }
}

/** A spreadsheet that opens and saves a file turns 0412 into 412, which may well be someone else's. */
function checkZerosKept(before: Entry, after: Entry): void {
  for (const field of NUMBER_FIELDS) {
    const [old, value] = [before[field], after[field]];
    if (old === value || old?.replace(/^(0+|\+)/, '') !== value) continue;
    throw new InputError(
      `${field} ${old} has become ${value}, as it would in a spreadsheet; format the column as text, or change the entry by hand`,
    );
  }
}
