import { Piscina } from 'piscina';
import * as errors from '../errors.js';
import { shippedPath } from '../shipped.js';
import type { Database } from '../store/database.js';
import { MINUTE_MS } from '../time.js';
import type { JobAnswer, JobName, JobRequest, JOBS } from './job-worker.js';

type ParametersOf<Name extends JobName> = (typeof JOBS)[Name] extends (
  database: Database,
  ...rest: infer Rest
) => unknown
  ? Rest
  : never;
type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

/** Runs the API's heavy work on threads that give way to calls, each job with its own connection to the database. */
export class Jobs {
  readonly #databaseLocation: string;
  readonly #threads = new Piscina<JobRequest, JobAnswer>({
    filename: shippedPath('dist/api/job-worker.js'),
    minThreads: 0,
    maxThreads: 2,
    idleTimeout: 5 * MINUTE_MS,
    niceIncrement: 5,
    atomics: 'disabled',
  });

  constructor(databaseLocation: string) {
    this.#databaseLocation = databaseLocation;
  }

  async run<Name extends JobName>(name: Name, ...parameters: ParametersOf<Name>): Promise<ResultOf<Name>> {
    const answer = await this.#threads.run({ databaseLocation: this.#databaseLocation, name, parameters });
    if ('result' in answer) return answer.result as ResultOf<Name>;
    const { className, message, field } = answer.refusal;
    const classes: Record<string, unknown> = errors;
    throw new ((classes[className] ?? errors.InputError) as typeof errors.InputError)(message, field);
  }

  close(): Promise<void> {
    return this.#threads.destroy();
  }
}
