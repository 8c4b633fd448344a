import { Compile } from 'typebox/compile';
import { InputError } from '../errors.js';
import { spokenWords } from '../lexicon/words.js';
import { Entry, ENTRY_DEFAULTS, ENTRY_FIELDS } from './entry.js';
import { findPronunciationFault } from './pronunciation.js';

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

export function tidy(text: string): string {
  return text.toWellFormed().normalize('NFC').replaceAll('\u200b', '').replace(/\s+/g, ' ').trim();
}

function tidyIfText(value: unknown): unknown {
  return typeof value === 'string' ? tidy(value) : value;
}
