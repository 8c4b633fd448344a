import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { QueryResult } from 'kysely';
import { DiskFullError, UnavailableError } from '../errors.js';
import { shippedPath } from '../shipped.js';
import { MINUTE_MS } from '../time.js';
import type { Answer, Query } from './sqlite-worker.js';

/** Slow reports and the one writer must leave a thread free for calls. */
const MAX_THREADS = 4;
/** Most statements take far less than starting a thread does. */
const WAIT_BEFORE_NEW_THREAD_MS = 100;
const SPARE_THREAD_LIFE_MS = MINUTE_MS;
/** Trying again cannot help. */
const STATEMENT_AT_FAULT = /^SQLITE_(ERROR|CONSTRAINT|MISMATCH|TOOBIG|RANGE)/;

/** Connections to one file, each on a thread of its own, lent in order of asking. At rest there is only one. */
export class SqliteThreads {
  readonly #path: string;
  #threadCount = 0;
  readonly #idle: { thread: Worker; retirement: NodeJS.Timeout }[] = [];
  readonly #waiting: { resolve: (thread: Worker) => void; patience: NodeJS.Timeout }[] = [];
  #isClosed = false;

  constructor(path: string) {
    this.#path = path;
  }

  async borrow(): Promise<Worker> {
    if (this.#isClosed) throw new UnavailableError('The database is closed');
    const idle = this.#idle.pop();
    clearTimeout(idle?.retirement);
    if (idle) return idle.thread;
    if (this.#threadCount === 0) return this.#startThread();
    return new Promise((resolve) => {
      const patience = setTimeout(() => {
        if (this.#threadCount < MAX_THREADS && !this.#isClosed) this.giveBack(this.#startThread());
      }, WAIT_BEFORE_NEW_THREAD_MS);
      this.#waiting.push({ resolve, patience });
    });
  }

  giveBack(thread: Worker): void {
    const next = this.#waiting.shift();
    clearTimeout(next?.patience);
    if (next) next.resolve(thread);
    else this.#idle.push({ thread, retirement: setTimeout(this.#retire.bind(this), SPARE_THREAD_LIFE_MS).unref() });
  }

  /** Lets the work that was already asked for finish. */
  async close(): Promise<void> {
    const closing = Array.from({ length: this.#threadCount }, async () => {
      const thread = await this.borrow();
      thread.postMessage('close');
      await once(thread, 'exit');
    });
    this.#isClosed = true;
    await Promise.all(closing);
  }

  #startThread(): Worker {
    this.#threadCount++;
    return new Worker(shippedPath('dist/store/sqlite-worker.js'), { workerData: this.#path });
  }

  /** The first of the idle threads has been so the longest. */
  #retire(): void {
    if (this.#threadCount === 1) return;
    this.#threadCount--;
    this.#idle.shift()!.thread.postMessage('close');
  }
}

export async function ask<Row>(thread: Worker, sql: string, parameters: Query['parameters'] = []) {
  thread.postMessage({ sql, parameters } satisfies Query);
  const [answer] = (await once(thread, 'message')) as [Answer];
  if (!('error' in answer)) return answer as QueryResult<Row>;
  const { error, code = '' } = answer;
  if (code === 'SQLITE_FULL') throw new DiskFullError("The database's disk is full");
  throw STATEMENT_AT_FAULT.test(code) ? new Error(error) : new UnavailableError(`SQLite: ${error}`);
}
