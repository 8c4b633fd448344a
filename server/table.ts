import { parse, type CsvError, type Info } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { InputError } from './errors.js';
import { readUserText } from './files.js';

const DELIMITERS = [',', ';', '\t', '|'];
export const MAX_TITLE_LINES = 20;
/** What a spreadsheet would run as a formula, with any apostrophes that already guard it. */
const FORMULA = /^'*[=+\-@\t\r]/;

export interface NumberedRow {
  /** The line or row in the file, from 1. */
  number: number;
  cells: string[];
}

/** Says how well a row would do as the header; 0 if not at all. */
export type HeaderTest = (cells: string[]) => number;

export interface TableRow {
  /** File and line, to start an error message with. */
  place: string;
  /** By column name, in lower case with underscores. */
  cells: Partial<Record<string, string>>;
}

/** Reads a CSV or TSV file. Its header is the first line that names every required column. */
export async function readTable(path: string, requiredColumns: string[]): Promise<TableRow[]> {
  const namesOf = (headings: string[]) => headings.map((heading) => heading.toLowerCase().replace(/\s+/g, '_'));
  const isHeader = (cells: string[]) => Number(requiredColumns.every((column) => namesOf(cells).includes(column)));
  const [header, ...rows] = parseDelimited(await readUserText(path), path, isHeader);
  if (!header) throw new InputError(`${path}: no header line with the columns ${requiredColumns.join(', ')}`);
  const columns = namesOf(header.cells);
  const repeated = requiredColumns.find((column) => columns.indexOf(column) !== columns.lastIndexOf(column));
  if (repeated) throw new InputError(`${path}:${header.number}: two columns are called ${repeated}`);
  return rows.map(({ number, cells }) => {
    const place = `${path}:${number}`;
    const overflow = findOverflow(cells, columns);
    if (overflow) throw new InputError(`${place}: ${overflow}`);
    return { place, cells: Object.fromEntries(columns.map((column, index) => [column, cells[index]])) };
  });
}

/** The header and the rows under it that hold anything; nothing if there is no header. */
export function parseDelimited(text: string, fileName: string, testHeader: HeaderTest): NumberedRow[] {
  const lines = text.split(/\r*\n|\r/);
  const choices = lines.slice(0, MAX_TITLE_LINES).flatMap((line, index) =>
    DELIMITERS.map((delimiter) => {
      const cells = line.split(delimiter).map((cell) => cell.replaceAll('"', '').trim());
      return { index, delimiter, cells };
    }),
  );
  const header = chooseHeader(choices, testHeader);
  if (!header) return [];

  const rows: NumberedRow[] = [];
  const keep = (cells: string[], info: Info) => {
    rows.push({ number: info.lines, cells: cells.map((cell) => unguard(cell.trim())) });
    return null;
  };
  try {
    parse(lines.fill('', 0, header.index).join('\n'), {
      delimiter: header.delimiter,
      record_delimiter: '\n',
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
      on_record: keep,
    });
    return rows;
  } catch (error) {
    // The parser's own message quotes the cell, which may be a password.
    const fault = (error as CsvError).code === 'CSV_QUOTE_NOT_CLOSED' ? 'is never closed' : 'is out of place';
    throw new InputError(`${fileName}:${(rows.at(-1)?.number ?? header.index) + 1}: a quotation mark ${fault}`);
  }
}

/** The first of the rows that do best. */
export function chooseHeader<Row extends { cells: string[] }>(rows: Row[], testHeader: HeaderTest): Row | undefined {
  const scores = rows.map(({ cells }) => testHeader(cells));
  return rows[scores.indexOf(Math.max(Number.MIN_VALUE, ...scores))];
}

/** A stray separator shifts every cell after it, so such a row cannot be trusted. */
export function findOverflow(cells: string[], headings: string[]): string | undefined {
  if (!cells.slice(headings.length).some(Boolean)) return undefined;
  return 'more cells than columns; put quotes around a cell that holds the separator';
}

/** CSV lines in which no cell can be taken for a formula. `parseDelimited` takes the guards off again. */
export function formatCsv(rows: (string | number | null)[][], { isFirst = true } = {}): string {
  // Every text is quoted, or a spreadsheet that splits at semicolons would find new cells inside one.
  return stringify(rows, {
    bom: isFirst,
    record_delimiter: 'windows',
    quoted_string: true,
    cast: { string: guardFormula },
  });
}

export function guardFormula(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell;
}

function unguard(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
