import { dictionary } from 'cmu-pronouncing-dictionary';
import { byIpa, ENGLISH_IPA } from './ipa.js';
import { guessPhones } from './letter-to-sound.js';
import { Lexicon } from './lexicon.js';
import { parsePhones, type Phone } from './phones.js';
import { spokenWords } from './words.js';

const ACRONYM = /^[A-Z]{1,4}$/;

/** From CMUdict, or else from the spelling. */
export const englishLexicon = new Lexicon({ phonesByIpa: byIpa(ENGLISH_IPA), wordsOf: spokenWords, phonesOf });
export const { pronounce } = englishLexicon;

/** Whether the dictionary lacks this one of `spokenWords`, so that its sound comes from its spelling. */
export function isGuessed(word: string): boolean {
  return !ACRONYM.test(word) && !Object.hasOwn(dictionary, word.toLowerCase());
}

function phonesOf(word: string): Phone[][] {
  const lowerCase = word.toLowerCase();
  const listed = lookUp(lowerCase);
  return [...(listed.length > 0 ? listed : guessPhones(lowerCase)), ...(ACRONYM.test(word) ? [spell(word)] : [])];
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
