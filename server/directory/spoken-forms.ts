import type { Entry } from './entry.js';
import { writtenNames } from './names.js';
import { parsePronunciation, withSounds } from './pronunciation.js';

/** What a caller may say to reach an entry. The spelling stays too: callers who have only read a name say it so. */
export function spokenForms(entry: Entry): string[] {
  const wholeSounds = entry.pronunciations.map(parsePronunciation).filter(({ word }) => word === null);
  const forms = writtenNames(entry).flatMap((name) => waysToSay(name, entry));
  return [...new Set([...wholeSounds.map(({ sound }) => sound.join(' ')), ...forms])];
}

/** Some of an entry's words, first as the admin would have them said and last as they are spelt. */
export function waysToSay(words: string, entry: Entry): string[] {
  const plain = words.replace(/[{}]/g, ' ');
  if (entry.pronunciations.length === 0) return [plain];
  const pronunciations = entry.pronunciations.map(parsePronunciation);
  return [...new Set([...pronunciations.map((first) => withSounds(plain, [first, ...pronunciations])), plain])];
}

/** The text that makes the voice say an entry's name. */
export function announcedName(entry: Entry): string {
  const whole = entry.pronunciations.map(parsePronunciation).find(({ word }) => word === null);
  return whole ? whole.sound.join(' ') : waysToSay(entry.name, entry)[0]!;
}
