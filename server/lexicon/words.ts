import anyAscii from 'any-ascii';

const SMALL_NUMBERS = (
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen ' +
  'seventeen eighteen nineteen'
).split(' ');
const TENS = ['', '', 'twenty', 'thirty', 'forty', 'fifty', 'sixty', 'seventy', 'eighty', 'ninety'];

/** A word given by its phones, as in "{SH AH0 V AO1 N} O'Brien". The recognizer and the voice both follow it. */
export const WORD_IN_PHONES = /\{((?:[A-Z]{1,2}[012]? ?)+)\}/;

/** The words of a text in plain Latin letters, with numbers written out. Letter case is kept, for acronyms. */
export function spokenWords(text: string): string[] {
  const plain = anyAscii(text.normalize('NFC')).replaceAll('&', ' and ');
  const tokens = plain.match(/[a-z]+(?:'[a-z]+)*|\d+/gi) ?? [];
  return tokens.flatMap((token) => (/\d/.test(token) ? numberWords(token) : [token]));
}

function numberWords(digits: string): string[] {
  if (!/^[1-9]\d$/.test(digits)) return Array.from(digits, (digit) => SMALL_NUMBERS[Number(digit)]!);
  const value = Number(digits);
  if (value < 20) return [SMALL_NUMBERS[value]!];
  const tens = TENS[Math.floor(value / 10)]!;
  return value % 10 === 0 ? [tens] : [tens, SMALL_NUMBERS[value % 10]!];
}
