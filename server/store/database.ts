import { DEFAULT_MIGRATION_TABLE, Kysely, Migrator, PostgresIntrospector, sql } from 'kysely';
import { InputError, LoginError, messageOf, UnavailableError } from '../errors.js';
import { describeLocation, isPostgresUrl } from './location.js';
import { MIGRATIONS } from './migrations/index.js';
import { postgresDialect } from './postgres-dialect.js';
import { sqliteDialect } from './sqlite-dialect.js';
import type { Tables } from './tables.js';

/** Keeps a statement's parameters well under the databases' limits, and a result short enough to take in at once. */
export const BATCH_ROWS = 1000;

/** A transaction is one too. */
export type Database = Kysely<Tables>;

/** Takes the database as it is. Its `location` is the path of a SQLite file, or a PostgreSQL URL. */
export function connectDatabase(location: string, options?: { isPatient: boolean }): Database {
  const dialect = isPostgresUrl(location) ? postgresDialect(location, options) : sqliteDialect(location);
  return new Kysely<Tables>({ dialect });
}

/** Makes the tables or brings them up to date. Of several nodes that start together, one does it while the rest wait. */
export async function openDatabase(location: string): Promise<Database> {
  const database = connectDatabase(location, { isPatient: true });
  const provider = { getMigrations: () => Promise.resolve(MIGRATIONS) };
  const { error } = await new Migrator({ db: database, provider }).migrateToLatest();
  // A SQLite connection has no time limit to lift, and a thread that is worth keeping.
  if (!error && !isPostgres(database)) return database;
  await database.destroy();
  if (!error) return connectDatabase(location);
  const cause = messageOf(error).replace(/^corrupted migrations/, 'it is from a newer putthrough');
  const mayPass = isPostgres(database) && error instanceof UnavailableError && !(error instanceof LoginError);
  throw new (mayPass ? UnavailableError : InputError)(
    `Cannot open the database ${describeLocation(location)}: ${cause}`,
  );
}

export async function hasOurFormat(database: Database): Promise<boolean> {
  const { rows } = await sql`select name from ${sql.table(DEFAULT_MIGRATION_TABLE)}`.execute(database);
  return rows.length === Object.keys(MIGRATIONS).length;
}

export function isPostgres(database: Database): boolean {
  return database.introspection instanceof PostgresIntrospector;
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

/** Deleted rows linger in SQLite's journal until it is emptied. PostgreSQL vacuums by itself. */
export async function scrubDeletedRows(database: Database): Promise<void> {
  if (!isPostgres(database)) await sql`pragma wal_checkpoint(truncate)`.execute(database);
}

export function batchesOf<Item>(items: readonly Item[]): Item[][] {
  const count = Math.ceil(items.length / BATCH_ROWS);
  return Array.from({ length: count }, (_, batch) => items.slice(batch * BATCH_ROWS, (batch + 1) * BATCH_ROWS));
}
