import { joinSamples, SAMPLES_PER_MS } from '../../../audio/samples.js';
import type { ModelOutput, TurnScorer } from '../model.js';
import { OUTPUT_FRAME_MS } from './pool-frames.js';
import { Posteriors } from './posteriors.js';
import { OUTPUT_COUNT } from './units.js';

/** The last frames of a run may hold half a word, and so are scored again by the next. */
const UNSURE_FRAMES = 12;
/** The network needs some of what came before, to know the caller's voice from the noise. */
const CONTEXT_FRAMES = 30;

export const NO_OUTPUT: ModelOutput = { logProbabilities: new Float32Array(0), wordStartLogOdds: new Float32Array(0) };

/**
 * The network looks ahead as well as back, so it can do nothing until it is asked for a result. When it is asked again,
 * it goes over only what is new and the second before.
 */
export class NeuralTurn implements TurnScorer {
  readonly #run: (samples: Int16Array) => Promise<ModelOutput>;
  readonly #pieces: Int16Array[] = [];
  #output = NO_OUTPUT;

  constructor(run: (samples: Int16Array) => Promise<ModelOutput>) {
    this.#run = run;
  }

  push(samples: Int16Array): undefined {
    this.#pieces.push(samples);
  }

  async settle(): Promise<Posteriors> {
    const old = this.#output;
    const startFrame = Math.max(0, old.wordStartLogOdds.length - UNSURE_FRAMES - CONTEXT_FRAMES);
    const contextFrames = startFrame > 0 ? CONTEXT_FRAMES : 0;
    const fresh = await this.#run(joinSamples(this.#pieces).subarray(startFrame * OUTPUT_FRAME_MS * SAMPLES_PER_MS));
    const spliced = (field: keyof ModelOutput, width: number) => {
      const values = new Float32Array(startFrame * width + fresh[field].length);
      values.set(fresh[field], startFrame * width);
      values.set(old[field].subarray(0, (startFrame + contextFrames) * width));
      return values;
    };
    this.#output = {
      logProbabilities: spliced('logProbabilities', OUTPUT_COUNT),
      wordStartLogOdds: spliced('wordStartLogOdds', 1),
    };
    return new Posteriors(this.#output);
  }
}
