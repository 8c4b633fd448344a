import { arpabetOf } from '../../lexicon/cmudict.js';
import { ENGLISH_IPA } from '../../lexicon/ipa.js';
import { pronounce } from '../../lexicon/pronounce.js';
import { spokenWords, WORD_IN_PHONES } from '../../lexicon/words.js';

/*
 * Piper's voices were trained on eSpeak NG's IPA. That program is under the GPL, so CMUdict's phones are written here
 * as it would write them: with long vowels marked, and each stress mark just before its vowel.
 */

export type Accent = 'american' | 'british';

const AMERICAN = { AA: 'ɑː', AH0: 'ə', AO: 'ɔː', ER: 'ɜː', ER0: 'ɚ', IY: 'iː', IY0: 'i', UW: 'uː' };
const IPA: Record<Accent, Partial<Record<string, string>>> = {
  american: { ...ENGLISH_IPA, ...AMERICAN },
  british: { ...ENGLISH_IPA, ...AMERICAN, AE: 'a', ER0: 'ə', OW: 'əʊ' },
};
const STRESS_MARKS: Partial<Record<string, string>> = { 1: 'ˈ', 2: 'ˌ' };
const VOWEL = /^[AEIOU]/;

/** The dictionary has these as they are said alone, with a stress that they lose in a sentence. */
// prettier-ignore
const WEAK_FORMS: Partial<Record<string, string>> = {
  a: 'AH0', an: 'AH0 N', and: 'AE0 N D', are: 'AA0 R', at: 'AE0 T', can: 'K AE0 N', for: 'F AO0 R', have: 'HH AE0 V',
  i: 'AY0', in: 'IH0 N', is: 'IH0 Z', of: 'AH0 V', on: 'AA0 N', or: 'AO0 R', that: 'DH AE0 T', the: 'DH AH0',
  there: 'DH EH0 R', this: 'DH IH0 S', to: 'T UW0', we: 'W IY0', would: 'W UH0 D', you: 'Y UW0', your: 'Y AO0 R',
  had: 'HH AE0 D',
};
/** The dictionary lists the golfer's word first. */
const PUTTING = ['P', 'UH1', 'T', 'IH0', 'NG'];

export function toPhonemes(text: string, accent: Accent): string {
  const clauses = text.match(/[^.,;:?!]+[.,;:?!]?/g) ?? [];
  return clauses
    .map((clause) => {
      const words = clause.split(WORD_IN_PHONES).flatMap((part, index) => (index % 2 ? `{${part}` : spokenWords(part)));
      const mark = /[.,;:?!]$/.exec(clause)?.[0] ?? '';
      const sounds = words.map((word, index) => phonesOf(word, words[index + 1], mark !== '' || words.length === 1));
      return sounds.map((phones, index) => spell(phones, words[index]!, accent)).join(' ') + mark;
    })
    .join(' ');
}

/** ARPAbet, with a stress digit on every vowel. */
function phonesOf(word: string, next: string | undefined, mayEndClause: boolean): string[] {
  if (word.startsWith('{')) return withStress(word.slice(1).trim().split(' '));
  const key = word.toLowerCase();
  if (next === undefined && key === 'a') return ['EY1'];
  if (key === 'putting') return PUTTING;
  if (key === 'the' && /^[aeio]/i.test(next ?? '')) return ['DH', 'IY0'];
  const isWeak = Object.hasOwn(WEAK_FORMS, key) && (next !== undefined || !mayEndClause);
  if (isWeak) return WEAK_FORMS[key]!.split(' ');
  if (/^[A-Z]{2,3}$/.test(word)) return Array.from(key).flatMap((letter) => phonesOf(letter, undefined, true));
  const listed = arpabetOf(key);
  if (listed) return listed.split(' ');
  const [likeliest] = pronounce(word).toSorted((a, b) => b.score - a.score);
  return withStress(likeliest?.words.flat() ?? []);
}

/** Where no stress is given, it goes on the last syllable but one, as in most names. */
function withStress(phones: string[]): string[] {
  const vowels = phones.flatMap((phone, index) => (VOWEL.test(phone) ? index : []));
  const stressed = phones.some((phone) => phone.endsWith('1')) ? -1 : (vowels.at(-2) ?? vowels[0]);
  return phones.map((phone, index) => {
    if (index === stressed) return `${phone.slice(0, 2)}1`;
    return VOWEL.test(phone) && phone.length === 2 ? `${phone}0` : phone;
  });
}

function spell(phones: string[], word: string, accent: Accent): string {
  const symbols = phones.map((phone, index) => {
    const [bare, next] = [phone.replace(/\d/, ''), phones[index + 1] ?? ''];
    const mark = STRESS_MARKS[phone.slice(-1)] ?? '';
    const symbol = IPA[accent][phone] ?? IPA[accent][bare] ?? '';
    if (bare === 'ER' && VOWEL.test(next)) return `${mark}${symbol}ɹ`;
    if (accent === 'american') return mark + symbol;
    if (bare === 'R' && !VOWEL.test(next)) return /^(EH|IH|IY|UH|AY|AW)/.test(phones[index - 1] ?? '') ? 'ə' : '';
    // American English has one vowel for "father" and "bother", and the spelling tells them apart.
    return mark + (bare === 'AA' && /o/i.test(word) && (next !== 'R' || /orr/i.test(word)) ? 'ɒ' : symbol);
  });
  return symbols.join('');
}
