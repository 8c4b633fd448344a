import { isVowel, PHONES } from '../lexicon/phones.js';
import { fold } from './names.js';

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

/** The words of a sound as an admin writes it, with those given by their phones in braces. */
export function readSound(sound: string): string[] {
  return readArpabet(sound) ?? readRespelling(sound);
}

function readArpabet(sound: string): string[] | undefined {
  const words = sound.split('/').map((word) => word.trim().split(' '));
  const isPhone = (symbol: string) => PHONES.includes(symbol.replace(/(?<=^[AEIOU].)[012]$/, ''));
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
  return phones.map((phone) => (isVowel(phone) ? phone + stress : phone));
}
