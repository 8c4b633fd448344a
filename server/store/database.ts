import { Kysely, Migrator, sql } from 'kysely';
import { InputError, messageOf } from '../errors.js';
import { MIGRATIONS } from './migrations/index.js';
import { sqliteDialect } from './sqlite-dialect.js';
import type { Tables } from './tables.js';

/** Keeps a statement's parameters well under the databases' limits, and a result short enough to take in at once. */
export const BATCH_ROWS = 1000;

/** A transaction is one too. */
export type Database = Kysely<Tables>;

/** Takes the file as it is. */
export function connectDatabase(path: string): Database {
  return new Kysely<Tables>({ dialect: sqliteDialect(path) });
}

/** Opens the file, making it or bringing it up to date. */
export async function openDatabase(path: string): Promise<Database> {
  const database = connectDatabase(path);
  const provider = { getMigrations: () => Promise.resolve(MIGRATIONS) };
  const { error } = await new Migrator({ db: database, provider }).migrateToLatest();
  if (!error) return database;
  await database.destroy();
  const cause = messageOf(error).replace(/^corrupted migrations/, 'it is from a newer putthrough');
  throw new InputError(`Cannot open the database ${path}: ${cause}`);
}

export async function closingAfter<Result>(database: Database, use: (database: Database) => Promise<Result>) {
  try {
    return await use(database);
  } finally {
    await database.destroy();
  }
}

/** Everything that `read` sees is of one moment. */
export function readConsistently<Result>(database: Database, read: (moment: Database) => Promise<Result>) {
  return database.transaction().setAccessMode('read only').setIsolationLevel('repeatable read').execute(read);
}

/** Deleted rows linger in SQLite's journal until it is emptied. */
export async function scrubDeletedRows(database: Database): Promise<void> {
  await sql`pragma wal_checkpoint(truncate)`.execute(database);
}

export function batchesOf<Item>(items: readonly Item[]): Item[][] {
  const count = Math.ceil(items.length / BATCH_ROWS);
  return Array.from({ length: count }, (_, batch) => items.slice(batch * BATCH_ROWS, (batch + 1) * BATCH_ROWS));
}
