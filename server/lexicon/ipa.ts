import type { Phone } from './phones.js';

// prettier-ignore
export const ENGLISH_IPA: Record<Phone, string> = {
  AA: 'ɑ', AE: 'æ', AH: 'ʌ', AO: 'ɔ', AW: 'aʊ', AY: 'aɪ', B: 'b', CH: 'tʃ', D: 'd', DH: 'ð', EH: 'ɛ', ER: 'ɜ˞',
  EY: 'eɪ', F: 'f', G: 'ɡ', HH: 'h', IH: 'ɪ', IY: 'i', JH: 'dʒ', K: 'k', L: 'l', M: 'm', N: 'n', NG: 'ŋ', OW: 'oʊ',
  OY: 'ɔɪ', P: 'p', R: 'ɹ', S: 's', SH: 'ʃ', T: 't', TH: 'θ', UH: 'ʊ', UW: 'u', V: 'v', W: 'w', Y: 'j', Z: 'z', ZH: 'ʒ',
};

/** What a language that lacks a sound of English or Mandarin puts in its place, best first. */
// prettier-ignore
const SUBSTITUTES: Record<string, string> = {
  a: 'ɑ', ɑ: 'a', æ: 'a, ɛ', ʌ: 'ə, œ, a', ə: 'ʌ, œ, ɛ', ɔ: 'o', o: 'ɔ', ɛ: 'e', e: 'ɛ', ɪ: 'i', ʊ: 'u', y: 'j u',
  ɨ: 'ɪ, ə, i', 'ɜ˞': 'œ ɹ, ɛ ɹ', aɪ: 'a j', aʊ: 'a o', eɪ: 'e, ɛ j', oʊ: 'o', ɔɪ: 'ɔ j', ɥ: 'j w', j: 'i', w: 'u',
  tʃ: 't ʃ', dʒ: 'd ʒ', ts: 't s', dz: 'd z', ʒ: 'ʃ', ʃ: 's', z: 's', θ: 's', ð: 'z', ŋ: 'n', ɡ: 'g, k', h: 'x',
  ɹ: 'r, ʁ, ɾ, l', ʐ: 'ɹ, ʒ', v: 'b',
};
const MAX_SUBSTITUTIONS = 3;

/** The phones of a language that come nearest to some IPA symbols. A sound that has none is left out. */
export function nearestPhones(symbols: readonly string[], phonesByIpa: ReadonlyMap<string, Phone>): Phone[] {
  function within(symbol: string, depth: number): Phone[] | undefined {
    const phone = phonesByIpa.get(symbol);
    if (phone !== undefined) return [phone];
    for (const substitute of depth > 0 ? (SUBSTITUTES[symbol]?.split(', ') ?? []) : []) {
      const parts = substitute.split(' ').map((part) => within(part, depth - 1));
      if (parts.every((phones) => phones !== undefined)) return parts.flat();
    }
    return undefined;
  }
  return symbols.flatMap((symbol) => {
    for (let depth = 0; depth <= MAX_SUBSTITUTIONS; depth++) {
      const phones = within(symbol, depth);
      if (phones) return phones;
    }
    return [];
  });
}

/** Turns a table from phones to IPA round. Length marks are dropped: the nearest vowel will do whatever its length. */
export function byIpa(ipaOfPhones: Record<Phone, string>): Map<string, Phone> {
  // Of two phones with one symbol, the first is kept.
  return new Map(
    Object.entries(ipaOfPhones)
      .reverse()
      .map(([phone, ipa]) => [ipa.replaceAll('ː', ''), phone]),
  );
}
