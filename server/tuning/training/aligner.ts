import type { Lexicon } from '../../lexicon/lexicon.js';
import { GmmModel } from '../../recognizer/acoustic/gmm/gmm-model.js';
import type { SphinxModel } from '../../recognizer/acoustic/gmm/sphinx/model-folder.js';
import { TriphoneTopology } from '../../recognizer/acoustic/gmm/triphone-topology.js';
import { PROFILES } from '../../recognizer/profiles.js';
import { AnynodeScores } from '../../recognizer/search/anynode-scores.js';
import { Backtrace } from '../../recognizer/search/backtrace.js';
import { compileNetwork } from '../../recognizer/search/compile-network.js';
import { Decoder, type Pruning } from '../../recognizer/search/decoder.js';
import { anynodeGraph, type Speech, type WordGraph } from '../../recognizer/search/word-graph.js';
import { speechOf } from '../../recognizer/turn-audio.js';

const PRUNING: Pruning = { beam: 400, unitBeam: Infinity, maxTokens: 2000, maxLag: Infinity };

/** A feature vector, and the tied state that the speaker was in. Silence comes after all the model's states. */
export interface AlignedFrame {
  vector: Float32Array;
  state: number;
}

/** Finds which of a model's states each frame of a recording belongs to, given what was said. */
export class Aligner {
  readonly #model: GmmModel;
  readonly #topology: TriphoneTopology;
  readonly #pronounce: Lexicon['pronounce'];

  constructor(model: SphinxModel, pronounce: Lexicon['pronounce']) {
    this.#model = new GmmModel({ model, fillers: undefined });
    this.#topology = new TriphoneTopology(model);
    this.#pronounce = pronounce;
  }

  /** Where the recording is just these words. One that does not fit them gives no frames. */
  alignText(samples: Int16Array, text: string): Promise<AlignedFrame[]> {
    const words = text.split(/\s+/).filter((word) => this.#pronounce(word).length > 0);
    // The last word stands as the name, since the decoder reports a path only by its name.
    const speechAt = (index: number): Speech =>
      index < words.length - 1 ? { kind: 'words', text: words[index]! } : { kind: 'name' };
    const arcs = words.map((_, from) => ({ from, to: from + 1, speech: speechAt(from), score: 0 }));
    return this.#align(samples, { start: 0, end: words.length, arcs }, words.slice(-1));
  }

  /** Where one of these forms of a name is somewhere in the recording. Other speech is left out. */
  alignName(samples: Int16Array, spokenForms: string[]): Promise<AlignedFrame[]> {
    return this.#align(samples, anynodeGraph(0), spokenForms);
  }

  async #align(samples: Int16Array, graph: WordGraph, nameForms: string[]): Promise<AlignedFrame[]> {
    const [topology, pronounce] = [this.#topology, this.#pronounce];
    const network = compileNetwork(graph, { topology, pronounce, names: [nameForms.flatMap(pronounce)] });
    const scores = await this.#model.startTurn().push(speechOf(samples)).settle();
    const watcher = new Backtrace(network);
    const search = { network, scores, watcher, anynodes: new AnynodeScores(PROFILES.gmm), pruning: PRUNING };
    const decoder = new Decoder({ ...search, maxNames: 1, entryEmphasis: PROFILES.gmm.entryEmphasis });
    const [path] = decoder.advanceTo(scores.frameCount).result().names;
    if (!path) return [];
    const frames = Array.from(watcher.unitsOf(path.token), (state, frame) => ({
      state,
      vector: scores.vectors[frame]!,
    }));
    return frames.filter(({ state }) => state >= 0);
  }
}
