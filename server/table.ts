import { parse, type Info } from 'csv-parse/sync';
import { InputError, messageOf } from './errors.js';
import { readUserText } from './files.js';

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 20;

export interface TableRow {
  /** File and line, to start an error message with. */
  place: string;
  /** By column name, in lower case with underscores. */
  cells: Partial<Record<string, string>>;
}

/** Reads a CSV or TSV file. Its header is the first line that names every required column. */
export async function readTable(path: string, requiredColumns: string[]): Promise<TableRow[]> {
  const lines = (await readUserText(path)).split(/\r\n|\r|\n/);
  const header = findHeader(lines, requiredColumns);
  if (!header) throw new InputError(`${path}: no header line with the columns ${requiredColumns.join(', ')}`);
  const { lineNumber, delimiter, columns } = header;
  const repeated = requiredColumns.find((column) => columns.indexOf(column) !== columns.lastIndexOf(column));
  if (repeated) throw new InputError(`${path}:${lineNumber}: two columns are called ${repeated}`);

  let records: { record: string[]; info: Info }[];
  try {
    records = parse(lines.fill('', 0, lineNumber).join('\n'), {
      delimiter,
      info: true,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
    }) as unknown as typeof records;
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error)}`);
  }
  return records.map(({ record, info }) => {
    const place = `${path}:${info.lines}`;
    if (record.slice(columns.length).some(Boolean)) {
      throw new InputError(`${place}: more cells than columns; put quotes around a cell that holds "${delimiter}"`);
    }
    return { place, cells: Object.fromEntries(columns.map((column, index) => [column, record[index]?.trim()])) };
  });
}

function findHeader(lines: string[], requiredColumns: string[]) {
  for (const [index, line] of lines.slice(0, MAX_TITLE_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const columns = line.split(delimiter).map(columnName);
      if (requiredColumns.every((column) => columns.includes(column))) {
        return { lineNumber: index + 1, delimiter, columns };
      }
    }
  }
  return undefined;
}

function columnName(heading: string): string {
  return heading.replaceAll('"', '').trim().toLowerCase().replace(/\s+/g, '_');
}
