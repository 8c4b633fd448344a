import { InputError } from '../../errors.js';
import { decodeText } from '../../files.js';
import { parseDelimited, type HeaderTest, type NumberedRow } from '../../table.js';
import { describeMissingColumns } from './columns.js';
import { parseJsonRecords } from './json.js';
import { checkRowCount, tabulate, type Sheet } from './sheet.js';
import { parseVcards } from './vcard.js';

const ZIP_SIGNATURE = '504b0304';
const OLD_OFFICE_SIGNATURE = 'd0cf11e0';
/** A comment before it is not JSON, but is better refused as JSON than as a table. */
const JSON_START = /^\s*((\/[/*]|```).*\s+)?(\{|\[\s*[{\]])/;
const LINE_FEED = 0x0a;

export interface FileOptions {
  /** For messages. */
  fileName: string;
  encoding?: string;
  sheet?: string;
}

/** The format is told from the content, since a file's name and media type are often wrong. */
export async function readSheet(bytes: Buffer, options: FileOptions, testHeader: HeaderTest): Promise<Sheet> {
  const { fileName } = options;
  const underHeader = ([header, ...rows]: NumberedRow[]) => {
    if (!header) throw new InputError(`${fileName}: ${describeMissingColumns({})}`);
    checkRowCount(rows.length, fileName);
    return { headings: header.cells, rows };
  };

  const signature = bytes.toString('hex', 0, 4);
  if (bytes.length === 0) throw new InputError(`${fileName}: it is empty`);
  if (signature === OLD_OFFICE_SIGNATURE) {
    throw new InputError(`${fileName}: it is an xls workbook, or has a password; save it as xlsx without one`);
  }
  if (signature === ZIP_SIGNATURE) {
    // Loaded only now, because it is large.
    const { parseWorkbook } = await import('./workbook.js');
    return { format: 'xlsx', encoding: null, ...underHeader(await parseWorkbook(bytes, options, testHeader)) };
  }

  refuseLongTable(bytes, fileName);
  const { text, encoding } = decodeText(bytes, fileName, options.encoding);
  if (/^\s*BEGIN:VCARD/i.test(text)) {
    return { format: 'vcard', encoding, ...tabulate(parseVcards(text, fileName), fileName) };
  }
  if (JSON_START.test(text)) {
    return { format: 'json', encoding, ...tabulate(parseJsonRecords(text, fileName), fileName) };
  }
  const table = underHeader(parseDelimited(text, fileName, testHeader));
  return { format: 'csv', encoding, ...table, isCutShort: !/[\r\n]$/.test(text) && isOnlyLastRowShort(table) };
}

function isOnlyLastRowShort({ headings, rows }: Pick<Sheet, 'headings' | 'rows'>): boolean {
  return rows.length > 1 && rows.findIndex(({ cells }) => cells.length < headings.length) === rows.length - 1;
}

/** Decoding takes seconds, whereas lines can be counted in the bytes. A card or a JSON record takes many lines. */
function refuseLongTable(bytes: Buffer, fileName: string): void {
  if (/^\W*(BEGIN:VCARD|[[{])/i.test(bytes.toString('latin1', 0, 200).replaceAll('\0', ''))) return;
  let lineCount = 0;
  for (let at = 0; (at = bytes.indexOf(LINE_FEED, at) + 1) > 0;) checkRowCount(lineCount++, fileName);
}

/** Takes the first of the fullest rows for the header, for a file whose headings are not known. */
export async function readHeadings(bytes: Buffer, options: FileOptions): Promise<string[]> {
  const { headings } = await readSheet(bytes, options, (cells) => cells.filter((cell) => /^\p{L}/u.test(cell)).length);
  return headings.filter(Boolean);
}
