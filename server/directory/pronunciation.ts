import type { Entry } from './entry.js';
import { fold, writtenNames } from './names.js';
import { readSound } from './respelling.js';

/*
 * An admin's pronunciation is the sound of the whole name, or `word=sound` for one of its words. A sound is ARPAbet
 * ("SH AH0 V AO1 N", with "/" between words), or words that are respelt by syllable ("shi-VAWN") or spelt plainly.
 */

const NAME_WORD = /[\p{L}\p{M}\d'’]+/gu;

export interface Pronunciation {
  /** Folded; null for the whole name. */
  word: string | null;
  /** Words for the lexicon and the voice, those given by their phones in braces. */
  sound: string[];
}

export function parsePronunciation(text: string): Pronunciation {
  const equals = text.indexOf('=');
  return { word: equals < 0 ? null : fold(text.slice(0, equals)), sound: readSound(text.slice(equals + 1).trim()) };
}

export function findPronunciationFault(entry: Entry): string | undefined {
  for (const text of entry.pronunciations) {
    const { word, sound } = parsePronunciation(text);
    const nameWords = wordsOf(entry.name);
    if (sound.length === 0 || sound.includes('')) {
      return `the pronunciation "${text}" is neither ARPAbet nor a respelling such as shi-VAWN`;
    }
    if (word !== null && !writtenNames(entry).flatMap(wordsOf).map(fold).includes(word)) {
      return `in the pronunciation "${text}", what comes before "=" is not one word of the entry's names`;
    }
    if (word === null && nameWords.length > 1 && !text.includes(' ')) {
      return `the pronunciation "${text}" is one word of several; say which, as in "${nameWords[0]!}=${text}"`;
    }
  }
  return undefined;
}

export function wordsOf(name: string): string[] {
  return name.match(NAME_WORD) ?? [];
}

/** `text` with each word replaced by the first of the pronunciations that is for it. */
export function withSounds(text: string, pronunciations: Pronunciation[]): string {
  return text.replace(
    NAME_WORD,
    (word) => pronunciations.find((one) => one.word === fold(word))?.sound.join(' ') ?? word,
  );
}
