import Type, { type Static } from 'typebox';
import { Compile } from 'typebox/compile';
import { InputError } from '../errors.js';
import { DIALLABLE } from '../extension.js';
import { spokenWords } from '../lexicon/words.js';
import { nullable } from '../schema.js';
import { findPronunciationFault } from './pronunciation.js';

export const MAX_ENTRIES = 20_000;
export const ENTRY_ID = /^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$/;

const line = (maxLength: number) =>
  Type.String({
    pattern: `^[^\\u0000-\\u001f\\u007f-\\u009f\\ufffd]{1,${maxLength}}$`,
    description: `1 to ${maxLength} characters on one line, with none garbled`,
  });
const Name = line(100);
const OptionalName = nullable(Name, 'null, or 1 to 100 characters on one line, with none garbled');
const Destination = nullable(
  Type.String({ pattern: DIALLABLE.source }),
  'a string of 1 to 20 digits, which may start with + or *, or an address such as sip:ann@example.com, or null',
);
const names = (maxItems: number) => Type.Array(Name, { maxItems, description: `a list of at most ${maxItems} names` });

/** Each description finishes the sentence "… must be". */
export const Entry = Type.Object(
  {
    id: Type.String({
      pattern: ENTRY_ID.source,
      description: 'up to 64 letters, digits and ._@- that start with a letter or digit',
    }),
    name: Name,
    extension: Destination,
    kind: Type.Enum(['person', 'department'], { description: 'person or department' }),
    firstName: OptionalName,
    lastName: OptionalName,
    department: OptionalName,
    site: OptionalName,
    aliases: names(10),
    formerNames: names(5),
    pronunciations: Type.Array(line(200), { maxItems: 5, description: 'a list of at most 5 pronunciations' }),
    visibility: Type.Enum(['public', 'internal', 'hidden'], { description: 'public, internal or hidden' }),
    fallback: Destination,
  },
  { additionalProperties: false },
);
export type Entry = Static<typeof Entry>;
export type EntryField = keyof Entry;

export const ENTRY_FIELDS = Object.keys(Entry.properties) as EntryField[];
export const NUMBER_FIELDS = ['extension', 'fallback'] as const;
export const OPTIONAL_TEXT_FIELDS = ['firstName', 'lastName', 'department', 'site'] as const;
export const LIST_FIELDS = ['aliases', 'formerNames', 'pronunciations'] as const;

export const ENTRY_DEFAULTS: Omit<Entry, 'id' | 'name' | 'extension'> = {
  kind: 'person',
  firstName: null,
  lastName: null,
  department: null,
  site: null,
  aliases: [],
  formerNames: [],
  pronunciations: [],
  visibility: 'public',
  fallback: null,
};

const validators = ENTRY_FIELDS.map((field) => ({ field, validator: Compile(Entry.properties[field]) }));

/** The fields as a whole, tidy entry that callers could ask for; otherwise names the field that is wrong. */
export function checkEntry(fields: Record<string, unknown>): Entry {
  const unknown = Object.keys(fields).find((field) => !Object.hasOwn(Entry.properties, field));
  if (unknown !== undefined)
    throw new InputError(`an entry has only these fields: ${ENTRY_FIELDS.join(', ')}`, unknown);

  const given: Record<string, unknown> = { ...ENTRY_DEFAULTS, ...fields };
  const tidied: Record<string, unknown> = {};
  for (const { field, validator } of validators) {
    const value = given[field];
    tidied[field] = Array.isArray(value) ? [...new Set(value.map(tidyIfText))] : tidyIfText(value);
    if (!validator.Check(value) || !validator.Check(tidied[field])) {
      throw new InputError(
        `${field} must be ${(Entry.properties[field] as { description?: string }).description!}`,
        field,
      );
    }
  }

  const entry = tidied as Entry;
  for (const field of ['name', 'aliases', 'formerNames'] as const) {
    const unspeakable = [entry[field]].flat().find((text) => spokenWords(text).length === 0);
    if (unspeakable) throw new InputError(`the name "${unspeakable}" has no letter or digit to say`, field);
  }
  const fault = findPronunciationFault(entry);
  if (fault) throw new InputError(fault, 'pronunciations');
  return entry;
}

export function changedFields(before: Partial<Entry>, after: Entry): EntryField[] {
  return ENTRY_FIELDS.filter((field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]));
}

export function tidy(text: string): string {
  return text.toWellFormed().normalize('NFC').replaceAll('\u200b', '').replace(/\s+/g, ' ').trim();
}

function tidyIfText(value: unknown): unknown {
  return typeof value === 'string' ? tidy(value) : value;
}
