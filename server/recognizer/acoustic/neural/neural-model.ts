import ort from 'onnxruntime-node';
import { highPassed } from '../../../audio/high-pass.js';
import { SAMPLES_PER_MS } from '../../../audio/samples.js';
import { shippedPath } from '../../../shipped.js';
import type { AcousticModel, ModelOutput, TurnScorer } from '../model.js';
import { NeuralTurn, NO_OUTPUT } from './neural-turn.js';
import { Posteriors } from './posteriors.js';

/** The network's convolutions need this much to give one frame. */
const MIN_SAMPLES = 60 * SAMPLES_PER_MS;
const BASS_HZ = 150;
const MAX_BASS_SHARE = 0.15;

export class NeuralModel implements AcousticModel {
  readonly #session: ort.InferenceSession;
  /** A run blocks its thread. Taken one at a time, runs let the event loop turn between them. */
  #idle: Promise<unknown> = Promise.resolve();

  private constructor(session: ort.InferenceSession) {
    this.#session = session;
  }

  static async load(): Promise<NeuralModel> {
    // Calls are spread over worker threads, so threads inside one run would only compete with them.
    const session = await ort.InferenceSession.create(shippedPath('models/phones.onnx'), {
      intraOpNumThreads: 1,
      interOpNumThreads: 1,
      // It would plan memory anew for every length of input, and keep each plan.
      enableMemPattern: false,
    });
    return new NeuralModel(session);
  }

  startTurn(known?: ModelOutput): TurnScorer {
    return new NeuralTurn(async (samples) => known ?? this.#run(samples));
  }

  async score(samples: Int16Array): Promise<Posteriors> {
    return new Posteriors(await this.#run(samples));
  }

  async #run(samples: Int16Array): Promise<ModelOutput> {
    if (samples.length < MIN_SAMPLES) return NO_OUTPUT;
    const input = withoutBass(samples);
    const feeds = { samples: new ort.Tensor('float32', input, [1, input.length]) };
    const running = this.#idle.then(() => this.#session.run(feeds));
    this.#idle = running.catch(() => undefined);
    const output = await running;
    return {
      logProbabilities: output.log_probs!.data as Float32Array,
      wordStartLogOdds: output.word_start!.data as Float32Array,
    };
  }
}

/** The network knows the telephone band only, but softphones send more. Filtering that band twice costs accuracy. */
function withoutBass(samples: Int16Array): Float32Array {
  const [whole, filtered] = [new Float32Array(samples), highPassed(samples, BASS_HZ)];
  return energyOf(filtered) < (1 - MAX_BASS_SHARE) * energyOf(whole) ? filtered : whole;
}

function energyOf(samples: Float32Array): number {
  let energy = 0;
  for (let index = 0; index < samples.length; index++) energy += samples[index]! ** 2;
  return energy;
}
