import { joinSamples } from '../../../audio/samples.js';
import { multiply, type CepstrumAnalyser } from './cepstra.js';
import { NoiseSuppressor } from './noise-suppression.js';
import type { SphinxModel } from './sphinx/model-folder.js';

/**
 * A frame waits for this many more before the running mean is taken from it. A turn is too short to learn the line's
 * mean from its start and still recognize what comes after.
 */
const MEAN_LOOKAHEAD_FRAMES = 150;

/** Stands in for digital silence, which no model has heard: it would score as speech, and drag the mean far down. */
const HISS = faintNoise(8000);

function faintNoise(sampleCount: number): Int16Array {
  let seed = 1;
  return Int16Array.from({ length: sampleCount }, () => ((seed = (seed * 48_271) % 2_147_483_647) % 33) - 16);
}

/** Turns the audio of one turn into feature vectors as it arrives. */
export class FeatureStream {
  readonly vectors: Float32Array[] = [];
  readonly #model: Pick<SphinxModel, 'features' | 'projection'>;
  readonly #analyser: CepstrumAnalyser;
  readonly #noise: NoiseSuppressor | undefined;
  readonly #cepstra: Float64Array[] = [];
  readonly #sums: Float64Array;
  readonly #sumsOfSquares: Float64Array;
  /** Starts one sample before the next window, for pre-emphasis. */
  #pending: Int16Array = new Int16Array(1);

  constructor(model: Pick<SphinxModel, 'features' | 'projection'>, analyser: CepstrumAnalyser) {
    this.#model = model;
    this.#analyser = analyser;
    this.#noise = model.features.suppressesNoise ? new NoiseSuppressor() : undefined;
    this.#sums = new Float64Array(model.features.cepstrumLength);
    this.#sumsOfSquares = new Float64Array(model.features.cepstrumLength);
  }

  push(samples: Int16Array): void {
    const { windowSamples, stepSamples } = this.#model.features;
    const pending = joinSamples([this.#pending, samples]);
    let start = 1;
    for (; start + windowSamples <= pending.length; start += stepSamples) {
      const isFlat = pending.subarray(start, start + windowSamples).every((sample) => sample === pending[start]);
      const hissAt = (this.#cepstra.length * stepSamples) % (HISS.length - windowSamples);
      this.#addCepstrum(this.#analyser.analyse(isFlat ? HISS : pending, isFlat ? hissAt : start, this.#noise));
      if (this.#cepstra.length - this.vectors.length > MEAN_LOOKAHEAD_FRAMES) this.#addVector();
    }
    this.#pending = pending.subarray(start - 1);
  }

  /** Finishes the frames that are waiting, with the mean as it stands. More audio may follow. */
  flush(): void {
    while (this.vectors.length < this.#cepstra.length) this.#addVector();
  }

  #addCepstrum(cepstrum: Float64Array): void {
    this.#cepstra.push(cepstrum);
    for (let index = 0; index < cepstrum.length; index++) {
      this.#sums[index]! += cepstrum[index]!;
      this.#sumsOfSquares[index]! += cepstrum[index]! ** 2;
    }
  }

  #addVector(): void {
    const { features, projection } = this.#model;
    const frame = this.vectors.length;
    const last = this.#cepstra.length - 1;
    const at = (offset: number, index: number) => this.#cepstra[Math.max(0, Math.min(last, frame + offset))]![index]!;
    const vector = new Float64Array(features.layout.length);
    for (let position = 0; position < vector.length; position++) {
      const { coefficient: index, kind } = features.layout[position]!;
      const mean = this.#sums[index]! / (last + 1);
      if (kind === 'plain') vector[position] = at(0, index) - (features.subtractsMean ? mean : 0);
      else if (kind === 'delta') vector[position] = at(2, index) - at(-2, index);
      else if (kind === 'longDelta') vector[position] = at(4, index) - at(-4, index);
      else vector[position] = at(3, index) - at(-1, index) - (at(1, index) - at(-3, index));
      if (features.dividesByDeviation) {
        vector[position]! /= Math.sqrt(this.#sumsOfSquares[index]! / (last + 1) - mean ** 2) || 1;
      }
    }
    this.vectors.push(new Float32Array(projection ? multiply(projection, vector) : vector));
  }
}
