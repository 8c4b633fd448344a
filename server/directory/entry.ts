import Type, { type Static } from 'typebox';
import { Compile } from 'typebox/compile';
import { InputError } from '../errors.js';
import { EXTENSION } from '../extension.js';
import { spokenWords } from '../lexicon/words.js';

export const MAX_ENTRIES = 20_000;
const MAX_ALIASES = 10;

const Id = Type.String({
  pattern: '^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$',
  description: 'up to 64 letters, digits and ._@- that start with a letter or digit',
});
const Name = Type.String({
  pattern: '^[^\\u0000-\\u001f\\u007f-\\u009f\\ufffd]{1,100}$',
  description: '1 to 100 characters on one line, with none garbled',
});

const Extension = Type.String({
  pattern: EXTENSION.source,
  description: 'a string of 1 to 20 digits, which may start with + or *',
});

export const Entry = Type.Object(
  {
    id: Id,
    name: Name,
    extension: Extension,
    department: Type.Union([Name, Type.Null()], { description: 'null, or 1 to 100 characters on one line' }),
    aliases: Type.Array(Name, { maxItems: MAX_ALIASES, description: `a list of at most ${MAX_ALIASES} names` }),
  },
  { additionalProperties: false },
);
export type Entry = Static<typeof Entry>;

const entryValidator = Compile(Entry);

/** Returns the value if it is an entry that callers could ask for; otherwise names the field that is wrong. */
export function checkEntry(value: Record<string, unknown>): Entry {
  if (!entryValidator.Check(value)) {
    const fields = Object.entries(Entry.properties);
    const wrong = fields.find(([field, schema]) => !Compile(schema).Check(value[field]));
    if (!wrong) throw new InputError(`an entry has only these fields: ${Object.keys(Entry.properties).join(', ')}`);
    throw new InputError(`${wrong[0]} must be ${(wrong[1] as { description?: string }).description ?? 'valid'}`);
  }
  const unspeakable = [value.name, ...value.aliases].find((text) => spokenWords(text).length === 0);
  if (unspeakable !== undefined) throw new InputError(`the name "${unspeakable}" has no letter or digit to say`);
  return value;
}

/** What a caller may say to reach an entry. "Lee, Ann" is said the other way round; "Ann Lee, Jr." is not. */
export function spokenForms({ name, aliases }: Entry): string[] {
  return [name, ...aliases].flatMap((text) => {
    const parts = text.split(',');
    return parts.length === 2 ? [text, parts.reverse().join(' ')] : [text];
  });
}
