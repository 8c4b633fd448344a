import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Logger } from 'pino';
import { shippedPath } from '../shipped.js';

const RESTART_MS = 500;

/** By default each thread's young generation grows to 48 MB, and stays so. */
const NODE_FLAGS = ['--max-semi-space-size=2', '--expose-gc'];
/** Otherwise glibc keeps the large blocks that are freed, in an arena for each thread. See mallopt(3). */
const MALLOC_TUNING = { MALLOC_MMAP_THRESHOLD_: '131072', MALLOC_TRIM_THRESHOLD_: '2097152', MALLOC_ARENA_MAX: '2' };

/** In a child, tells the supervisor that the role's code is loaded, and waits to be told to start it. */
export async function waitForSupervisor(): Promise<void> {
  if (process.env.SUPERVISOR_PID !== String(process.ppid)) return;
  process.send?.('loaded');
  await once(process, 'message');
}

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
    this.#environment = { ...MALLOC_TUNING, ...environment, SUPERVISOR_PID: String(process.pid) };
    this.#log = log;
  }

  /**
   * Loads the role at once, and starts it if `mayStart` comes true. Resolves to false if the first start fails. The
   * child has then printed why, and is not tried again.
   */
  start(mayStart = Promise.resolve(true)): Promise<boolean> {
    if (this.#isClosed) return Promise.resolve(false);
    const child = fork(shippedPath('bin/putthrough.js'), ['serve', '--role', this.#role], {
      env: this.#environment,
      execArgv: [...NODE_FLAGS, ...process.execArgv],
    });
    this.#child = child;
    return new Promise((resolve) => {
      child.on('message', (message) => {
        if (message === 'started') resolve((this.#hasRun = true));
        // If the child has died meanwhile, its exit reports that.
        if (message === 'loaded') void mayStart.then((may) => may && child.send('start', () => undefined));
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
