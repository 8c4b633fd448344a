import { mapGradually } from '../gradually.js';
import { groupBy } from '../group-by.js';
import type { Entry } from './entry.js';
import { fold, nameParts, perEntry } from './names.js';
import { spokenForms, waysToSay } from './spoken-forms.js';

/** Fewer keys than this spell half the directory. */
const MIN_SPELLING_KEYS = 3;
/** ITU-T E.161. */
const KEY_OF_LETTER = '22233344455566677778889999';

export interface SharedSurname {
  spokenForms: string[];
  entries: Entry[];
}

const surnameOf = perEntry((entry) => {
  const surname = nameParts(entry)?.last ?? '';
  return { entry, key: fold(surname), forms: waysToSay(surname, entry) };
});

/** The surnames that a caller could say without having named one person. */
export async function sharedSurnames(entries: readonly Entry[]): Promise<SharedSurname[]> {
  return [...groupBy(await mapGradually(entries, surnameOf), ({ key }) => key)]
    .filter(([key, bearers]) => /^[a-z]{2}/.test(key) && bearers.length > 1)
    .map(([, bearers]) => ({
      entries: bearers.map(({ entry }) => entry),
      spokenForms: [...new Set(bearers.flatMap(({ forms }) => forms))],
    }));
}

/** What a caller may say when asked for the first name. */
export function firstNameForms(entry: Entry): string[] {
  const parts = nameParts(entry);
  if (!parts) return spokenForms(entry);
  const nicknames = entry.aliases.filter((alias) => alias.endsWith(` ${parts.last}`));
  const firstNames = [parts.first, ...nicknames.map((alias) => alias.slice(0, -parts.last.length - 1))];
  return [...firstNames.flatMap((name) => waysToSay(name, entry)), ...spokenForms(entry)];
}

const keypadSpellings = perEntry((entry) => {
  const parts = nameParts(entry);
  return (parts ? [parts.last + parts.first, parts.first + parts.last] : [entry.name]).map((name) =>
    fold(name)
      .replaceAll(' ', '')
      .replace(/[a-z]/g, (letter) => KEY_OF_LETTER[letter.charCodeAt(0) - 'a'.charCodeAt(0)]!),
  );
});

/** The entries whose surname starts with these keys; failing that, those whose first name does. */
export function spelledBy(keys: string, entries: readonly Entry[]): Entry[] {
  if (keys.length < MIN_SPELLING_KEYS) return [];
  const startingWith = (order: number) => entries.filter((entry) => keypadSpellings(entry)[order]?.startsWith(keys));
  const bySurname = startingWith(0);
  return bySurname.length > 0 ? bySurname : startingWith(1);
}
