import { readFileSync } from 'node:fs';
import { shippedPath } from '../shipped.js';

const linesOf = (file: string) =>
  readFileSync(shippedPath(`directory/${file}`), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));

const NICKNAMES = new Map<string, string[]>();
for (const line of linesOf('nicknames.txt')) {
  const [names = [], nicknames = []] = line.split(': ').map((words) => words.split(' '));
  for (const name of names) NICKNAMES.set(name.toLowerCase(), nicknames);
}

/** Of a folded first name. */
export function nicknamesOf(firstName: string): string[] {
  return NICKNAMES.get(firstName) ?? [];
}

/** Folded names that callers also say as words. */
export const ORDINARY_WORDS: ReadonlySet<string> = new Set(
  linesOf('ordinary-words.txt').flatMap((line) => line.split(' ')),
);
