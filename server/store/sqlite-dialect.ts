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

interface Loan {
  thread: Worker;
  giveBack(): void;
}

type Lender = (access: 'read' | 'write') => Promise<Loan>;

/** Writers queue here, in order, rather than each holding a thread while it waits for SQLite's lock. */
function lenderOf(threads: SqliteThreads): Lender {
  let lastWriter = Promise.resolve();
  return async (access) => {
    let letNextWrite: (() => void) | undefined;
    if (access === 'write') {
      const writerBefore = lastWriter;
      lastWriter = new Promise((resolve) => (letNextWrite = resolve));
      await writerBefore;
    }
    try {
      const thread = await threads.borrow();
      const giveBack = () => {
        threads.giveBack(thread);
        letNextWrite?.();
      };
      return { thread, giveBack };
    } catch (error) {
      letNextWrite?.();
      throw error;
    }
  };
}

/** Borrows a thread for each statement, or for the length of a transaction. */
class Connection implements DatabaseConnection {
  readonly #borrow: Lender;
  #held: Loan | undefined;

  constructor(borrow: Lender) {
    this.#borrow = borrow;
  }

  async executeQuery<Row>({ query, sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#held) return ask(this.#held.thread, sql, parameters);
    const loan = await this.#borrow(query.kind === 'SelectQueryNode' ? 'read' : 'write');
    return ask<Row>(loan.thread, sql, parameters).finally(() => {
      loan.giveBack();
    });
  }

  streamQuery(): never {
    throw new Error('Results cannot be streamed: read them a page at a time');
  }

  async begin(isReadOnly: boolean): Promise<void> {
    this.#held = await this.#borrow(isReadOnly ? 'read' : 'write');
    // Immediate: a transaction that reads first would fail, not wait, if another process wrote meanwhile.
    await ask(this.#held.thread, isReadOnly ? 'begin' : 'begin immediate');
  }

  async end(statement: 'commit' | 'rollback'): Promise<void> {
    if (this.#held) await ask(this.#held.thread, statement);
    this.release();
  }

  release(): void {
    this.#held?.giveBack();
    this.#held = undefined;
  }
}

/** SQLite off the event loop: libsql is synchronous, and may wait for the disk or for another process's lock. */
export function sqliteDialect(path: string): Dialect {
  const threads = new SqliteThreads(path);
  const borrow = lenderOf(threads);
  const driver: Driver = {
    init: () => Promise.resolve(),
    acquireConnection: () => Promise.resolve(new Connection(borrow)),
    beginTransaction: (connection: Connection, { accessMode }) => connection.begin(accessMode === 'read only'),
    commitTransaction: (connection: Connection) => connection.end('commit'),
    // After a full disk SQLite has rolled back already, and saying so would hide the cause.
    rollbackTransaction: (connection: Connection) => connection.end('rollback').catch(() => undefined),
    releaseConnection(connection: Connection) {
      connection.release();
      return Promise.resolve();
    },
    destroy: () => threads.close(),
  };
  return {
    createDriver: () => driver,
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (database) => new SqliteIntrospector(database),
    // Kysely would run SQLite's migrations outside a transaction, where a crash leaves half of one.
    createAdapter: () => Object.defineProperty(new SqliteAdapter(), 'supportsTransactionalDdl', { value: true }),
  };
}
