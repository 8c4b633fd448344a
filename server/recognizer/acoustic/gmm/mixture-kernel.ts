import { BEST_COUNT } from './gaussian-kernel.js';
import { WEIGHT_STEP } from './sphinx/mixture-weights.js';
import type { SphinxModel } from './sphinx/model-folder.js';
import { compileKernel, times } from './webassembly.js';

/** log2(1 + x) for x from 0 to 1, to within 0.0002: the factors of x to the fourth, third, second and first. */
const LOG_POLYNOMIAL = [-0.0800106, 0.3154668, -0.6729339, 1.4373021];

/**
 * Weighs the best Gaussians of each codebook for a list of states. It reads one record for each codebook:
 *
 *   sum of each stream's best log density | for each best Gaussian: density as a share of its best, row of its weights
 */
export class MixtureKernel {
  /** The length of a record in 32-bit words. */
  readonly recordLength: number;
  /** The records of one frame. Both arrays are the same bytes. */
  readonly records: Int32Array;
  readonly recordFloats: Float32Array;
  /** Pairs of a state and where its record starts. `score` writes the state's log likelihood over the second. */
  readonly jobs: Int32Array;
  readonly jobFloats: Float32Array;
  readonly score: (jobCount: number) => void;

  constructor({ weights, codebooks, definition }: SphinxModel) {
    const streamCount = codebooks.streamLengths.length;
    this.recordLength = 1 + 2 * BEST_COUNT * streamCount;
    const recordsAt = 4 * 256;
    const jobsAt = recordsAt + 4 * this.recordLength * codebooks.codebookCount;
    const weightsAt = jobsAt + 8 * definition.stateCount;
    const { memory, run } = compileKernel(
      kernelText(streamCount, { recordsAt, jobsAt, weightsAt }),
      weightsAt + weights.length,
    );
    new Float32Array(memory).set(Array.from({ length: 256 }, (_, byte) => Math.exp(-byte * WEIGHT_STEP)));
    new Uint8Array(memory, weightsAt).set(weights);
    this.records = new Int32Array(memory, recordsAt, (jobsAt - recordsAt) / 4);
    this.recordFloats = new Float32Array(memory, recordsAt, this.records.length);
    this.jobs = new Int32Array(memory, jobsAt, 2 * definition.stateCount);
    this.jobFloats = new Float32Array(memory, jobsAt, this.jobs.length);
    this.score = run;
  }
}

function kernelText(
  streamCount: number,
  { recordsAt, jobsAt, weightsAt }: Record<`${'records' | 'jobs' | 'weights'}At`, number>,
) {
  const weighted = (best: number) => `
    (i32.add (local.get $state) (i32.load offset=${recordsAt + 8 + 8 * best} (local.get $record)))
    (f32.load (i32.shl (i32.load8_u offset=${weightsAt}) (i32.const 2)))
    (f32.mul (f32.load offset=${recordsAt + 4 + 8 * best} (local.get $record)))`;
  const multiplyByMixture = (stream: number) => `
    ${times(BEST_COUNT, (rank) => `${weighted(BEST_COUNT * stream + rank)} ${rank > 0 ? 'f32.add' : ''}`)}
    f32.mul`;
  return `(param $count i32) (local $job i32) (local $state i32) (local $record i32) (local $bits i32) (local $fraction f32)
    (local.set $job (i32.shl (local.get $count) (i32.const 3)))
    (loop $jobs
      (if (i32.eqz (local.get $job)) (then return))
      (local.set $job (i32.sub (local.get $job) (i32.const 8)))
      (local.set $state (i32.load offset=${jobsAt} (local.get $job)))
      (local.set $record (i32.shl (i32.load offset=${jobsAt + 4} (local.get $job)) (i32.const 2)))
      ;; Starting from 2 ** 64 keeps a product of small weights clear of underflow.
      (f32.const 0x1p64)
      ${times(streamCount, multiplyByMixture)}
      (local.set $bits (i32.reinterpret_f32))
      (local.set $fraction (f32.mul (f32.convert_i32_s (i32.and (local.get $bits) (i32.const 0x7fffff))) (f32.const 0x1p-23)))
      (local.get $job)
      (f32.const 0)
      ${LOG_POLYNOMIAL.map((factor) => `(f32.add (f32.const ${factor})) (f32.mul (local.get $fraction))`).join('\n')}
      (f32.add (f32.convert_i32_s (i32.sub (i32.shr_u (local.get $bits) (i32.const 23)) (i32.const ${127 + 64}))))
      (f32.mul (f32.const ${Math.LN2}))
      (f32.add (f32.load offset=${recordsAt} (local.get $record)))
      (f32.store offset=${jobsAt + 4})
      (br $jobs))`;
}
