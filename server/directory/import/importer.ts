import { ConflictError, InputError, StaleError } from '../../errors.js';
import { readConsistently, type Database } from '../../store/database.js';
import { changeDirectory, readEntries, readVersion, writeChanges } from '../entry-store.js';
import { markSeeded } from '../seed.js';
import { headerTest, type Mapping } from './columns.js';
import { recordImport } from './history.js';
import { planImport, type Plan, type PlanOptions } from './plan.js';
import { readSheet, type FileOptions } from './read-sheet.js';
import type { ImportReport } from './report.js';
import { readRows } from './rows.js';
import type { Sheet } from './sheet.js';

export interface ImportOptions extends PlanOptions {
  actor: string;
  mapping?: Mapping;
  dryRun?: boolean;
  /** The explicit yes to removing more than a fifth of the directory. */
  confirmRemoval?: boolean;
  ifVersion?: number;
}

/** A dry run needs no database: without one, it shows an import into an empty directory. */
export async function importFile(database: Database | undefined, bytes: Buffer, options: ImportOptions & FileOptions) {
  const sheet = await readSheet(bytes, options, headerTest(options.mapping ?? {}));
  if (sheet.isCutShort) {
    const place = `${options.fileName}:${sheet.rows.at(-1)!.number}`;
    throw new InputError(
      `${place}: the file stops in the middle of this row. If it is whole, end it with a line break`,
    );
  }
  const report = await importSheet(database, sheet, options);
  if (options.encoding === undefined && !/^(UTF|ASCII)/i.test(sheet.encoding ?? 'UTF')) {
    const message = `The encoding was taken to be ${sheet.encoding!}. If accented names look wrong, give another`;
    report.warnings.unshift({ row: null, message });
  }
  return report;
}

export async function importSheet(
  database: Database | undefined,
  sheet: Sheet,
  options: ImportOptions,
): Promise<ImportReport> {
  const { fileName, dryRun = false } = options;
  const { rows, columns } = readRows(sheet, options.mapping ?? {}, fileName);
  const report = ({ preview }: Plan, directoryVersion: number, id: string | null = null) => {
    return { id, dryRun, directoryVersion, format: sheet.format, encoding: sheet.encoding, columns, ...preview };
  };
  if (!database) return report(planImport(rows, [], options), 0);
  if (dryRun) {
    return readConsistently(database, async (moment) =>
      report(planImport(rows, await readEntries(moment), options), await readVersion(moment)),
    );
  }

  return changeDirectory(database, async (transaction) => {
    if (options.ifVersion !== undefined && options.ifVersion !== (await readVersion(transaction))) {
      throw new StaleError('The directory has changed since the dry run; run it again', 'ifVersion');
    }
    const plan = planImport(rows, await readEntries(transaction), options);
    checkApplicable(plan, options);
    await markSeeded(transaction);
    const version = await writeChanges(transaction, plan.changes);
    return report(plan, version, plan.changes.length > 0 ? await recordImport(transaction, plan, options) : null);
  });
}

function checkApplicable({ preview, faults: [fault] }: Plan, { fileName, confirmRemoval }: ImportOptions): void {
  if (preview.entries.length === 0 && fault) {
    throw new InputError(`${fileName}: no row can be used. Row ${fault.row}: ${fault.reason}`);
  }
  if (preview.needsConfirmation && !confirmRemoval) {
    throw new ConflictError(
      `Nothing was changed: this would remove more than a fifth of the directory's entries or numbers. ` +
        'See them in a dry run, and then confirm the removal; or merge, which keeps entries that are not listed',
      'confirmRemoval',
    );
  }
}
