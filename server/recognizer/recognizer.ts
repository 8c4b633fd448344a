import { SAMPLES_PER_MS } from '../audio/samples.js';
import type { AcousticModel, FrameScores, ModelOutput } from './acoustic/model.js';
import type { Graphs } from './graphs.js';
import { interpret } from './meaning/interpret.js';
import { forSecondHearing, PROFILES } from './profiles.js';
import type { Recognition } from './recognition.js';
import type { RecognizerSettings } from './settings.js';
import { speechOf } from './turn-audio.js';
import { TurnSearch } from './turn-search.js';

/** A turn that has been scored. */
export interface Hearing {
  output: ModelOutput | undefined;
  /** From the last word to the end of the audio. Infinite if there is none, or the model cannot tell. */
  sinceWordsMs: number;
  recognize(): Recognition;
}

export interface TurnInProgress {
  /** A model that works frame by frame is searched at once, so that little is left for the end of the turn. */
  push(samples: Int16Array): void;
  /** Of all the audio so far. More may be pushed afterwards. */
  settle(): Promise<Hearing>;
}

/** Samples in, ranked candidates and a decision out, against one version of the directory. */
export class Recognizer {
  readonly #model: AcousticModel;
  readonly #graphs: Graphs;
  readonly #settings: RecognizerSettings;

  constructor(model: AcousticModel, graphs: Graphs, settings: RecognizerSettings) {
    this.#model = model;
    this.#graphs = graphs;
    this.#settings = settings;
  }

  /** Takes a recording as one turn, however long its pauses. A turn that is heard again comes with its `output`. */
  async recognizeClip(samples: Int16Array, output?: ModelOutput): Promise<Recognition> {
    const inProgress = this.startTurn(output);
    inProgress.push(output ? samples : speechOf(samples));
    return (await inProgress.settle()).recognize();
  }

  startTurn(known?: ModelOutput): TurnInProgress {
    const scorer = this.#model.startTurn(known);
    const usual = PROFILES[this.#settings.model];
    const profile = known ? forSecondHearing(usual) : usual;
    let search: TurnSearch | undefined;
    let sampleCount = 0;
    const searchOver = (scores: FrameScores) =>
      search?.scores === scores ? search : (search = new TurnSearch(scores, this.#graphs, this.#settings, profile));
    return {
      push(samples) {
        if (samples.length === 0) return;
        sampleCount += samples.length;
        const scores = scorer.push(samples);
        if (scores) searchOver(scores).catchUp();
      },
      async settle() {
        const scores = await scorer.settle();
        const lengthMs = sampleCount / SAMPLES_PER_MS;
        return {
          output: scores.output,
          sinceWordsMs: lengthMs - (scores.wordsEndMs ?? -Infinity),
          recognize() {
            const settled = searchOver(scores);
            settled.catchUp();
            return interpret(settled, lengthMs);
          },
        };
      },
    };
  }
}
