import { TooLargeError } from '../../errors.js';
import { keyOf } from './columns.js';

export const MAX_ROWS = 200_000;
const MAX_COLUMNS = 1000;

/** Every format is brought to this shape, so that columns are matched and rows are judged in one way. */
export interface Sheet {
  format: 'csv' | 'xlsx' | 'vcard' | 'json' | 'ldap';
  encoding: string | null;
  headings: string[];
  /** The text stops in the middle of its last row, as after a failed download. */
  isCutShort?: boolean;
  /** A cell that a row lacks says nothing, whereas an empty one says that there is no value. */
  rows: { number: number; cells: (string | undefined)[] }[];
}

export function checkRowCount(count: number, fileName: string): void {
  if (count > MAX_ROWS) throw new TooLargeError(`${fileName}: a file may have at most ${MAX_ROWS} rows`);
}

/** For formats in which each record names its own fields. Records are numbered from 1. */
export function tabulate(records: [string, string][][], fileName: string): Pick<Sheet, 'headings' | 'rows'> {
  checkRowCount(records.length, fileName);
  const headings: string[] = [];
  const placeOfKey = new Map<string, number>();
  const rows = records.map((fields, index) => {
    const cells: string[] = [];
    for (const [heading, value] of fields) {
      const key = keyOf(heading);
      if (!placeOfKey.has(key)) placeOfKey.set(key, headings.push(heading) - 1);
      cells[placeOfKey.get(key)!] = value.trim();
    }
    if (headings.length > MAX_COLUMNS) throw new TooLargeError(`${fileName}: it has over ${MAX_COLUMNS} fields`);
    return { number: index + 1, cells };
  });
  return { headings, rows };
}
