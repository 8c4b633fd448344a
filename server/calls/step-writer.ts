import type { Logger } from 'pino';
import { waitAtMost } from '../deadline.js';
import { messageOf, UnavailableError } from '../errors.js';
import { Backlog, type BacklogLimits } from '../store/backlog.js';
import { batchesOf, type Database } from '../store/database.js';
import { writeSteps, type CallStep } from './call-steps.js';

/** What happens in all calls within this time is stored together. */
const GATHER_MS = 200;
/** Steps that have waited so long go to disk, and the database is tried no more often than this. */
const PATIENCE_MS = 500;
const LAST_WRITE_LIMIT_MS = 2000;
const LIMITS: BacklogLimits = { totalBytes: 500e6, memoryBytes: 50e6 };

/** Takes calls' steps at once, and gets them into the database in order, however long that is away. */
export class StepWriter {
  /** Steps that were given up, for want of room or because the database will never take them. */
  lostCount = 0;
  readonly #database: Database;
  readonly #backlog: Backlog;
  readonly #log: Logger;
  readonly #gathered = new Map<string, CallStep>();
  /** Those that have been logged, and are not over yet. */
  readonly #troubles = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void> | undefined;
  #isClosed = false;

  private constructor(database: Database, backlog: Backlog, log: Logger) {
    this.#database = database;
    this.#backlog = backlog;
    this.#log = log;
    if (backlog.bytes > 0) this.#schedule();
  }

  static async open(database: Database, folder: string, log: Logger, limits = LIMITS): Promise<StepWriter> {
    return new StepWriter(database, await Backlog.open(folder, limits), log);
  }

  get backlogBytes(): number {
    return this.#backlog.bytes;
  }

  add(step: CallStep): void {
    const key = `${step.call.startedAt} ${step.call.id}`;
    const before = this.#gathered.get(key);
    this.#gathered.set(key, {
      call: step.call,
      start: before?.start ?? step.start,
      endedAt: before?.endedAt ?? step.endedAt,
      newTurns: { ...before?.newTurns, ...step.newTurns },
    });
    this.#schedule();
  }

  /** Resolves when every step so far is in the database. */
  async flush(): Promise<void> {
    this.#queueGathered();
    while (this.#backlog.bytes > 0) {
      await (this.#writing ??= this.#writeOldest().finally(() => (this.#writing = undefined)));
    }
  }

  /** What the database does not take at once is left on disk, for the next run. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await waitAtMost(LAST_WRITE_LIMIT_MS, this.flush());
    await this.#backlog.spill().catch((error: unknown) => {
      this.#log.error(`Calls are lost from the log: neither the database nor the disk takes them. ${messageOf(error)}`);
    });
  }

  get #isBehind(): boolean {
    return this.#backlog.waitMs >= PATIENCE_MS;
  }

  #schedule(): void {
    if (!this.#isClosed) this.#timer ??= setTimeout(this.#tick.bind(this), this.#isBehind ? PATIENCE_MS : GATHER_MS);
  }

  #tick(): void {
    this.#timer = undefined;
    this.#queueGathered();
    if (this.#isBehind)
      this.#backlog.spill().catch(this.#report.bind(this, 'Calls wait in memory, as the disk refuses'));
    if (!this.#writing) this.flush().catch(this.#report.bind(this, 'Calls will be logged later'));
    if (this.#backlog.bytes > 0) this.#schedule();
  }

  #queueGathered(): void {
    for (const steps of batchesOf([...this.#gathered.values()])) {
      if (this.#backlog.add(JSON.stringify(steps))) continue;
      this.lostCount += steps.length;
      this.#report('Calls are lost from the log', 'Too many are waiting for the database');
    }
    this.#gathered.clear();
  }

  async #writeOldest(): Promise<void> {
    const steps = await this.#backlog
      .readOldest()
      .then((text) => JSON.parse(text) as CallStep[])
      .catch((error: unknown) => {
        const isGone = error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === 'ENOENT';
        if (!isGone) throw error;
        this.lostCount++;
        this.#log.error('A file of calls that waited for the database is damaged or gone');
        return [];
      });
    if (steps.length > 0) await this.#write(steps);
    await this.#backlog.removeOldest();
    if (this.#backlog.bytes > 0 || this.#troubles.size === 0) return;
    this.#troubles.clear();
    this.#log.info('The call log has caught up');
  }

  /** One call that the database refuses must hold up no other. */
  async #write(steps: CallStep[]): Promise<void> {
    try {
      for (const { call } of await writeSteps(this.#database, steps)) {
        this.#log.error({ callId: call.id }, 'Could not write to the call log: another call has that id');
      }
    } catch (error) {
      if (error instanceof UnavailableError || this.#isClosed) throw error;
      if (steps.length > 1) {
        for (const step of steps) await this.#write([step]);
      } else {
        this.lostCount++;
        this.#log.error({ callId: steps[0]!.call.id, err: error }, 'Could not write to the call log');
      }
    }
  }

  #report(trouble: string, cause: unknown): void {
    if (!this.#troubles.has(trouble)) this.#log.error(`${trouble}. ${messageOf(cause)}`);
    this.#troubles.add(trouble);
  }
}
