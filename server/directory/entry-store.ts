import { ConflictError } from '../errors.js';
import { announcing } from '../store/announcements.js';
import { BATCH_ROWS, batchesOf, type Database } from '../store/database.js';
import { ENTRY_DEFAULTS, MAX_ENTRIES, type Entry, type EntryField } from './entry.js';

export const SAMPLE_SOURCE = 'sample';
export const MANUAL_SOURCE = 'manual';

export interface StoredEntry {
  entry: Entry;
  /** Who keeps it up: the sample, an admin by hand, or a named import. Only its own source's import removes it. */
  source: string;
  /** An import's blank cells do not clear these. */
  handEdited: EntryField[];
  recordingId: string | null;
}

export interface VersionedEntry extends StoredEntry {
  version: number;
}

/** Null stands for an entry that is not there. */
export interface EntryChange {
  id: string;
  before: StoredEntry | null;
  after: StoredEntry | null;
}

export async function readVersion(database: Database): Promise<number> {
  return (await database.selectFrom('directory').select('version').executeTakeFirstOrThrow()).version;
}

/** Those that changed after `sinceVersion`, a batch at a time, so that the event loop is never held for long. */
export async function readEntries(database: Database, sinceVersion = 0): Promise<VersionedEntry[]> {
  const entries: VersionedEntry[] = [];
  for (;;) {
    const rows = await selectEntries(database)
      .where('version', '>', sinceVersion)
      .where('id', '>', entries.at(-1)?.entry.id ?? '')
      .orderBy('id')
      .limit(BATCH_ROWS)
      .execute();
    entries.push(...rows.map(fromRow));
    if (rows.length < BATCH_ROWS) return entries;
  }
}

export async function readEntriesById(database: Database, ids: string[]): Promise<Map<string, VersionedEntry>> {
  const entries = new Map<string, VersionedEntry>();
  for (const batch of batchesOf(ids)) {
    for (const row of await selectEntries(database).where('id', 'in', batch).execute())
      entries.set(row.id, fromRow(row));
  }
  return entries;
}

export async function countEntries(database: Database): Promise<number> {
  const query = database.selectFrom('entries').select(({ fn }) => fn.countAll().as('count'));
  return Number((await query.executeTakeFirstOrThrow()).count);
}

/** Runs `change` with the directory locked against every other writer, in any process. All of it is stored, or none. */
export function changeDirectory<Result>(database: Database, change: (transaction: Database) => Promise<Result>) {
  return announcing(database, 'directory', change);
}

/** For use inside `changeDirectory`. Returns the directory's version. */
export async function writeChanges(transaction: Database, changes: EntryChange[]): Promise<number> {
  if (changes.length === 0) return readVersion(transaction);
  const version = (await readVersion(transaction)) + 1;
  await transaction.updateTable('directory').set({ version }).execute();
  for (const batch of batchesOf(changes)) {
    const ids = batch.map(({ id }) => id);
    await transaction.deleteFrom('entries').where('id', 'in', ids).execute();
    const rows = batch.flatMap(({ id, after }) =>
      after ? { id, version, recording_id: after.recordingId, stored_json: formatStored(after) } : [],
    );
    if (rows.length > 0) await transaction.insertInto('entries').values(rows).execute();
  }
  if ((await countEntries(transaction)) > MAX_ENTRIES) {
    throw new ConflictError(`The directory is full, at ${MAX_ENTRIES} entries`);
  }
  return version;
}

/** Equal entries give equal text. */
export function formatStored({ entry, source, handEdited, recordingId }: StoredEntry): string {
  return JSON.stringify({ entry, source, handEdited, recordingId });
}

/** A field that is newer than the row gets its default. */
export function parseStored(json: string): StoredEntry {
  const { entry, source, handEdited, recordingId } = JSON.parse(json) as StoredEntry;
  const { id, name, extension } = entry;
  return { entry: Object.assign({ id, name, extension }, ENTRY_DEFAULTS, entry), source, handEdited, recordingId };
}

function selectEntries(database: Database) {
  return database.selectFrom('entries').select(['id', 'version', 'stored_json']);
}

function fromRow({ version, stored_json }: { version: number; stored_json: string }): VersionedEntry {
  // With the spread first, V8 would give every one of these a hidden class of its own: 5 MB in a full directory.
  return { version, ...parseStored(stored_json) };
}
