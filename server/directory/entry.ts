import Type, { type Static } from 'typebox';
import { DIALLABLE } from '../extension.js';
import { nullable } from '../schema.js';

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

export function changedFields(before: Partial<Entry>, after: Entry): EntryField[] {
  return ENTRY_FIELDS.filter((field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]));
}
