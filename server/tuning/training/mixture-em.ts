const PASSES_AFTER_SPLIT = 8;
const SPLIT_DEVIATIONS = 0.5;
/** As shares of the variance of all the data, and as frames: what keeps a Gaussian from collapsing onto a few. */
const MIN_VARIANCE_SHARE = 0.02;
const MIN_FRAMES = 2;
const MIN_VARIANCE = 1e-3;

export interface Gaussian {
  weight: number;
  mean: Float32Array | Float64Array;
  variance: Float32Array | Float64Array;
}

/** Fits diagonal Gaussians by expectation-maximization, growing from one by splitting the heaviest. */
export function fitMixture(vectors: readonly Float32Array[], gaussianCount: number): Gaussian[] {
  const length = vectors[0]!.length;
  const unit = { weight: 1, mean: new Float64Array(length), variance: new Float64Array(length).fill(1) };
  let mixture = reestimate([unit], vectors, new Float64Array(length).fill(MIN_VARIANCE));
  const floors = Float64Array.from(mixture[0]!.variance, (variance) =>
    Math.max(MIN_VARIANCE, MIN_VARIANCE_SHARE * variance),
  );
  while (mixture.length < gaussianCount) {
    const splitCount = Math.min(Math.ceil(mixture.length / 2), gaussianCount - mixture.length);
    mixture = mixture
      .toSorted((a, b) => b.weight - a.weight)
      .flatMap((gaussian, rank) => (rank < splitCount ? [shifted(gaussian, 1), shifted(gaussian, -1)] : [gaussian]));
    for (let pass = 0; pass < PASSES_AFTER_SPLIT; pass++) mixture = reestimate(mixture, vectors, floors);
  }
  return mixture;
}

/** Turns the logarithms of some weights into their shares of the total, in place. */
function toShares(logWeights: Float64Array): Float64Array {
  let [best, total] = [-Infinity, 0];
  for (const logWeight of logWeights) best = Math.max(best, logWeight);
  for (let index = 0; index < logWeights.length; index++)
    total += logWeights[index] = Math.exp(logWeights[index]! - best);
  for (let index = 0; index < logWeights.length; index++) logWeights[index]! /= total;
  return logWeights;
}

/** Gives the share of a vector that each Gaussian accounts for, always in the same array. */
export function sharesIn(mixture: readonly Gaussian[]): (vector: Float32Array) => Float64Array {
  const logScales = mixture.map(({ weight, variance }) =>
    [...variance].reduce((sum, value) => sum - Math.log(value) / 2, Math.log(weight)),
  );
  const precisions = mixture.map(({ variance }) => variance.map((value) => 0.5 / value));
  const shares = new Float64Array(mixture.length);
  return (vector) => {
    for (let gaussian = 0; gaussian < shares.length; gaussian++) {
      const [{ mean }, precision] = [mixture[gaussian]!, precisions[gaussian]!];
      let logDensity = logScales[gaussian]!;
      for (let index = 0; index < mean.length; index++)
        logDensity -= (vector[index]! - mean[index]!) ** 2 * precision[index]!;
      shares[gaussian] = logDensity;
    }
    return toShares(shares);
  };
}

function shifted({ weight, mean, variance }: Gaussian, sign: number): Gaussian {
  const moved = mean.map((value, index) => value + sign * SPLIT_DEVIATIONS * Math.sqrt(variance[index]!));
  return { weight: weight / 2, mean: moved, variance };
}

function reestimate(mixture: Gaussian[], vectors: readonly Float32Array[], floors: Float64Array): Gaussian[] {
  const sharesOf = sharesIn(mixture);
  const totals = mixture.map(() => ({ count: 0, sums: floors.map(() => 0), squares: floors.map(() => 0) }));
  for (const vector of vectors) {
    const shares = sharesOf(vector);
    for (let gaussian = 0; gaussian < shares.length; gaussian++) {
      const [share, total] = [shares[gaussian]!, totals[gaussian]!];
      if (share < 1e-4) continue;
      total.count += share;
      for (let index = 0; index < vector.length; index++) {
        total.sums[index]! += share * vector[index]!;
        total.squares[index]! += share * vector[index]! ** 2;
      }
    }
  }
  return totals.map(({ count, sums, squares }, gaussian) => {
    const weight = Math.max(count, MIN_FRAMES) / vectors.length;
    if (count < MIN_FRAMES) return { ...mixture[gaussian]!, weight };
    const mean = sums.map((sum) => sum / count);
    const variance = squares.map((square, index) => Math.max(floors[index]!, square / count - mean[index]! ** 2));
    return { weight, mean, variance };
  });
}
