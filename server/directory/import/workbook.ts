import XLSX, { type CellObject, type WorkSheet } from '@e965/xlsx';
import { fromBufferPromise } from 'yauzl';
import { InputError, TooLargeError } from '../../errors.js';
import { chooseHeader, MAX_TITLE_LINES, type HeaderTest, type NumberedRow } from '../../table.js';
import { checkRowCount, MAX_ROWS } from './sheet.js';

const MAX_UNPACKED_BYTES = 100e6;

/** The header and the rows under it, from the one visible sheet that has a header; nothing if none has. */
export async function parseWorkbook(
  bytes: Buffer,
  { fileName, sheet: wanted }: { fileName: string; sheet?: string },
  testHeader: HeaderTest,
): Promise<NumberedRow[]> {
  const { SheetNames, Sheets, Workbook } = await openWorkbook(bytes, fileName);
  const names = SheetNames.filter((name, index) => (wanted ? name === wanted : !Workbook?.Sheets?.[index]?.Hidden));
  if (names.length === 0) throw new InputError(`${fileName}: its sheets are ${SheetNames.join(', ')}`, 'sheet');

  const tables = names.flatMap((name) => {
    const rows = rowsOf(Sheets[name]);
    const header = chooseHeader(rows.slice(0, MAX_TITLE_LINES), testHeader);
    return header ? { name, rows: rows.slice(rows.indexOf(header)) } : [];
  });
  const usable = tables.filter(({ rows }) => testHeader(rows[0]!.cells) >= 1);
  if (usable.length <= 1) return (usable[0] ?? tables[0])?.rows ?? [];
  const choices = usable.map(({ name }) => `"${name}"`).join(' and ');
  throw new InputError(`${fileName}: the sheets ${choices} could each be the list; choose one`, 'sheet');
}

async function openWorkbook(bytes: Buffer, fileName: string): Promise<XLSX.WorkBook> {
  try {
    await checkUnpackedSize(bytes, fileName);
    const sheetRows = MAX_ROWS + MAX_TITLE_LINES;
    return XLSX.read(bytes, { dense: true, cellNF: true, cellFormula: false, cellHTML: false, sheetRows });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${fileName}: it is damaged, or is a zip file but not an xlsx workbook`);
  }
}

/** A small file can unpack to gigabytes. The sizes that it declares are checked first, and then held to. */
async function checkUnpackedSize(bytes: Buffer, fileName: string): Promise<void> {
  const zip = await fromBufferPromise(bytes, { validateEntrySizes: true });
  let unpackedBytes = 0;
  for await (const part of zip.eachEntry()) {
    unpackedBytes += part.uncompressedSize;
    if (unpackedBytes > MAX_UNPACKED_BYTES) {
      throw new TooLargeError(`${fileName}: a workbook may unpack to at most ${MAX_UNPACKED_BYTES / 1e6} MB`);
    }
    let rowCount = 0;
    let tail = '';
    for await (const chunk of await zip.openReadStreamPromise(part)) {
      const text = tail + (chunk as Buffer).toString('latin1');
      rowCount += text.split('</row>').length - 1;
      tail = text.slice(1 - '</row>'.length);
      checkRowCount(rowCount - 1, fileName);
    }
  }
}

function rowsOf(sheet: WorkSheet | undefined): NumberedRow[] {
  const grid = (sheet?.['!data'] ?? []) as (CellObject | undefined)[][];
  const rows = grid.map((cells, index) => ({ number: index + 1, cells: Array.from(cells, textOf) }));
  return rows.filter(({ cells }) => cells.some(Boolean));
}

/** A number reads as it is shown, since 412 in the format 0000 is 0412, unless showing it rounds or groups it. */
function textOf(cell: CellObject | undefined): string {
  if (cell?.v === undefined) return '';
  const isPlainNumber = cell.t === 'n' && /^(General|@|[#,0]*(\.0+)?(E\+0+)?)$/.test(String(cell.z));
  return (isPlainNumber && !/^00+$/.test(String(cell.z)) ? String(cell.v) : (cell.w ?? String(cell.v))).trim();
}
