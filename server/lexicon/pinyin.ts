/** Unaspirated stops are given as voiced, which is how speakers of English or French hear them. */
// prettier-ignore
const INITIALS: Record<string, string> = {
  zh: 'dʒ', ch: 'tʃ', sh: 'ʃ', b: 'b', p: 'p', m: 'm', f: 'f', d: 'd', t: 't', n: 'n', l: 'l', g: 'ɡ', k: 'k', h: 'h',
  j: 'dʒ', q: 'tʃ', x: 'ʃ', r: 'ʐ', z: 'dz', c: 'ts', s: 's', y: 'j', w: 'w',
};

// prettier-ignore
const FINALS: Partial<Record<string, string>> = {
  a: 'a', o: 'ɔ', e: 'ə', ai: 'aɪ', ei: 'eɪ', ao: 'aʊ', ou: 'oʊ', an: 'a n', en: 'ə n', ang: 'a ŋ', eng: 'ə ŋ',
  ong: 'ʊ ŋ', er: 'a ɹ', i: 'i', ia: 'j a', ie: 'j ɛ', iao: 'j aʊ', iu: 'j oʊ', ian: 'j ɛ n', in: 'i n',
  iang: 'j a ŋ', ing: 'ɪ ŋ', iong: 'j ʊ ŋ', u: 'u', ua: 'w a', uo: 'w ɔ', uai: 'w aɪ', ui: 'w eɪ', uan: 'w a n',
  un: 'w ə n', uang: 'w a ŋ', ü: 'y', üe: 'ɥ ɛ', üan: 'ɥ ɛ n', ün: 'y n',
};

const SYLLABLE = new RegExp(
  `(?:${Object.keys(INITIALS).join('|')})?(?:${[...Object.keys(FINALS), 'ue'].sort((a, b) => b.length - a.length).join('|')})(?![aeiou])`,
  'gy',
);

/** The one or two syllables of a name in pinyin. None if it is not pinyin. */
export function pinyinSyllables(word: string): string[] {
  const syllables: string[] = word.match(SYLLABLE) ?? [];
  return syllables.length <= 2 && syllables.join('') === word ? syllables : [];
}

/** Tones are left out. */
export function pinyinToIpa(syllable: string): string[] {
  const letters = syllable.replace(/\d/, '');
  const initial = Object.keys(INITIALS).find((start) => letters.startsWith(start)) ?? '';
  let final = letters.slice(initial.length);
  // Pinyin leaves the dots off ü where u cannot occur, and the i off after y.
  if (/^[jqxy]$/.test(initial)) final = final.replace(/^u/, 'ü');
  if (initial === 'y' && /^(e|an)$/.test(final)) final = `i${final}`;
  const vowels = final === 'i' && /^([zcs]h?|r)$/.test(initial) ? 'ɨ' : FINALS[final];
  const symbols = vowels?.split(' ') ?? [];
  const hasOwnGlide = initial === 'y' && /^[jyɥ]/.test(vowels ?? '');
  return initial && !hasOwnGlide ? [INITIALS[initial]!, ...symbols] : symbols;
}
