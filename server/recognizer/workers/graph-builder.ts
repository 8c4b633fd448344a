import { Piscina } from 'piscina';
import { shippedPath } from '../../shipped.js';
import type { Grammars } from '../grammar/load-grammars.js';
import type { Graphs, GraphSource } from '../graphs.js';

/** Builds graphs on a thread of its own, which keeps the dictionary and the pronunciations made so far. */
export class GraphBuilder {
  readonly #thread = new Piscina<GraphSource, Graphs>({
    filename: shippedPath('dist/recognizer/workers/graph-worker.js'),
    minThreads: 1,
    maxThreads: 1,
  });
  readonly #grammars: Grammars;
  readonly #entrancePenalty: number;

  constructor(grammars: Grammars, entrancePenalty: number) {
    this.#grammars = grammars;
    this.#entrancePenalty = entrancePenalty;
  }

  build(spokenForms: string[][]): Promise<Graphs> {
    return this.#thread.run({ spokenForms, grammars: this.#grammars, entrancePenalty: this.#entrancePenalty });
  }

  close(): Promise<void> {
    return this.#thread.destroy();
  }
}
