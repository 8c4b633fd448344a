import anyAscii from 'any-ascii';
import { InputError } from '../errors.js';
import { readUserText } from '../files.js';
import type { Language } from './lexicon.js';
import { HAN, toPinyin } from './mandarin.js';
import type { Phone, Reading } from './phones.js';
import { LearnedSpelling, learnSpelling } from './spelling/learned-spelling.js';

const WORD = /[\p{L}\p{M}]+(?:['-][\p{L}\p{M}]+)*|\d+/gu;
const COMMENT = /^(#|;;)/;

/** Reads a Sphinx dictionary: on each line a word and its phones, with "word(2)" for a second way to say it. */
export async function readDictionary(path: string, modelPhones: readonly Phone[]): Promise<Map<string, Phone[][]>> {
  const known = new Map(modelPhones.map((phone) => [phone, phone]));
  const dictionary = new Map<string, Phone[][]>();
  for (const [index, line] of (await readUserText(path)).split(/\r*\n|\r/).entries()) {
    const [heading, ...symbols] = line.trim().split(/\s+/);
    if (!heading || COMMENT.test(heading)) continue;
    const refuse = (problem: string) => {
      throw new InputError(`${path}:${index + 1}: ${problem}`);
    };
    if (symbols.length === 0) refuse(`"${heading.slice(0, 40)}" has no phones`);
    const phones = symbols.map(
      (symbol) => known.get(symbol) ?? refuse(`the model has no phone "${symbol.slice(0, 40)}"`),
    );
    const word = normalize(heading.replace(/\(\d+\)$/, ''));
    dictionary.set(word, [...(dictionary.get(word) ?? []), phones]);
  }
  if (dictionary.size === 0) throw new InputError(`${path}: the dictionary lists no words`);
  return dictionary;
}

/** A language of which all that is known is its dictionary. What that lacks is worked out from it, on first need. */
export class DictionaryLanguage implements Language {
  readonly phonesByIpa: ReadonlyMap<string, Phone>;
  readonly #dictionary: ReadonlyMap<string, Phone[][]>;
  #spelling: LearnedSpelling | undefined;
  #accentedWords: Map<string, string> | undefined;
  #phonesByPinyin: Map<string, Phone[]> | undefined;

  constructor(dictionary: ReadonlyMap<string, Phone[][]>, phonesByIpa: ReadonlyMap<string, Phone>) {
    this.#dictionary = dictionary;
    this.phonesByIpa = phonesByIpa;
  }

  /** A compound that is not listed is taken apart. A number is said only if it, or its digits, are listed. */
  wordsOf(text: string): string[] {
    return (normalize(text).match(WORD) ?? []).flatMap((word) => {
      if (this.#dictionary.has(word)) return [word];
      if (/\d/.test(word)) return word.split('').filter((digit) => this.#dictionary.has(digit));
      return word.split(/-|(?<=')/);
    });
  }

  readingsOf(word: string): Reading[] {
    const listed = this.#dictionary.get(word);
    if (listed) return listed.map(asListed);
    // Staff lists often lose their accents.
    this.#accentedWords ??= new Map([...this.#dictionary.keys()].map((known) => [anyAscii(known), known]));
    const accented = this.#dictionary.get(this.#accentedWords.get(anyAscii(word)) ?? '');
    const spelling = (this.#spelling ??= new LearnedSpelling(
      learnSpelling([...this.#dictionary].map(([known, [phones = []]]) => [known, phones])),
    ));
    const letters = Array.from(word, (letter) => (spelling.knows(letter) ? letter : anyAscii(letter).toLowerCase()));
    return [...(accented ?? []).map(asListed), ...spelling.guess(letters.join(''))];
  }

  /** Any listed character with the same reading will do, which is how a surname gets its own. */
  phonesOfPinyin(syllable: string): Phone[] | undefined {
    this.#phonesByPinyin ??= new Map(
      [...this.#dictionary]
        .filter(([word]) => word.length === 1 && HAN.test(word))
        // Of several characters, one that has a single reading is the surest.
        .sort(([, a], [, b]) => b.length - a.length)
        .map(([character, [phones = []]]) => [toPinyin(character)[0]!, phones]),
    );
    return this.#phonesByPinyin.get(syllable);
  }
}

function asListed(phones: Phone[]): Reading {
  return { phones, weight: 1 };
}

function normalize(text: string): string {
  return text.normalize('NFC').toLowerCase().replaceAll('’', "'");
}
