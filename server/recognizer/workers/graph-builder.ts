import { Piscina } from 'piscina';
import { shippedPath } from '../../shipped.js';
import type { Grammars } from '../grammar/load-grammars.js';
import type { Graphs, GraphSource } from '../graphs.js';
import type { RecognizerSettings } from '../settings.js';

const MAX_SMALL_ENTRIES = 1000;
/** Changes come in runs, and a thread remembers the pronunciations that it has made. */
const IDLE_MS = 30_000;

/**
 * Builds graphs off the event loop. Large ones take seconds, so the small ones that a caller may be waiting for have a
 * thread of their own. Both stop when there is no more to do: a thread starts well within a question.
 */
export class GraphBuilder {
  readonly #threads: Record<'small' | 'large', Piscina<GraphSource, Graphs>>;
  readonly #grammars: Grammars;

  constructor(grammars: Grammars, settings: RecognizerSettings) {
    this.#grammars = grammars;
    const options = {
      filename: shippedPath('dist/recognizer/workers/graph-worker.js'),
      workerData: settings,
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_MS,
      recordTiming: false,
      // A thread that sleeps in Atomics.wait collects no garbage.
      atomics: 'disabled' as const,
    };
    this.#threads = { small: new Piscina(options), large: new Piscina({ ...options, niceIncrement: 5 }) };
  }

  build(spokenForms: string[][], more: Pick<GraphSource, 'parts' | 'ordinaryNames'> = {}): Promise<Graphs> {
    const thread = this.#threads[spokenForms.length > MAX_SMALL_ENTRIES ? 'large' : 'small'];
    return thread.run({ ...more, spokenForms, grammars: this.#grammars });
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.#threads).map((thread) => thread.destroy()));
  }
}
