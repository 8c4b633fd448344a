import { byIpa, ENGLISH_IPA, nearestPhones } from './ipa.js';
import { parsePhones, type Phone, type Reading } from './phones.js';
import { pinyinSyllables, pinyinToIpa } from './pinyin.js';

// How a name sounds to those who know its language, in the nearest English phones. CMUdict cannot teach this: it has
// few such names, and gives them as an American would guess them.

interface Origin {
  /** Spellings that hardly occur in English. They add a reading even to a word that the dictionary has. */
  sure: RegExp;
  /** Spellings that are enough for a word outside the dictionary. */
  likely?: RegExp;
  read(word: string): Phone[];
}

/** Keys are patterns, and the first that fits at each place is used. */
type Rules = Record<string, string>;

// prettier-ignore
const CONTINENTAL: Rules = {
  sch: 'SH', 'ch(?=[lr])': 'K', ch: 'CH', sh: 'SH', zh: 'ZH', ph: 'F', th: 'T', ck: 'K', qu: 'K W', 'c(?=[ei])': 'S',
  'ng(?![aeiou])': 'NG', 'n(?=[gk])': 'NG', '(?<=[bdgjk])h': '', 'h(?![aeiouy])': '', 'y(?=[aeiou])': 'Y', ai: 'AY',
  'a[uo]': 'AW', 'e[iy]|ay': 'EY', 'o[iy]': 'OY', ee: 'IY', 'o[ou]': 'UW', e$: 'EY', 'o(?=r)': 'AO', a$: 'AH', 'a+': 'AA',
  e: 'EH', '[iy]': 'IY', o: 'OW', u: 'UW', 'b+': 'B', '[ckq]+': 'K', 'd+': 'D', 'f+': 'F', 'g+': 'G', h: 'HH', j: 'JH',
  'l+': 'L', 'm+': 'M', 'n+': 'N', 'p+': 'P', 'r+': 'R', 's+': 'S', 't+': 'T', v: 'V', w: 'W', x: 'K S', 'z+': 'Z',
};

function reader(own: Rules): (word: string) => Phone[] {
  const rules = [...Object.entries(own), ...Object.entries(CONTINENTAL)];
  const pattern = new RegExp(rules.map(([spelling]) => `(${spelling})`).join('|'), 'g');
  const sounds = rules.map(([, arpabet]) => parsePhones(arpabet));
  return (word) => [...word.matchAll(pattern)].flatMap((match) => sounds[match.indexOf(match[0], 1) - 1]!);
}

const readContinental = reader({});
const englishPhones = byIpa(ENGLISH_IPA);

