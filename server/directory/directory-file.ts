import { InputError } from '../errors.js';
import { readUserFile } from '../files.js';
import type { Entry } from './entry.js';
import { headerTest } from './import/columns.js';
import { FILE_SOURCE, planImport } from './import/plan.js';
import { readSheet } from './import/read-sheet.js';
import { readRows } from './import/rows.js';

/** Reads a directory file whole, or names the first row that is wrong: here nobody would see a list of skipped rows. */
export async function readDirectoryFile(path: string): Promise<Entry[]> {
  const sheet = await readSheet(await readUserFile(path), { fileName: path }, headerTest({}));
  const { rows } = readRows(sheet, {}, path);
  const { preview, faults } = planImport(rows, [], { fileName: path, source: FILE_SOURCE, mode: 'replace' });
  if (faults[0]) throw new InputError(`${path}:${faults[0].row}: ${faults[0].reason}`);
  return preview.entries;
}
