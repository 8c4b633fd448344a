import { Kysely, Migrator, SqliteAdapter, SqliteDialect } from 'kysely';
import Libsql from 'libsql';
import { InputError, messageOf } from '../errors.js';
import { MIGRATIONS } from './migrations.js';

/** Times are ISO 8601 in UTC. There are no booleans: libsql aborts the process when given one. */
interface Tables {
  facts: { name: string };
  entries: {
    id: string;
    name: string;
    extension: string;
    department: string | null;
    aliases_json: string;
    is_sample: 0 | 1;
  };
  calls: {
    id: string;
    sip_call_id: string | null;
    caller: string | null;
    dialled: string | null;
    started_at: string;
    ended_at: string | null;
    outcome: string | null;
    transfers_json: string;
  };
  turns: { call_id: string; number: number; turn_json: string };
}

export type Database = Kysely<Tables>;
export type Row<Table extends keyof Tables> = Tables[Table];

/** Kysely would run SQLite's migrations outside a transaction, where a crash leaves half of one. */
class AtomicSqliteDialect extends SqliteDialect {
  override createAdapter(): SqliteAdapter {
    return Object.defineProperty(new SqliteAdapter(), 'supportsTransactionalDdl', { value: true });
  }
}

/** Opens the file, making it or bringing it up to date. */
export async function openDatabase(path: string): Promise<Database> {
  try {
    const sqlite = new Libsql(path);
    // FULL: a change that was acknowledged survives a power cut too.
    sqlite.exec(
      'PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON',
    );
    const database = new Kysely<Tables>({
      dialect: new AtomicSqliteDialect({ database: sqlite }),
    });
    const provider = { getMigrations: () => Promise.resolve(MIGRATIONS) };
    const { error } = await new Migrator({ db: database, provider }).migrateToLatest();
    if (error) throw new Error(messageOf(error).replace(/^corrupted migrations/, 'it is from a newer putthrough'));
    return database;
  } catch (error) {
    throw new InputError(`Cannot open the database ${path}: ${messageOf(error)}`);
  }
}
