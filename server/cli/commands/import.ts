import { readColumnPairs } from '../../directory/import/columns.js';
import { undoImport } from '../../directory/import/history.js';
import { importFile } from '../../directory/import/importer.js';
import { readMapping } from '../../directory/import/mappings.js';
import { FILE_SOURCE, SOURCE_NAME } from '../../directory/import/plan.js';
import type { ImportReport } from '../../directory/import/report.js';
import { InputError } from '../../errors.js';
import { readUserFile } from '../../files.js';
import { SYSTEM_ACTORS } from '../../store/audit-trail.js';
import { closingAfter, openDatabase, type Database } from '../../store/database.js';
import { databaseExists, describeLocation } from '../../store/location.js';
import { databaseLocation, prepareDataFolder } from '../data-folder.js';
import { dialPolicy, readSettings } from '../settings.js';

const MAX_LINES_A_LIST = 50;
const actor = SYSTEM_ACTORS.commandLine;

export interface ImportCommandOptions {
  dryRun?: boolean;
  json?: boolean;
  merge?: boolean;
  confirmRemoval?: boolean;
  source?: string;
  encoding?: string;
  sheet?: string;
  mapping?: string;
  column?: string[];
}

/** Works on the database itself, so it needs no server; one that is running follows the change. */
export async function importDirectory(fileName: string, options: ImportCommandOptions): Promise<void> {
  const { json, merge, column = [], source = FILE_SOURCE, ...rest } = options;
  if (!SOURCE_NAME.test(source))
    throw new InputError('--source must be up to 40 small letters, digits and hyphens, and not "sample"');
  const settings = readSettings();
  const columns = readColumnPairs(column, '--column');
  const bytes = await readUserFile(fileName);
  const run = async (database?: Database) => {
    const mapping = { ...(rest.mapping !== undefined && (await readMapping(database, rest.mapping))), ...columns };
    const mode = merge ? 'merge' : 'replace';
    return importFile(database, bytes, {
      ...rest,
      fileName,
      source,
      mode,
      mapping,
      actor,
      dialPolicy: dialPolicy(settings),
    });
  };

  const location = databaseLocation(settings);
  if (!options.dryRun) await prepareDataFolder(settings);
  const report =
    options.dryRun && !databaseExists(location) ? await run() : await closingAfter(await openDatabase(location), run);
  console.log(json ? JSON.stringify(report) : describe(report, describeLocation(location)));
}

export async function undo(id: string, { keepLaterChanges }: { keepLaterChanges?: boolean }): Promise<void> {
  const location = databaseLocation(readSettings());
  if (!databaseExists(location)) throw new InputError(`There is no database at ${location}`);
  await closingAfter(await openDatabase(location), (database) => undoImport(database, id, { actor, keepLaterChanges }));
  console.log('The import is undone');
}

function describe(report: ImportReport, location: string): string {
  const { id, dryRun, format, encoding, columns, counts, needsConfirmation } = report;
  const list = <Item extends { row: number | null }>(title: string, items: Item[], text: (item: Item) => string) => [
    ...(items.length > 0 ? ['', `${title}:`] : []),
    ...items.slice(0, MAX_LINES_A_LIST).map((item) => `  ${item.row === null ? '' : `row ${item.row}: `}${text(item)}`),
    ...(items.length > MAX_LINES_A_LIST ? [`  and ${items.length - MAX_LINES_A_LIST} more, which --json lists`] : []),
  ];
  const extensions = new Map(report.entries.map((entry) => [entry.id, entry.extension ?? 'no number']));
  const describeFields = (fields: ImportReport['changed'][number]['fields']) =>
    Object.entries(fields).map(([field, { from, to }]) => `${field} ${JSON.stringify(from)} to ${JSON.stringify(to)}`);
  const applied = id
    ? `Imported into ${location}. To take it back: putthrough undo-import ${id}`
    : 'Nothing has changed.';
  const lines = [
    `Read as ${[format, encoding].filter(Boolean).join(', ')}, from the columns: ${Object.values(columns).flat().join(', ')}`,
    ...list('Added', report.added, (entry) => `${entry.name}, ${extensions.get(entry.id)!}`),
    ...list('Changed', report.changed, ({ name, fields }) => `${name}: ${describeFields(fields).join('; ')}`),
    ...list('Removed', report.removed, ({ name, reason }) => `${name}: ${reason}`),
    ...list('Skipped', report.skipped, ({ name, reason }) => (name ? `${name}: ${reason}` : reason)),
    ...list('Warnings', report.warnings, ({ message }) => message),
    '',
    `${Object.entries(counts)
      .map(([what, count]) => `${count} ${what}`)
      .join(', ')}.`,
    dryRun
      ? `A dry run: nothing has changed.${needsConfirmation ? ' Applying it needs --confirm-removal.' : ''}`
      : applied,
  ];
  // A skipped row is shown as it came, and must not be able to steer the terminal.
  return lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n');
}
