import { randomUUID } from 'node:crypto';
import { ConflictError, InputError, NotFoundError } from '../errors.js';
import { checkEtag } from '../etag.js';
import { checkEntry } from './check-entry.js';
import {
  MANUAL_SOURCE,
  SAMPLE_SOURCE,
  type EntryChange,
  type StoredEntry,
  type VersionedEntry,
} from './entry-store.js';
import { changedFields, ENTRY_DEFAULTS, type Entry } from './entry.js';

/** One change by hand. With `etag`, it is made only to the entry as the admin last saw it. */
export type Edit =
  | { action: 'add'; entry: Record<string, unknown> }
  | ({ id: string; etag?: string } & (
      | { action: 'change' | 'replace'; entry: Record<string, unknown> }
      | { action: 'record'; recordingId: string | null }
      | { action: 'remove' }
    ));

/** What the edits would do. With several, a fault names the one that has it. */
export function planEdits(edits: Edit[], find: (id: string) => VersionedEntry | undefined): EntryChange[] {
  const ids = new Set<string>();
  return edits.map((edit, index) => {
    try {
      const change = planEdit(edit, find);
      if (ids.has(change.id)) throw new InputError(`the entry ${change.id} is changed twice`);
      ids.add(change.id);
      return change;
    } catch (error) {
      if (!(error instanceof InputError) || edits.length === 1) throw error;
      const field = `changes/${index}${error.field === undefined ? '' : `/entry/${error.field}`}`;
      throw Object.assign(error, { field, message: `Change ${index}: ${error.message}` });
    }
  });
}

function planEdit(edit: Edit, find: (id: string) => VersionedEntry | undefined): EntryChange {
  if (edit.action === 'add') {
    const entry = checkEntry({ id: randomUUID(), ...edit.entry });
    if (find(entry.id)) throw new ConflictError(`An entry with the id ${entry.id} already exists`, 'id');
    return { id: entry.id, before: null, after: editedByHand(null, entry) };
  }

  const { id, etag } = edit;
  const before = find(id);
  if (!before) throw new NotFoundError(`No entry has the id ${id}`);
  checkEtag(etag, before, `The entry ${id}`);
  if (edit.action === 'remove') return { id, before, after: null };
  if (edit.action === 'record') {
    return { id, before, after: { ...editedByHand(before, before.entry), recordingId: edit.recordingId } };
  }
  const entry = checkEntry({
    ...(edit.action === 'change' ? renamed(before.entry, edit.entry) : { id }),
    ...edit.entry,
  });
  if (entry.id !== id) throw new ConflictError("An entry's id cannot be changed", 'id');
  return { id, before, after: editedByHand(before, entry) };
}

/** The parts of an old name would go on drawing its callers. */
export function renamed(entry: Entry, { name = entry.name }: { name?: unknown }): Entry {
  return name === entry.name ? entry : { ...entry, firstName: null, lastName: null };
}

function editedByHand(before: StoredEntry | null, entry: Entry): StoredEntry {
  const edited = changedFields(before?.entry ?? { ...ENTRY_DEFAULTS, id: entry.id }, entry);
  return {
    entry,
    source: !before || before.source === SAMPLE_SOURCE ? MANUAL_SOURCE : before.source,
    handEdited: [...new Set([...(before?.handEdited ?? []), ...edited])],
    recordingId: before?.recordingId ?? null,
  };
}
