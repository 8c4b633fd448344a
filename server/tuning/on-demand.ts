import { MINUTE_MS } from '../time.js';

const IDLE_MS = 5 * MINUTE_MS;

/** Holds something that takes much memory only while it is being used. */
export class OnDemand<Resource extends { close(): Promise<void> }> {
  readonly #start: () => Resource | Promise<Resource>;
  #resource: Promise<Resource> | undefined;
  #users = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(start: () => Resource | Promise<Resource>) {
    this.#start = start;
  }

  async use<Result>(work: (resource: Resource) => Promise<Result>): Promise<Result> {
    clearTimeout(this.#idleTimer);
    this.#users++;
    try {
      return await work(await (this.#resource ??= this.#startOrForget()));
    } finally {
      if (--this.#users === 0) this.#idleTimer = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    // One that failed to start has been reported to its users.
    const started = this.#resource?.catch(() => undefined);
    this.#resource = undefined;
    await (await started)?.close();
  }

  /** After a failure, the next use tries again. */
  #startOrForget(): Promise<Resource> {
    return Promise.resolve(this.#start()).catch((error: unknown) => {
      this.#resource = undefined;
      throw error;
    });
  }
}
