import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { shippedPath } from '../shipped.js';
import { arpabetOf, plainWords } from './cmudict.js';
import { byIpa, ENGLISH_IPA } from './ipa.js';
import { Lexicon } from './lexicon.js';
import { numberPhrases } from './numbers.js';
import { readingsByOrigin } from './origins.js';
import { merged, parsePhones, type Phone, type Reading } from './phones.js';
import type { Example } from './spelling/align-letters.js';
import { LearnedSpelling, type SpellingModel } from './spelling/learned-spelling.js';
import { spokenWords, writtenWords } from './words.js';

/** Learned from CMUdict by the build. */
export const SPELLING_PATH = shippedPath('dist/lexicon/english-spelling.bin');

const ACRONYM = /^[A-Z]{1,4}$|^[^AEIOUYa-z\d]{5,8}$/;
/** A list that is all in capitals has many short words that are no acronyms. */
const LISTED_ACRONYM_WEIGHT = 0.3;
// prettier-ignore
const ABBREVIATIONS = new Map(Object.entries({
  prof: 'professor', rev: 'reverend', fr: 'father', sr: 'sister', capt: 'captain', sgt: 'sergeant', lt: 'lieutenant',
  dept: 'department', svc: 'service', svcs: 'services', mgr: 'manager', asst: 'assistant', acct: 'accounts',
  bldg: 'building', rm: 'room', ctr: 'center', intl: 'international', ii: '2nd', iii: '3rd',
}));

/** From CMUdict, or else from the spelling. */
export const englishLexicon = new Lexicon({ phonesByIpa: byIpa(ENGLISH_IPA), wordsOf: writtenWords, readingsOf });
export const { pronounce } = englishLexicon;

let spelling: LearnedSpelling | undefined;

/** Whether the dictionary lacks this one of `spokenWords`, so that its sound comes from its spelling. */
export function isGuessed(word: string): boolean {
  const lowerCase = word.toLowerCase();
  return !ACRONYM.test(word) && !arpabetOf(lowerCase) && !ABBREVIATIONS.has(lowerCase);
}

/** CMUdict's plain words, each with its first pronunciation. */
export function listedWords(): Example[] {
  return plainWords().map(([word, arpabet]) => [word, parsePhones(arpabet)]);
}

/** For a lower-case word, whether it is listed or not: as an English reader would say it, and by its origin. */
function guessReadings(word: string): Reading[] {
  const letters = word.replaceAll("'", '');
  spelling ??= new LearnedSpelling(deserialize(readFileSync(SPELLING_PATH)) as SpellingModel);
  return [...spelling.guess(letters), ...readingsByOrigin(letters, false)];
}

function readingsOf(word: string): Reading[] {
  if (/\d/.test(word)) return numberPhrases(word).map((words) => ({ phones: phonesOfWords(words), weight: 1 }));
  const lowerCase = word.toLowerCase();
  const inFull = ABBREVIATIONS.get(lowerCase);
  const ways = [...lookUp(lowerCase), ...(inFull ? [phonesOfWords(spokenWords(inFull))] : [])];
  // Ways that differ only in stress count as one.
  const listed = merged(ways.map((phones) => ({ phones, weight: 1 }))).map(({ phones }) => ({ phones, weight: 1 }));
  const spelt = ACRONYM.test(word) ? [{ phones: spell(word), weight: ways[0] ? LISTED_ACRONYM_WEIGHT : 1 }] : [];
  if (listed.length === 0) return [...guessReadings(lowerCase), ...spelt];
  // The words of a grammar are in lower case, and "he" is no Chinese surname there.
  return [...listed, ...spelt, ...(word === lowerCase ? [] : readingsByOrigin(lowerCase, true))];
}

/** CMUdict lists further pronunciations as "word(2)", "word(3)". */
function lookUp(word: string): Phone[][] {
  const variants = [];
  for (let arpabet = arpabetOf(word); arpabet; arpabet = arpabetOf(`${word}(${variants.length + 1})`))
    variants.push(parsePhones(arpabet));
  return variants;
}

function phonesOfWords(words: string[]): Phone[] {
  return words.flatMap((word) => lookUp(word)[0] ?? []);
}

/** CMUdict lists a letter's name as "a.". */
function spell(word: string): Phone[] {
  return phonesOfWords(Array.from(word.toLowerCase(), (letter) => `${letter}.`));
}
