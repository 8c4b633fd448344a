import { SAMPLES_PER_MS } from '../audio/samples.js';
import type { AcousticModel, FrameScores, ModelOutput } from './acoustic/model.js';
import type { Graphs } from './graphs.js';
import { interpret } from './meaning/interpret.js';
import type { Recognition } from './recognition.js';
import type { RecognizerSettings } from './settings.js';
import { speechOf } from './turn-audio.js';
import { TurnSearch } from './turn-search.js';

export interface Hearing {
  recognition: Recognition;
  scores: FrameScores;
}

export interface TurnInProgress {
  /** A model that works frame by frame is searched at once, so that little is left for the end of the turn. */
  push(samples: Int16Array): void;
  /** Of all the audio so far. More may be pushed afterwards. */
  recognize(): Promise<Hearing>;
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
    return (await inProgress.recognize()).recognition;
  }

  startTurn(known?: ModelOutput): TurnInProgress {
    const scorer = this.#model.startTurn(known);
    let search: TurnSearch | undefined;
    let sampleCount = 0;
    const searchOver = (scores: FrameScores) =>
      search?.scores === scores ? search : (search = new TurnSearch(scores, this.#graphs, this.#settings));
    return {
      push(samples) {
        if (samples.length === 0) return;
        sampleCount += samples.length;
        const scores = scorer.push(samples);
        if (scores) searchOver(scores).catchUp();
      },
      async recognize() {
        const settled = searchOver(await scorer.settle());
        settled.catchUp();
        return { recognition: interpret(settled, sampleCount / SAMPLES_PER_MS), scores: settled.scores };
      },
    };
  }
}