// prettier-ignore
const ORIGINS = {
  spanish: {
    sure: /ez$|^j(?:ua|os[eu]$|esus|ai[mr]|avi|oaq|org|ulio|im[ei]n)|[aeiou]j[aou]s?$|ill(?:os?|as)$|^gu[ei][lr]+e|^x(?:im|io|oc|av)/,
    likely: /ll[aeo]|gu[ei]|qu[ei]|(?:as|os|rr[aeio]\w*|ad[ao]|ez[ao]|er[ao])$/,
    read: reader({
      '^x|j|g(?=[ei])': 'HH', ll: 'Y', 'gu(?=[ei])': 'G', qu: 'K', z: 'S', '(?<![cs])h': '', 'u(?=[aeio])': 'W',
      '(?<=\\w\\w)i(?=[eo]|a.)': 'Y',
    }),
  },
  pinyin: {
    sure: /^(?=.*(?:x[iu]|q[iu](?![aeiou]\w\w)|zh|^c[aeou][ino]?g?$|[ae]ng$|ao$|[^q]u[ioe]$|iu$))|^(?:he|yi|yu|[cs]hen|shi|si|zi)$/,
    likely: /[qxz]|[aeio]ng|ao|ei|ia|ui|uo|^y|^.{2,4}$/,
    read: (word) => pinyinSyllables(word).flatMap((syllable) => nearestPhones(pinyinToIpa(syllable), englishPhones)),
  },
  vietnamese: {
    sure: /^(?:ng[huo]|nh|ph|th|tr|kh|qu|gi|[bdhlmtvx])?(?:uy(?:e[nt]|nh)?|uo(?:ng|c)|[ai]nh|oan?g?|ieu|uan)$|^ng(?:uyen|oc?|a|hi\w?)$|^(?:ph|nh|tr)(?:am|an|ang|uc|ung|i|u)$|^d(?:uc|ung)$|^thao$/,
    read: reader({
      nguyen: 'W IH N', '^ngh?': 'N', '^nh': 'N Y', nh: 'N', '^tr': 'CH', '^gi': 'Y', '^d(?=u[nyo])': 'Y', x: 'S',
      uye: 'W IY EH', uy: 'W IY', uo: 'UW AH', oa: 'W AA', ua: 'W AH', ieu: 'Y UW', 'u(?=ng|c)': 'UH', 'i(?=n)': 'IH',
    }),
  },
  indian: {
    sure: /[bdj]h[aeiou]|^deep[aeiou]k|ksh|swam|krish|(?:[jnrt]esh|deep|preet|jeet|[kn]ath|prasad|murth?[iy]|ndra|[nr]yan)$/,
    likely: /aa|sh[mvw]|^(?:sri|pra|ven|vi[jkns]|su[bnr]|ra[jmnv])|(?:[mnrt]an|am|esh|ish|it|av|ya|ka|ti|thi|tha|ar|al)$/,
    read: reader({
      aa: 'AA', '(?<=[aeiou][^aeiou]+)a(?=[^aeiou]+[aeiou])|a(?=[^aeiouy]+(?:ee|[eo]|[^aeiou][aeiou]))': 'AH',
      'a(?=[nmr]$)': 'AH', 'e(?=sh)': 'EY', 'i(?=[^aeiouy])': 'IH', 'u(?=[^aeiouy])': 'UH', '^sr': 'SH R',
    }),
  },
  slavic: {
    sure: /cz|sz|rz[aeiouy]|(?:[eo]w|[cnz])sk[aiy]$|[eo]vic$|wic|ci?ech|iewi|[lnr]j[aeiu]/,
    likely: /(?:[eo]va?|sk[aiy]|ic|ich|enko|[cs]hu[k]|slav|slaw|ek|ak)$|zh|shch/,
    read: reader({
      'cz|(?<=i)c$|ci(?=[aeou])': 'CH', 'sz|si(?=[aeou])|(?<=[kpt])rz': 'SH', rz: 'ZH', '(?<=[zi][ae])ch': 'K',
      ck: 'T S K', 'c(?![hz])': 'T S', 'ow(?=s)': 'AO F', w: 'V', 'j(?=[aeiou])': 'Y', aj: 'AY', ej: 'EY', oj: 'OY',
      '(?<=[^aeiou])i(?=[ae])': 'Y', 'y(?=[^aeiou])|i(?=c)': 'IH', o$: 'OW', o: 'AO',
    }),
  },
  arabic: {
    sure: /^(?:abd[aeu]l|abu|kh[aeou]|gh[au]|m[ou]ha)|q(?!u)|(?:ll|ss)?(?:ullah|allah|uddin|eddine?)$|^(?:sa[ie]d|ismail)$/,
    likely: /^(?:al|el|mu|ha|ya)|(?:ah|eh|ee[dmrf]|i[dmrf]|ou[dfr]|awi|ani)$/,
    read: reader({ '(?<=^sa|ma)i(?=[dl]$)': 'IY', '(?<=^s|m)a(?=i[dl]$)': 'AA', q: 'K', dh: 'DH', th: 'TH', 'u(?=[^aeiou])': 'UH', ah$: 'AH', 'i(?=[^aeiou]{2})': 'IH' }),
  },
  irish: {
    sure: /aoi|[aeiou][bm]h|[aeiou]dh|^eo[gi]|^si[no][eb]|^s[e]a[nm]|^[cf]i[ao][rln]|^[or]o?isin|^aisl|^(?:gr)?ainn?e$|(?:aig|aith)$/,
    read: reader({
      '^si(?=ob)': 'SH', '(?<=^si)o': 'AH', '(?<=^siobh)a|(?<=^s)ea(?=n)|(?<=^gr|^)ai(?=n)': 'AO', 's(?=[ei])|(?<=i)s': 'SH',
      '[bm]h': 'V', 'adh(?=g)': 'AY', 'ia(?=[mr]|dh)|aoi|ao|(?:ai)?[dg]h$|(?<=s)i(?=n$)': 'IY', '(?<=[aeiou])[dgt]h': '',
      eoi: 'OW AH', 'eo|^oi|(?<=r)oi': 'OW', ea: 'EY', 'ai(?=s)': 'AE', ai: 'IH', '(?<=ain|ainn)e$': 'Y AH', e$: 'AH',
      c: 'K', 'i(?=[^aeiou])': 'IH',
    }),
  },
  westAfrican: {
    sure: /^(?:olu|ade[bdfgjklmnowy][aeiou]\w|chukw|ngozi|oka?[fo]|nk|nw|nn|kw|ife|ayo|baba|chi[dmn]e?[aeiu]\w)|gb|kp/,
    likely: /^(?:[aeiou]?(?:[bdfjklmnstwy]|ch|sh)[aeiou]n?){3,}$/,
    read: reader({
      'gb': 'B', kp: 'P', '^n(?=[gk])': 'EH NG', '^m(?=b)': 'EH M', 's(?=eun|ola|egun|ade)': 'SH', eu: 'EY UW',
      'e(?=[^aeiou][aeiou])': 'EY', 'a': 'AA',
    }),
  },
} satisfies Record<string, Origin>;

const WEIGHTS = { sure: 0.6, likely: 0.2, continental: 0.2 };

/** Of a word in lower case. With `onlySure`, there are none unless the spelling gives its origin away. */
export function readingsByOrigin(word: string, onlySure: boolean): Reading[] {
  const readings = Object.values<Origin>(ORIGINS).flatMap((origin) => {
    if (origin.sure.test(word)) return { phones: origin.read(word), weight: WEIGHTS.sure };
    return !onlySure && origin.likely?.test(word) ? { phones: origin.read(word), weight: WEIGHTS.likely } : [];
  });
  if (!onlySure) readings.push({ phones: readContinental(word), weight: WEIGHTS.continental });
  return readings.filter(({ phones }) => phones.length > 0);
}
