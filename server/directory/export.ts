import { formatCsv } from '../table.js';
import type { StoredEntry } from './entry-store.js';
import { ENTRY_FIELDS } from './entry.js';
import { formatList } from './import/cells.js';

export const EXPORT_TYPES = {
  csv: 'text/csv; charset=utf-8',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  json: 'application/json; charset=utf-8',
};
export type ExportFormat = keyof typeof EXPORT_TYPES;

/** A file that imports as the same entries, each under its own source. */
export async function exportDirectory(stored: StoredEntry[], format: ExportFormat): Promise<Buffer> {
  if (format === 'json') {
    const entries = stored.map(({ entry, source }) => ({ ...entry, putthroughSource: source }));
    return Buffer.from(JSON.stringify({ entries }, null, 2));
  }
  const header = [...ENTRY_FIELDS, 'putthroughSource'].map((field) => field.replace(/[A-Z]/g, '_$&').toLowerCase());
  const rows = stored.map(({ entry, source }) => [
    ...ENTRY_FIELDS.map((field) => entry[field]).map((value) => (Array.isArray(value) ? formatList(value) : value)),
    source,
  ]);
  return format === 'csv' ? Buffer.from(formatCsv([header, ...rows])) : formatWorkbook([header, ...rows]);
}

/** Every cell is text, and is formatted as text, so that a leading zero outlasts an edit. */
async function formatWorkbook(rows: (string | null)[][]): Promise<Buffer> {
  const { utils, write } = await import('@e965/xlsx');
  const sheet = utils.aoa_to_sheet(
    rows.map((row) => row.map((text) => ({ t: 's', v: text ?? '', z: '@' }))),
    { dense: true },
  );
  return write(utils.book_new(sheet, 'Directory'), { type: 'buffer', compression: true, bookSST: true }) as Buffer;
}
