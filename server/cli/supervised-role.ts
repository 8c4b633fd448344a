import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Logger } from 'pino';
import { shippedPath } from '../shipped.js';

const RESTART_MS = 500;

/** A child process that runs one role, and is started again whenever it dies. */
export class SupervisedRole {
  readonly #role: string;
  readonly #environment: NodeJS.ProcessEnv;
  readonly #log: Logger;
  #child: ChildProcess | undefined;
  #hasRun = false;
  #isClosed = false;

  constructor(role: string, environment: NodeJS.ProcessEnv, log: Logger) {
    this.#role = role;
    this.#environment = environment;
    this.#log = log;
  }

  /** Resolves to false if the first start fails. The child has then printed why, and is not tried again. */
  start(): Promise<boolean> {
    if (this.#isClosed) return Promise.resolve(false);
    const child = fork(shippedPath('bin/putthrough.js'), ['serve', '--role', this.#role], { env: this.#environment });
    this.#child = child;
    return new Promise((resolve) => {
      child.once('message', () => {
        resolve((this.#hasRun = true));
      });
      child.once('exit', (code, signal) => {
        this.#child = undefined;
        resolve(false);
        if (!this.#hasRun || this.#isClosed) return;
        this.#log.error({ code, signal }, `The ${this.#role} stopped, and is being started again`);
        setTimeout(() => void this.start(), RESTART_MS);
      });
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    if (this.#child?.kill()) await once(this.#child, 'exit');
  }
}
