import type { Entry } from './entry.js';
import { fold, nameParts } from './names.js';
import { perEntry } from './per-entry.js';

/** Fewer keys than this spell half the directory. */
const MIN_SPELLING_KEYS = 3;
/** ITU-T E.161. */
const KEY_OF_LETTER = '22233344455566677778889999';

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
