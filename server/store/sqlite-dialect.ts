import type { Worker } from 'node:worker_threads';
import {
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
} from 'kysely';
import { ask, SqliteThreads } from './sqlite-threads.js';

/** A slow report must leave one free for calls. */
const READER_THREADS = 3;

type Pools = Record<'readers' | 'writer', SqliteThreads>;

/** Borrows a thread for each statement, or for the length of a transaction. */
class Connection implements DatabaseConnection {
  readonly #pools: Pools;
  #held: { pool: SqliteThreads; thread: Worker } | undefined;

  constructor(pools: Pools) {
    this.#pools = pools;
  }

  async executeQuery<Row>({ query, sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#held) return ask(this.#held.thread, sql, parameters);
    const pool = query.kind === 'SelectQueryNode' ? this.#pools.readers : this.#pools.writer;
    const thread = await pool.borrow();
    return ask<Row>(thread, sql, parameters).finally(() => {
      pool.giveBack(thread);
    });
  }

  streamQuery(): never {
    throw new Error('Results cannot be streamed: read them a page at a time');
  }

  async begin(isReadOnly: boolean): Promise<void> {
    const pool = isReadOnly ? this.#pools.readers : this.#pools.writer;
    this.#held = { pool, thread: await pool.borrow() };
    // Immediate: a transaction that reads first would fail, not wait, if another process wrote meanwhile.
    await ask(this.#held.thread, isReadOnly ? 'begin' : 'begin immediate');
  }

  async end(statement: 'commit' | 'rollback'): Promise<void> {
    if (this.#held) await ask(this.#held.thread, statement);
    this.release();
  }

  release(): void {
    this.#held?.pool.giveBack(this.#held.thread);
    this.#held = undefined;
  }
}

/** SQLite off the event loop: libsql is synchronous, and may wait for the disk or for another process's lock. */
export function sqliteDialect(path: string): Dialect {
  const pools = { readers: new SqliteThreads(path, READER_THREADS), writer: new SqliteThreads(path, 1) };
  const driver: Driver = {
    init: () => Promise.resolve(),
    acquireConnection: () => Promise.resolve(new Connection(pools)),
    beginTransaction: (connection: Connection, { accessMode }) => connection.begin(accessMode === 'read only'),
    commitTransaction: (connection: Connection) => connection.end('commit'),
    // After a full disk SQLite has rolled back already, and saying so would hide the cause.
    rollbackTransaction: (connection: Connection) => connection.end('rollback').catch(() => undefined),
    releaseConnection(connection: Connection) {
      connection.release();
      return Promise.resolve();
    },
    async destroy() {
      await pools.readers.close();
      await pools.writer.close();
    },
  };
  return {
    createDriver: () => driver,
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (database) => new SqliteIntrospector(database),
    // Kysely would run SQLite's migrations outside a transaction, where a crash leaves half of one.
    createAdapter: () => Object.defineProperty(new SqliteAdapter(), 'supportsTransactionalDdl', { value: true }),
  };
}
