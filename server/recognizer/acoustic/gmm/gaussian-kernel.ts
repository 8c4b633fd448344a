import type { Codebooks } from './sphinx/model-folder.js';
import { compileKernel, times } from './webassembly.js';

/** As in Sphinx, a mixture is summed over its codebook's best four Gaussians only. */
export const BEST_COUNT = 4;
/** A result is a log density whose lowest bits have been given over to the number of its Gaussian. */
export const GAUSSIAN_BITS = 0xff;

const LANES = 4;
const NEVER = -1e30;

/**
 * Finds the best Gaussians of a codebook with WebAssembly SIMD, four at a time and without a branch. Its memory holds:
 *
 *   vector | results | for each codebook, stream and four Gaussians: log scale, then (mean, 1 / sqrt(2 variance))...
 */
export class GaussianKernel {
  /** What `evaluate` reads. */
  readonly vector: Float32Array;
  /** What it writes: for each stream the best Gaussians, best first. Both arrays are the same bytes. */
  readonly logDensities: Float32Array;
  readonly logDensityBits: Int32Array;
  readonly evaluate: (codebook: number) => void;

  constructor(codebooks: Codebooks) {
    const { codebookCount, gaussianCount, streamLengths } = codebooks;
    const vectorLength = streamLengths.reduce((sum, length) => sum + length, 0);
    const resultCount = BEST_COUNT * streamLengths.length;
    const groupCount = Math.ceil(gaussianCount / LANES);
    const layout = {
      streamLengths,
      groupCount,
      resultsAt: 4 * vectorLength,
      codebooksAt: 64 * Math.ceil((vectorLength + resultCount) / 16),
      codebookBytes: 16 * groupCount * (streamLengths.length + 2 * vectorLength),
    };
    const { memory, run } = compileKernel(
      kernelText(layout),
      layout.codebooksAt + codebookCount * layout.codebookBytes,
    );
    this.vector = new Float32Array(memory, 0, vectorLength);
    this.logDensities = new Float32Array(memory, layout.resultsAt, resultCount);
    this.logDensityBits = new Int32Array(memory, layout.resultsAt, resultCount);
    this.evaluate = run;
    interleave(codebooks, new Float32Array(memory, layout.codebooksAt));
  }
}

function interleave({ codebookCount, gaussianCount, streamLengths, means, variances }: Codebooks, into: Float32Array) {
  let from = 0;
  let group = 0;
  for (let codebook = 0; codebook < codebookCount; codebook++) {
    for (const length of streamLengths) {
      for (let first = 0; first < gaussianCount; first += LANES, group += LANES * (1 + 2 * length)) {
        into.fill(NEVER, group, group + LANES);
        for (let lane = 0; lane < Math.min(LANES, gaussianCount - first); lane++) {
          let logScale = 0;
          for (let index = 0; index < length; index++, from++) {
            into[group + LANES * (1 + 2 * index) + lane] = means[from]!;
            into[group + LANES * (2 + 2 * index) + lane] = 1 / Math.sqrt(2 * variances[from]!);
            logScale -= Math.log(2 * Math.PI * variances[from]!) / 2;
          }
          into[group + lane] = logScale;
        }
      }
    }
  }
}

interface Layout {
  streamLengths: number[];
  groupCount: number;
  resultsAt: number;
  codebooksAt: number;
  codebookBytes: number;
}

/** Leaves the greater of two locals in the first, lane by lane. */
const order = (high: string, low: string) => `
  (local.set $spare (f32x4.pmin (local.get ${high}) (local.get ${low})))
  (local.set ${high} (f32x4.pmax (local.get ${high}) (local.get ${low})))
  (local.set ${low} (local.get $spare))`;

/** Each lane has its own sorted best four. A bitonic merge gives it the best four of itself and a partner lane. */
function mergeLanes(partners: number[]): string {
  const bytes = partners.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)).join(' ');
  const mirrored = (rank: number) =>
    `(i8x16.shuffle ${bytes} (local.get $best${3 - rank}) (local.get $best${3 - rank}))`;
  return `
    ${times(BEST_COUNT, (rank) => `(f32x4.pmax (local.get $best${rank}) ${mirrored(rank)})`)}
    ${times(BEST_COUNT, (rank) => `(local.set $best${3 - rank})`)}
    ${order('$best0', '$best2')} ${order('$best1', '$best3')} ${order('$best0', '$best1')} ${order('$best2', '$best3')}`;
}

function kernelText({ streamLengths, groupCount, resultsAt, codebooksAt, codebookBytes }: Layout) {
  const streamText = (stream: number) => {
    const length = streamLengths[stream]!;
    const vectorAt = 4 * streamLengths.slice(0, stream).reduce((sum, before) => sum + before, 0);
    // V8 moves every load ahead of the arithmetic and runs out of registers, unless a store stands in the way.
    const fence = `(local.tee $new) (v128.store (i32.const ${resultsAt + 4 * BEST_COUNT * stream}) (local.get $new))`;
    const subtractSquare = (index: number) => `
      (local.tee $spare (f32x4.mul
        (f32x4.sub (v128.load32_splat (i32.const ${vectorAt + 4 * index})) (v128.load offset=${16 * (1 + 2 * index)} (local.get $at)))
        (v128.load offset=${16 * (2 + 2 * index)} (local.get $at))))
      (f32x4.mul (local.get $spare))
      f32x4.sub
      ${index % 3 === 2 ? fence : ''}`;
    return `
      ${times(BEST_COUNT, (rank) => `(local.set $best${rank} (f32x4.splat (f32.const -inf)))`)}
      (local.set $numbers (v128.const i32x4 0 1 2 3))
      (local.set $end (i32.add (local.get $at) (i32.const ${16 * groupCount * (1 + 2 * length)})))
      (loop $groups
        (v128.load (local.get $at))
        ${times(length, subtractSquare)}
        (v128.and (i32x4.splat (i32.const ${~GAUSSIAN_BITS})))
        (local.set $new (v128.or (local.get $numbers)))
        ${times(BEST_COUNT, (rank) => order(`$best${rank}`, '$new'))}
        (local.set $numbers (i32x4.add (local.get $numbers) (i32x4.splat (i32.const ${LANES}))))
        (local.set $at (i32.add (local.get $at) (i32.const ${16 * (1 + 2 * length)})))
        (br_if $groups (i32.lt_u (local.get $at) (local.get $end))))
      ${mergeLanes([1, 0, 3, 2])}
      ${mergeLanes([2, 3, 0, 1])}
      ${times(BEST_COUNT, (rank) => {
        const resultAt = resultsAt + 4 * (BEST_COUNT * stream + rank);
        return `(f32.store (i32.const ${resultAt}) (f32x4.extract_lane 0 (local.get $best${rank})))`;
      })}`;
  };
  return `(param $codebook i32)
      (local $at i32) (local $end i32) (local $numbers v128) (local $new v128) (local $spare v128)
      ${times(BEST_COUNT, (rank) => `(local $best${rank} v128)`)}
      (local.set $at (i32.add (i32.const ${codebooksAt}) (i32.mul (local.get $codebook) (i32.const ${codebookBytes}))))
      ${times(streamLengths.length, streamText)}`;
}
