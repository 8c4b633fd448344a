import anyAscii from 'any-ascii';
import type { Entry } from './entry.js';
import { perEntry } from './per-entry.js';

const TITLE = /^(dr|mr|mrs|ms|mx|miss|prof)\.?$/i;
const SUFFIX = /^(jr|sr|ii|iii|iv|phd|md)\.?$/i;

/** Lower-case Latin letters and digits, with one space between words. */
export function fold(text: string): string {
  return anyAscii(text)
    .toLowerCase()
    .replaceAll("'", '')
    .replace(/[^a-z0-9]+/g, ' ')
    .trim();
}

/** A person's first and last name: as given, or else the first and last word. Null for one word, or a department. */
export const nameParts = perEntry(({ kind, name, firstName, lastName }): { first: string; last: string } | null => {
  if (kind !== 'person') return null;
  const inSpokenOrder = name
    .replace(/\(.*?\)/g, '')
    .split(',')
    .reverse()
    .join(' ');
  const words = inSpokenOrder.split(' ').filter((word) => fold(word) && !TITLE.test(word) && !SUFFIX.test(word));
  const [first, last] = [firstName ?? words[0], lastName ?? words.slice(1).at(-1)];
  return first && last ? { first, last } : null;
});

/** Every name that an entry goes by. "Lee, Ann" is said the other way round too. */
export function writtenNames(entry: Entry): string[] {
  const { name, firstName, lastName, aliases, formerNames } = entry;
  // A former surname is no name by itself: it would catch everyone who asks for someone else of that name.
  const former = formerNames.map((text) => {
    const parts = nameParts(entry);
    return parts && !text.includes(' ') ? `${parts.first} ${text}` : text;
  });
  const all = [name, ...(firstName && lastName ? [`${firstName} ${lastName}`] : []), ...aliases, ...former];
  const bothWays = all.flatMap((text) => {
    const parts = text.split(',');
    return parts.length === 2 ? [text, parts.reverse().join(' ').trim()] : [text];
  });
  return [...new Set(bothWays)];
}

export const searchText = perEntry((entry) =>
  anyAscii([...writtenNames(entry), entry.extension, entry.department, entry.site].join('\n')).toLowerCase(),
);
