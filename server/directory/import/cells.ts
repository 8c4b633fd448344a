import { InputError } from '../../errors.js';
import { DIALLABLE, EXTENSION } from '../../extension.js';
import { tidy } from '../check-entry.js';

/** With fewer digits, a space or a dot is likelier a spreadsheet's doing than a way to write a phone number. */
const MIN_FORMATTED_DIGITS = 9;
const TRAILING_EXTENSION = /^[+\d\s().,-]*?;?\s*(?:extension|extn?|x)[\s.:=]*(\d{1,10})$/i;
const FLAGS = new Map([
  ...['true', 'yes', 'y', '1', 'wahr', 'vrai', 'verdadero'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', '0', 'falsch', 'faux', 'falso'].map((word) => [word, false] as const),
]);

/** What to dial for a cell such as "0412", "+1 555 555 0100 x412" or "tel:+15555550100;ext=412". */
export function readDestination(cell: string, field: 'extension' | 'fallback'): string {
  const text = tidy(
    cell
      .normalize('NFKC')
      .replace(/\p{Cf}/gu, '')
      .replace(/\p{Pd}/gu, '-'),
  )
    // Two ways to keep a leading zero in a spreadsheet, and the way that one writes a whole number.
    .replace(/^'|^="(.*)"$|^(\d+)\.00?$/, '$1$2')
    .replace(/^tel:/i, '')
    .replace(/^sip:/i, 'sip:');
  if (DIALLABLE.test(text)) return text;
  const extension = TRAILING_EXTENSION.exec(text)?.[1];
  if (extension) return extension;

  // In "+44 (0)20 …" the zero is only for callers inside the country.
  const digits = text.replace(/^(\+.*)\(0\)/, '$1').replace(/[ ().-]/g, '');
  if (EXTENSION.test(digits) && digits.length >= MIN_FORMATTED_DIGITS && !/^\d+\.\d+$/.test(text)) return digits;
  const cause = /^[\d.,]+e\+?\d+$/i.test(text)
    ? 'a spreadsheet has rounded it, so format the column as text'
    : 'write one extension as plain digits, or one whole phone number, or a sip: address';
  throw new InputError(`${field} must be a number to dial, and "${text.slice(0, 40)}" is not: ${cause}`, field);
}

/** Undefined for a blank. */
export function readFlag(cell: string, heading: string): boolean | undefined {
  const flag = FLAGS.get(cell.toLowerCase());
  if (cell && flag === undefined) throw new InputError(`${heading} must be true or false`);
  return flag;
}

/** Items have ";" or "|" between them, and a backslash before one that is part of an item. */
export function readList(cell: string): string[] {
  const items = cell.match(/(?:\\[;|\\]|[^;|\n])+/g) ?? [];
  return items.map((item) => tidy(item.replace(/\\([;|\\])/g, '$1'))).filter(Boolean);
}

export function formatList(items: readonly string[]): string {
  return items.map((item) => item.replace(/[;|\\]/g, '\\$&')).join(';');
}
