import { createRequire } from 'node:module';
import { parsePhones, type Phone } from './phones.js';

const require = createRequire(import.meta.url);

/** Replaces each key of a table by its phones, longest key first, and drops what matches none. */
function transcriber(table: Record<string, string>): (text: string) => Phone[] {
  const keys = Object.keys(table).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(keys.join('|'), 'g');
  return (text) => (text.match(pattern) ?? []).flatMap((key) => parsePhones(table[key]!));
}

// prettier-ignore
const SAME_IN_IPA_AND_SPELLING = {
  b: 'B', d: 'D', f: 'F', g: 'G', h: 'HH', k: 'K', l: 'L', m: 'M', n: 'N', p: 'P', r: 'R', s: 'S', t: 'T', v: 'V',
  w: 'W', z: 'Z', a: 'AA', e: 'EH', i: 'IY', o: 'OW', u: 'UW',
};

// prettier-ignore
const fromIpa = transcriber({
  ...SAME_IN_IPA_AND_SPELLING,
  aɪ: 'AY', aʊ: 'AW', eɪ: 'EY', oʊ: 'OW', ɔɪ: 'OY', ɑ: 'AA', ɒ: 'AA', æ: 'AE', ʌ: 'AH', ə: 'AH', ɔ: 'AO', ɛ: 'EH',
  ɝ: 'ER', ɚ: 'ER', ɜ: 'ER', əɹ: 'ER', ɪ: 'IH', ʊ: 'UH', tʃ: 'CH', dʒ: 'JH', ð: 'DH', θ: 'TH', ʃ: 'SH', ʒ: 'ZH',
  ŋ: 'NG', ɡ: 'G', ɫ: 'L', ɹ: 'R', ɾ: 'T', j: 'Y',
});

// prettier-ignore
const fromContinentalSpelling = transcriber({
  ...SAME_IN_IPA_AND_SPELLING,
  ai: 'AY', ay: 'EY', au: 'AW', ao: 'AW', ei: 'EY', ey: 'EY', ee: 'IY', oo: 'UW', ou: 'UW', oi: 'OY', oy: 'OY',
  aa: 'AA', ah: 'AA', oh: 'OW', ih: 'IY', y: 'IY', ya: 'Y AA', ye: 'Y EH', yi: 'Y IY', yo: 'Y OW', yu: 'Y UW',
  c: 'K', ce: 'S EH', ci: 'S IY', ch: 'CH', ck: 'K', cz: 'CH', sch: 'SH', sh: 'SH', sz: 'SH', zh: 'JH', j: 'JH',
  bh: 'B', dh: 'D', gh: 'G', kh: 'K', ph: 'F', th: 'T', ng: 'NG', q: 'K', qu: 'K W', x: 'K S', xi: 'SH IY',
});

/** Guesses for a lower-case word: as an English reader would say it, and with continental vowels. */
export function guessPhones(word: string): Phone[][] {
  // Loaded on first use, because it is large; its ES module entry does not load in Node.
  const { toIPA } = require('phonemize') as { toIPA: (text: string) => string };
  const letters = word.replaceAll("'", '');
  const continental = fromContinentalSpelling(letters.replace(/([^aeiou])\1/g, '$1'));
  return [fromIpa(toIPA(letters)), continental].filter((phones) => phones.length > 0);
}
