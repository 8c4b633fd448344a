import { BEST_COUNT, GAUSSIAN_BITS, GaussianKernel } from './gaussian-kernel.js';
import { MixtureKernel } from './mixture-kernel.js';
import type { SphinxModel } from './sphinx/model-folder.js';

const NO_RECORD = -1;
const NO_RECORDS = new Int32Array(0);

/** One frame, and the records of the codebooks evaluated at it so far, kept for the next search that passes. */
interface FrameMemo {
  readonly vector: Float32Array;
  codebooks: number[];
  records: Int32Array;
}

/** The log likelihoods of one model's states. A codebook is evaluated at a frame once, and only if a state needs it. */
export class StateScorer {
  readonly #model: SphinxModel;
  readonly #firstUnit: number;
  readonly #gaussians: GaussianKernel;
  readonly #mixtures: MixtureKernel;
  /** They go when the turn's feature vectors do. */
  readonly #memos = new WeakMap<Float32Array, FrameMemo>();
  /** Of the frame that the kernels hold. */
  readonly #recordOfCodebook: Int32Array;
  #loaded: FrameMemo | undefined;

  /** `firstUnit` is the number that the model's first state has in a search. */
  constructor(model: SphinxModel, firstUnit = 0) {
    this.#model = model;
    this.#firstUnit = firstUnit;
    this.#gaussians = new GaussianKernel(model.codebooks);
    this.#mixtures = new MixtureKernel(model);
    this.#recordOfCodebook = new Int32Array(model.codebooks.codebookCount).fill(NO_RECORD);
  }

  /** Writes `scores[unit]` for those `units` that are this model's. None may be listed twice. */
  score(vector: Float32Array, units: Int32Array, scores: Float32Array): void {
    if (this.#loaded?.vector !== vector) this.#load(vector);
    const { codebookOfState } = this.#model;
    const { jobs, jobFloats } = this.#mixtures;
    const recordOfCodebook = this.#recordOfCodebook;
    const firstUnit = this.#firstUnit;
    let end = 0;
    for (let index = 0; index < units.length; index++) {
      const state = units[index]! - firstUnit;
      if (state < 0 || state >= codebookOfState.length) continue;
      const codebook = codebookOfState[state]!;
      if (recordOfCodebook[codebook] === NO_RECORD) this.#evaluate(codebook);
      jobs[end++] = state;
      jobs[end++] = recordOfCodebook[codebook]!;
    }
    this.#mixtures.score(end / 2);
    for (let job = 0; job < end; job += 2) scores[firstUnit + jobs[job]!] = jobFloats[job + 1]!;
  }

  #load(vector: Float32Array): void {
    const { records, recordLength } = this.#mixtures;
    if (this.#loaded) {
      const length = this.#loaded.codebooks.length * recordLength;
      if (length > this.#loaded.records.length) this.#loaded.records = records.slice(0, length);
      for (const codebook of this.#loaded.codebooks) this.#recordOfCodebook[codebook] = NO_RECORD;
    }
    const memo = this.#memos.get(vector) ?? { vector, codebooks: [], records: NO_RECORDS };
    this.#memos.set(vector, (this.#loaded = memo));
    this.#gaussians.vector.set(vector);
    records.set(memo.records);
    for (let index = 0; index < memo.codebooks.length; index++) {
      this.#recordOfCodebook[memo.codebooks[index]!] = index * recordLength;
    }
  }

  #evaluate(codebook: number): void {
    const { gaussianCount } = this.#model.codebooks;
    const { stateCount } = this.#model.definition;
    const { logDensities, logDensityBits } = this.#gaussians;
    const { records, recordFloats, recordLength } = this.#mixtures;
    const record = (this.#loaded!.codebooks.push(codebook) - 1) * recordLength;
    this.#recordOfCodebook[codebook] = record;
    this.#gaussians.evaluate(codebook);
    let sumOfBest = 0;
    for (let stream = 0, first = 0; first < logDensities.length; stream++, first += BEST_COUNT) {
      const best = logDensities[first]!;
      sumOfBest += best;
      for (let result = first; result < first + BEST_COUNT; result++) {
        // A codebook of fewer than four is padded with Gaussians of no density, which have no row of their own.
        const gaussian = Math.min(gaussianCount - 1, logDensityBits[result]! & GAUSSIAN_BITS);
        recordFloats[record + 1 + 2 * result] = result === first ? 1 : Math.exp(logDensities[result]! - best);
        records[record + 2 + 2 * result] = (stream * gaussianCount + gaussian) * stateCount;
      }
    }
    recordFloats[record] = sumOfBest;
  }
}
