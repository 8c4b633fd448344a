import type { Entry } from '../directory/entry.js';
import { firstNameForms } from '../directory/short-forms.js';
import type { Graphs } from '../recognizer/graphs.js';
import { withEntries, type Recognition } from '../recognizer/recognition.js';
import type { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import type { GraphBuilder } from '../recognizer/workers/graph-builder.js';
import type { Snapshot } from './directory-graphs.js';

// The graphs of a call hold whole names only. A turn that may be part of a name is decoded again against those parts.

const MIN_SURNAME_CONFIDENCE = 0.3;

type Decoders = Pick<DecoderPool, 'recognizeClip'>;

export interface HeardTurn {
  recognition: Recognition<Entry>;
  samples: Int16Array;
}

/** The entries that share a surname, if that surname is all the name that the turn holds. */
export async function findNamesakes(
  { recognition: whole, samples }: HeardTurn,
  { surnames }: Snapshot,
  decoders: Decoders,
): Promise<Entry[] | undefined> {
  const { namesakes, graphs } = surnames;
  if (whole.command || namesakes.length === 0) return undefined;
  // "Smith" may pass for a sure "Ed Smith", but for no other sure name.
  const sure = whole.decision === 'transfer' ? whole.candidates[0]?.entry : undefined;
  if (sure && !namesakes.some((group) => group.includes(sure))) return undefined;

  const {
    candidates: [best],
    fsg,
  } = await decoders.recognizeClip(graphs, samples);
  // The grammar must account for the rest of the turn, since a short word turns up in all kinds of speech.
  if (!best || best.entry !== fsg?.entry || best.confidence < MIN_SURNAME_CONFIDENCE) return undefined;
  const wholeScore = Math.max(whole.anynode?.score ?? -Infinity, whole.fsg?.score ?? -Infinity);
  return fsg.score > wholeScore ? namesakes[best.entry] : undefined;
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

  async recognize({ recognition: whole, samples }: HeardTurn, decoders: Decoders): Promise<Recognition<Entry>> {
    if (whole.decision === 'transfer') return whole;
    return withEntries(await decoders.recognizeClip(await this.#graphs, samples), this.entries);
  }
}
