import { createRequire } from 'node:module';
import anyAscii from 'any-ascii';

const require = createRequire(import.meta.url);

export const HAN = /(\p{Script=Han})/u;

/** Surnames in their traditional characters that are not read as the ordinary word is. */
// prettier-ignore
const TRADITIONAL_SURNAMES: Partial<Record<string, string>> = {
  單: 'shan4', 區: 'ou1', 樂: 'yue4', 蓋: 'ge3', 繆: 'miao4', 華: 'hua4', 種: 'chong2', 員: 'yun4', 樸: 'piao2',
  紀: 'ji3', 寧: 'ning4', 應: 'ying1', 葉: 'ye4', 賈: 'jia3',
};

/** Loaded on first use, because its tables are large. */
export function toPinyin(characters: string, surname: 'head' | 'off' = 'off'): string[] {
  const { pinyin } = require('pinyin-pro') as typeof import('pinyin-pro');
  // A character too rare for it comes back as it is.
  return pinyin(characters, { type: 'array', toneType: 'num', surname }).map((reading) =>
    reading.replace(HAN, (rare) => anyAscii(rare).toLowerCase()),
  );
}

/**
 * The readings of each Chinese character of a text, as in "zeng1". The first comes from taking the text as a person's
 * name; the ordinary reading follows if it differs, since the text may be a department's.
 */
export function mandarinReadings(text: string): string[][] {
  if (!HAN.test(text)) return [];
  const characters = text.split(HAN).filter((_, position) => position % 2 === 1);
  const [asName, asWords] = [toPinyin(characters.join(''), 'head'), toPinyin(characters.join(''))];
  asName[0] = TRADITIONAL_SURNAMES[characters[0]!] ?? asName[0]!;
  return characters.map((_, index) => [...new Set([asName[index] ?? '', asWords[index] ?? ''])]);
}

/** A text with its Chinese characters spelt as they are read in a name. */
export function inPinyin(text: string): string {
  const readings = mandarinReadings(text);
  return text.replace(new RegExp(HAN, 'gu'), () => ` ${readings.shift()![0]!.replace(/\d/, '')} `);
}
