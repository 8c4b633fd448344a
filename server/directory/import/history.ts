import { randomUUID } from 'node:crypto';
import { ConflictError, NotFoundError } from '../../errors.js';
import { mapGradually } from '../../gradually.js';
import { audit } from '../../store/audit-trail.js';
import { batchesOf, type Database } from '../../store/database.js';
import type { Row } from '../../store/tables.js';
import { daysAgo } from '../../time.js';
import { describeChange } from '../describe-change.js';
import {
  changeDirectory,
  formatStored,
  parseStored,
  readEntriesById,
  writeChanges,
  type EntryChange,
} from '../entry-store.js';
import type { Plan } from './plan.js';
import type { ImportCounts, ImportRecord } from './report.js';

const UNDO_DAYS = 30;
const MAX_NAMED_CONFLICTS = 10;

/** Keeps what is needed to undo an import, and returns its id. */
export async function recordImport(
  transaction: Database,
  { preview: { counts }, changes }: Plan,
  { actor, source }: { actor: string; source: string },
): Promise<string> {
  const id = randomUUID();
  const row = { id, at: new Date().toISOString(), actor, source, counts_json: JSON.stringify(counts) };
  await transaction.insertInto('imports').values(row).execute();
  for (const batch of batchesOf(changes)) {
    const rows = batch.map(({ id: entry_id, before, after }) => ({
      import_id: id,
      entry_id,
      before_json: before && formatStored(before),
      after_json: after && formatStored(after),
      recording_id: before?.recordingId ?? null,
    }));
    await transaction.insertInto('import_changes').values(rows).execute();
  }
  await audit(transaction, actor, { action: 'import.apply', subject: id, details: { source, ...counts } });
  return id;
}

/** Newest first. */
export async function listImports(database: Database, { limit, offset }: { limit: number; offset: number }) {
  const query = database.selectFrom('imports').selectAll().orderBy('at', 'desc').limit(limit).offset(offset);
  return (await query.execute()).map(toRecord);
}

/** An import with a page of what it did, entry by entry, in the terms of the audit trail. */
export async function readImport(database: Database, id: string, { limit, offset }: { limit: number; offset: number }) {
  const record = toRecord(await findImport(database, id));
  const made = await selectChanges(database, id).orderBy('entry_id').limit(limit).offset(offset).execute();
  const changes = await mapGradually(made, (row) => describeChange(toChange(row)));
  return { ...record, changes };
}

/** Puts back what the import changed. An entry that has changed again since stops it, unless it is to be kept. */
export function undoImport(
  database: Database,
  id: string,
  { actor, keepLaterChanges }: { actor: string; keepLaterChanges?: boolean },
) {
  return changeDirectory(database, async (transaction): Promise<ImportRecord> => {
    const row = await findImport(transaction, id);
    if (row.undone_at) throw new ConflictError('That import has been undone already');

    const made = (await selectChanges(transaction, id).execute()).map(toChange);
    const current = await readEntriesById(
      transaction,
      made.map((change) => change.id),
    );
    const isAsLeft = (change: EntryChange) => {
      const stored = current.get(change.id) ?? null;
      return (stored && formatStored(stored)) === (change.after && formatStored(change.after));
    };
    const changedIds = made.filter((change) => !isAsLeft(change)).map((change) => change.id);
    if (changedIds.length > 0 && !keepLaterChanges) {
      const named = changedIds.slice(0, MAX_NAMED_CONFLICTS).join(', ');
      throw new ConflictError(
        `Entries have changed since that import (${changedIds.length}, among them ${named}). Undo later imports first, or keep the later changes`,
        'keepLaterChanges',
      );
    }

    const reversed = made
      .filter(isAsLeft)
      .map((change) => ({ id: change.id, before: change.after, after: change.before }));
    await writeChanges(transaction, reversed);
    const undone_at = new Date().toISOString();
    await transaction.updateTable('imports').set({ undone_at }).where('id', '=', id).execute();
    await audit(transaction, actor, { action: 'import.undo', subject: id, details: { kept: changedIds.length } });
    return toRecord({ ...row, undone_at });
  });
}

export async function forgetOldImports(database: Database, nowMs: number): Promise<void> {
  await database.deleteFrom('imports').where('at', '<', daysAgo(UNDO_DAYS, nowMs)).execute();
}

async function findImport(database: Database, id: string): Promise<Row<'imports'>> {
  const row = await database.selectFrom('imports').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row) throw new NotFoundError(`No import of the last ${UNDO_DAYS} days has the id ${id}`);
  return row;
}

function selectChanges(database: Database, importId: string) {
  return database.selectFrom('import_changes').selectAll().where('import_id', '=', importId);
}

function toChange({ entry_id, before_json, after_json }: Row<'import_changes'>): EntryChange {
  const parse = (json: string | null) => (json ? parseStored(json) : null);
  return { id: entry_id, before: parse(before_json), after: parse(after_json) };
}

function toRecord({ id, at, actor, source, counts_json, undone_at }: Row<'imports'>): ImportRecord {
  return { id, at, actor, source, counts: JSON.parse(counts_json) as ImportCounts, undoneAt: undone_at };
}
