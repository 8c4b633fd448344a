import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { InputError } from '../errors.js';

/** Runs chores now and again at intervals, none over itself. One that fails is logged, and tried again next time. */
export class Schedule {
  readonly #stopping = new AbortController();
  readonly #log: Logger;

  constructor(log: Logger) {
    this.#log = log;
  }

  /** Intervals are of true time, whatever is done to the system's clock. */
  every(intervalMs: number, name: string, chore: (sinceLastRunMs: number) => Promise<unknown>): void {
    const { signal } = this.#stopping;
    const report = (error: unknown) => {
      if (signal.aborted) return;
      if (error instanceof InputError) this.#log.error(`${name} failed. ${error.message}`);
      else this.#log.error(error, `${name} failed`);
    };
    void (async () => {
      for (let sinceLastRunMs = 0; !signal.aborted; sinceLastRunMs = intervalMs) {
        await chore(sinceLastRunMs).catch(report);
        await sleep(intervalMs, undefined, { signal }).catch(report);
      }
    })();
  }

  close(): void {
    this.#stopping.abort();
  }
}
