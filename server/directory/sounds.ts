import { isGuessed, pronounce } from '../lexicon/pronounce.js';
import { spokenWords } from '../lexicon/words.js';
import type { Entry } from './entry.js';
import { writtenNames } from './names.js';
import { perEntry } from './per-entry.js';
import { parsePronunciation, wordsOf } from './pronunciation.js';
import { waysToSay } from './spoken-forms.js';

// The directory asks the dictionary nothing except through this file.

/** The phones of each way to say a spoken form. */
export function soundsOf(form: string): string[][] {
  return pronounce(form).map(({ words }) => words.flat());
}

/** The words of an entry's names that neither the dictionary nor an admin has given a sound. */
export const guessedWords = perEntry((entry: Entry): string[] => {
  const hasWholeSound = entry.pronunciations.some((text) => parsePronunciation(text).word === null);
  const covered = hasWholeSound ? wordsOf(entry.name) : [];
  return [...new Set(writtenNames(entry).flatMap(wordsOf))].filter((word) => {
    if (covered.includes(word) || !spokenWords(word).some(isGuessed)) return false;
    return waysToSay(word, entry).length === 1;
  });
});

/** The ways to say each word of a name. One that the dictionary lacks stays as it is spelt: guessing is slow. */
const soundsOfWords = perEntry(({ name }) =>
  spokenWords(name).map((word) => (isGuessed(word) ? [word.toLowerCase()] : soundsOf(word).map(String))),
);

export function soundAlike(one: Entry, other: Entry): boolean {
  const [words, others] = [soundsOfWords(one), soundsOfWords(other)];
  return words.length === others.length && words.every((ways, at) => ways.some((way) => others[at]!.includes(way)));
}
