import { PHONES } from '../lexicon/phones.js';
import type { Entry } from './entry.js';
import { fold, writtenNames } from './names.js';

/*
 * An admin's pronunciation is the sound of the whole name, or `word=sound` for one of its words. A sound is ARPAbet
 * ("SH AH0 V AO1 N", with "/" between words), or words that are respelt by syllable ("shi-VAWN") or spelt plainly.
 */

// prettier-ignore
const RESPELLINGS: Record<string, string> = {
  a: 'AE', ah: 'AA', aa: 'AA', ar: 'AA R', air: 'EH R', ai: 'EY', ay: 'EY', aw: 'AO', au: 'AO', e: 'EH', eh: 'EH',
  ee: 'IY', ea: 'IY', eer: 'IH R', er: 'ER', err: 'EH R', ew: 'Y UW', ey: 'EY', eye: 'AY', i: 'IH', ih: 'IH', ie: 'AY',
  igh: 'AY', ir: 'ER', o: 'AA', oh: 'OW', oa: 'OW', oo: 'UW', or: 'AO R', ow: 'AW', ou: 'AW', oy: 'OY', oi: 'OY',
  u: 'AH', uh: 'AH', ur: 'ER', uu: 'UH', y: 'AY', ye: 'AY',
  b: 'B', c: 'K', ch: 'CH', tch: 'CH', ck: 'K', d: 'D', dh: 'DH', f: 'F', g: 'G', gh: 'G', h: 'HH', j: 'JH', k: 'K',
  kh: 'K', l: 'L', m: 'M', n: 'N', ng: 'NG', nk: 'NG K', p: 'P', ph: 'F', q: 'K', qu: 'K W', r: 'R', s: 'S', sh: 'SH',
  t: 'T', th: 'TH', v: 'V', w: 'W', wh: 'W', x: 'K S', z: 'Z', zh: 'ZH', Y: 'Y',
};
const RESPELT_SOUND = new RegExp(
  Object.keys(RESPELLINGS)
    .sort((a, b) => b.length - a.length)
    .join('|'),
  'g',
);
const NAME_WORD = /[\p{L}\p{M}\d'’]+/gu;

export interface Pronunciation {
  /** Folded; null for the whole name. */
  word: string | null;
  /** Words for the lexicon and the voice, those given by their phones in braces. */
  sound: string[];
}

export function parsePronunciation(text: string): Pronunciation {
  const equals = text.indexOf('=');
  const sound = text.slice(equals + 1).trim();
  return { word: equals < 0 ? null : fold(text.slice(0, equals)), sound: readArpabet(sound) ?? readRespelling(sound) };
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

function readArpabet(sound: string): string[] | undefined {
  const words = sound.split('/').map((word) => word.trim().split(' '));
  const isPhone = (symbol: string) => PHONES.some((phone) => phone === symbol.replace(/(?<=^[AEIOU].)[012]$/, ''));
  return words.flat().every(isPhone) ? words.map((phones) => `{${phones.join(' ')}}`) : undefined;
}

/** A word that cannot be read comes back empty. */
function readRespelling(sound: string): string[] {
  return sound.split(' ').map((word) => {
    if (!/^[\p{L}'’]+(-[\p{L}'’]+)*$/u.test(word)) return '';
    if (!word.includes('-') && word !== word.toUpperCase()) return word;
    const phones = word.split('-').flatMap(syllablePhones);
    return phones.length > 0 ? `{${phones.join(' ')}}` : '';
  });
}

function syllablePhones(syllable: string): string[] {
  const stress = syllable === syllable.toUpperCase() ? '1' : '0';
  const letters = fold(syllable)
    .replace(/([^aeiour])\1/g, '$1')
    // As in "kate", "nike" and "mone".
    .replace(/(?<![aeiou])([aio])([^aeiouwy])e$/, (_, vowel: 'a' | 'i' | 'o', rest: string) => {
      return { a: 'ay', i: 'eye', o: 'oh' }[vowel] + rest;
    })
    .replace(/(?<![aeiou])o$/, 'oh')
    .replace(/(?<![aeiou])a$/, stress === '1' ? 'a' : 'uh')
    .replace(/(?<![aeiou])y(?=[aiou]|e.)/, 'Y');
  const phones = (letters.match(RESPELT_SOUND) ?? []).flatMap((sound) => RESPELLINGS[sound]!.split(' '));
  return phones.map((phone) => (/^[AEIOU]/.test(phone) ? phone + stress : phone));
}
