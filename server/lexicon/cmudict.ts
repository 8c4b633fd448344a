import { readFileSync } from 'node:fs';
import { shippedPath } from '../shipped.js';

/** Lines of a key, a tab and its phones, in the order of the keys. The build writes it. */
export const CMUDICT_PATH = shippedPath('dist/lexicon/cmudict.tsv');

// Searched as it lies: as an object, it would take ten times the memory in every thread.
let lines: string | undefined;
const allLines = () => (lines ??= readFileSync(CMUDICT_PATH, 'latin1'));

/** ARPAbet with stress digits. A key is a word in lower case, or "word(2)" for a second way to say it. */
export function arpabetOf(key: string): string | undefined {
  const text = allLines();
  for (let low = 0, high = text.length; low < high;) {
    const start = text.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
    const [tab, end] = [text.indexOf('\t', start), text.indexOf('\n', start)];
    const found = text.slice(start, tab);
    if (found === key) return text.slice(tab + 1, end);
    if (found < key) low = end + 1;
    else high = start;
  }
  return undefined;
}

/** The words that are made of letters alone, each with its first pronunciation. */
export function plainWords(): [word: string, arpabet: string][] {
  return Array.from(allLines().matchAll(/^([a-z]+)\t(.*)$/gm), ([, word, arpabet]) => [word!, arpabet!]);
}
