import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { QueryResult } from 'kysely';
import { shippedPath } from '../shipped.js';
import type { Answer, Query } from './sqlite-worker.js';

/** Connections to one file, each on a thread of its own, started when needed and lent in order of asking. */
export class SqliteThreads {
  readonly #path: string;
  readonly #maxThreads: number;
  readonly #threads: Worker[] = [];
  readonly #idle: Worker[] = [];
  readonly #waiting: ((thread: Worker) => void)[] = [];
  #isClosed = false;

  constructor(path: string, maxThreads: number) {
    this.#path = path;
    this.#maxThreads = maxThreads;
  }

  async borrow(): Promise<Worker> {
    if (this.#isClosed) throw new Error('The database is closed');
    if (this.#idle.length === 0 && this.#threads.length < this.#maxThreads) {
      const thread = new Worker(shippedPath('dist/store/sqlite-worker.js'), { workerData: this.#path });
      this.#threads.push(thread);
      return thread;
    }
    return this.#idle.pop() ?? new Promise((resolve) => this.#waiting.push(resolve));
  }

  giveBack(thread: Worker): void {
    const next = this.#waiting.shift();
    if (next) next(thread);
    else this.#idle.push(thread);
  }

  /** Lets the work that was already asked for finish. */
  async close(): Promise<void> {
    const closing = this.#threads.map(async () => {
      const thread = await this.borrow();
      thread.postMessage('close');
      await once(thread, 'exit');
    });
    this.#isClosed = true;
    await Promise.all(closing);
  }
}

export async function ask<Row>(thread: Worker, sql: string, parameters: Query['parameters'] = []) {
  thread.postMessage({ sql, parameters } satisfies Query);
  const [answer] = (await once(thread, 'message')) as [Answer];
  if ('error' in answer) throw new Error(answer.error);
  return answer as QueryResult<Row>;
}
