import { dictionary } from 'cmu-pronouncing-dictionary';
import { guessPhones } from './letter-to-sound.js';
import { parsePhones, type Phone, type Pronunciation } from './phones.js';
import { spokenWords, WORD_IN_PHONES } from './words.js';

const MAX_PRONUNCIATIONS = 12;
const ACRONYM = /^[A-Z]{1,4}$/;

const phonesByWord = new Map<string, Phone[][]>();

/** The ways to say a text, from CMUdict or else from its spelling. Empty only if it has no letter or digit. */
export function pronounce(text: string): Pronunciation[] {
  const words = text
    .split(WORD_IN_PHONES)
    .flatMap((part, index) => (index % 2 === 1 ? [[parsePhones(part)]] : spokenWords(part).map(phonesOf)));
  if (words.length === 0) return [];
  let pronunciations: Pronunciation[] = [[]];
  for (const variants of words) {
    const starts = pronunciations;
    pronunciations = variants
      .flatMap((phones) => starts.map((start) => [...start, phones]))
      .slice(0, MAX_PRONUNCIATIONS);
  }
  return pronunciations;
}

/** Whether the dictionary lacks this one of `spokenWords`, so that its sound comes from its spelling. */
export function isGuessed(word: string): boolean {
  return !ACRONYM.test(word) && !Object.hasOwn(dictionary, word.toLowerCase());
}

function phonesOf(word: string): Phone[][] {
  let variants = phonesByWord.get(word);
  if (!variants) {
    const lowerCase = word.toLowerCase();
    const listed = lookUp(lowerCase);
    const all = [
      ...(listed.length > 0 ? listed : guessPhones(lowerCase)),
      ...(ACRONYM.test(word) ? [spell(word)] : []),
    ];
    variants = [...new Map(all.map((phones) => [phones.join(), phones])).values()];
    phonesByWord.set(word, variants);
  }
  return variants;
}

/** CMUdict lists further pronunciations as "word(2)", "word(3)". */
function lookUp(word: string): Phone[][] {
  const variants = [];
  for (let key = word; Object.hasOwn(dictionary, key); key = `${word}(${variants.length + 1})`) {
    variants.push(parsePhones(dictionary[key]!.split('#')[0]!));
  }
  return variants;
}

/** CMUdict lists a letter's name as "a.". */
function spell(word: string): Phone[] {
  return Array.from(word.toLowerCase()).flatMap((letter) => lookUp(`${letter}.`)[0] ?? []);
}
