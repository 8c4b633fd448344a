import type { Entry } from '../directory/entry.js';
import { firstNameForms } from '../directory/vocabulary.js';
import type { ModelOutput } from '../recognizer/acoustic/model.js';
import type { Graphs } from '../recognizer/graphs.js';
import { withEntries, type Recognition } from '../recognizer/recognition.js';
import type { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import type { GraphBuilder } from '../recognizer/workers/graph-builder.js';

type Decoders = Pick<DecoderPool, 'recognizeClip'>;

export interface HeardTurn {
  recognition: Recognition<Entry>;
  samples: Int16Array;
  output?: ModelOutput | undefined;
}

/** Searches a turn for something else. The network is not run again. */
export async function hearAgain(turn: HeardTurn, graphs: Promise<Graphs>, decoders: Decoders): Promise<Recognition> {
  return decoders.recognizeClip(await graphs, turn.samples, turn.output);
}

/** Listens for the first names of a few entries. */
export class FirstNames {
  readonly entries: Entry[];
  readonly #graphs: Promise<Graphs>;

  /** The graphs are built while the question is asked. */
  constructor(entries: Entry[], builder: Pick<GraphBuilder, 'build'>) {
    this.entries = entries;
    this.#graphs = builder.build(entries.map(firstNameForms));
    this.#graphs.catch(() => undefined);
  }

  async recognize(turn: HeardTurn, decoders: Decoders): Promise<Recognition<Entry>> {
    if (turn.recognition.decision === 'transfer') return turn.recognition;
    return withEntries(await hearAgain(turn, this.#graphs, decoders), this.entries);
  }
}
