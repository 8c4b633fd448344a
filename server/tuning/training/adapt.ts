import { Matrix, solve } from 'ml-matrix';
import { groupBy } from '../../group-by.js';
import { quantizeWeight, WEIGHT_STEP } from '../../recognizer/acoustic/gmm/sphinx/mixture-weights.js';
import type { SphinxModel } from '../../recognizer/acoustic/gmm/sphinx/model-folder.js';
import type { AlignedFrame } from './aligner.js';
import { sharesIn } from './mixture-em.js';

/** What the model as it was counts for, in frames: against a stream's transform, a mean, and a state's weights. */
const TRANSFORM_PRIOR_FRAMES = 100;
const MEAN_PRIOR_FRAMES = 20;
const WEIGHT_PRIOR_FRAMES = 100;

/** A Gaussian of the model, with the frames that fell to it. `mean` is a view into the new model. */
interface Tally {
  mean: Float32Array;
  variance: Float32Array;
  count: number;
  sums: Float64Array;
}

/**
 * Moves a model towards some speech. One linear transform of all the means (MLLR; Leggetter and Woodland, 1995) takes
 * up what the line does. Then each mean and weight moves as far as its own frames justify (MAP; Gauvain and Lee, 1994).
 */
export function adaptModel(model: SphinxModel, frames: AlignedFrame[]): SphinxModel {
  const { codebookCount, gaussianCount, streamLengths, variances } = model.codebooks;
  const { stateCount } = model.definition;
  const [means, weights] = [model.codebooks.means.slice(), Uint8Array.from(model.weights)];
  const vectorLength = means.length / (codebookCount * gaussianCount);
  const framesByState = groupBy(
    frames.filter(({ state }) => state < stateCount),
    ({ state }) => state,
  );

  let offset = 0;
  for (const [stream, length] of streamLengths.entries()) {
    const codebooks = Array.from({ length: codebookCount }, (_, codebook) =>
      Array.from({ length: gaussianCount }, (_, gaussian): Tally => {
        const at = (codebook * vectorLength + offset) * gaussianCount + gaussian * length;
        const [mean, variance] = [means.subarray(at, at + length), variances.subarray(at, at + length)];
        return { mean, variance, count: 0, sums: new Float64Array(length) };
      }),
    );
    for (const [state, own] of framesByState) {
      const tallies = codebooks[model.codebookOfState[state]!]!;
      const places = tallies.map((_, gaussian) => (stream * gaussianCount + gaussian) * stateCount + state);
      const before = places.map((place) => Math.exp(-weights[place]! * WEIGHT_STEP));
      const counts = tally(
        own.map(({ vector }) => vector.subarray(offset, offset + length)),
        tallies,
        before,
      );
      for (const [gaussian, place] of places.entries()) {
        const frameCount = WEIGHT_PRIOR_FRAMES * before[gaussian]! + counts[gaussian]!;
        weights[place] = quantizeWeight(frameCount / (WEIGHT_PRIOR_FRAMES + own.length));
      }
    }
    transformMeans(codebooks.flat(), length);
    for (const { mean, count, sums } of codebooks.flat()) {
      mean.set(mean.map((value, index) => (MEAN_PRIOR_FRAMES * value + sums[index]!) / (MEAN_PRIOR_FRAMES + count)));
    }
    offset += length;
  }
  return { ...model, weights, codebooks: { ...model.codebooks, means } };
}

/** Shares one state's frames among its Gaussians, and returns how many each got. */
function tally(vectors: Float32Array[], tallies: Tally[], weights: number[]): Float64Array {
  const sharesOf = sharesIn(
    tallies.map(({ mean, variance }, gaussian) => ({ mean, variance, weight: weights[gaussian]! })),
  );
  const counts = new Float64Array(tallies.length);
  for (const vector of vectors) {
    for (const [gaussian, share] of sharesOf(vector).entries()) {
      if (share < 1e-4) continue;
      const own = tallies[gaussian]!;
      counts[gaussian]! += share;
      own.count += share;
      for (let index = 0; index < vector.length; index++) own.sums[index]! += share * vector[index]!;
    }
  }
  return counts;
}

/** With diagonal variances, each row of the transform is a weighted regression of the frames on the means. */
function transformMeans(tallies: Tally[], length: number): void {
  const inputs = new Matrix(tallies.map(({ mean }) => [1, ...mean]));
  // The prior is so many frames, spread over all the Gaussians, that lie exactly on their means.
  const priorCount = TRANSFORM_PRIOR_FRAMES / tallies.length;
  for (let index = 0; index < length; index++) {
    // Gaussians that got no frames in training were left with tiny variances, and must not outweigh the rest.
    const typicalVariance = tallies.reduce((sum, { variance }) => sum + variance[index]!, 0) / tallies.length;
    const weights = tallies.map(({ count, variance }) => count / variance[index]! + priorCount / typicalVariance);
    const targets = tallies.map(
      ({ sums, mean, variance }) => sums[index]! / variance[index]! + (priorCount * mean[index]!) / typicalVariance,
    );
    const transposed = inputs.transpose();
    const row = solve(
      transposed.mmul(inputs.clone().mulColumnVector(weights)),
      transposed.mmul(Matrix.columnVector(targets)),
      true,
    );
    for (const [gaussian, value] of inputs.mmul(row).to1DArray().entries()) tallies[gaussian]!.mean[index] = value;
  }
}
