import { SAMPLE_RATE_HZ } from './samples.js';

const CUTOFF_HZ = 3700;
const HALF_WINDOW_SECONDS = 0.002;

/** Brings audio to 8 kHz through a windowed-sinc filter, so that nothing above the telephone band folds into it. */
export function resampleToTelephone(samples: Float32Array, rateHz: number): Float32Array {
  if (rateHz === SAMPLE_RATE_HZ) return samples;
  const halfWidth = Math.ceil(rateHz * HALF_WINDOW_SECONDS);
  const kernelsByPhase = new Map<number, Float32Array>();
  const output = new Float32Array(Math.floor((samples.length * SAMPLE_RATE_HZ) / rateHz));
  for (let index = 0; index < output.length; index++) {
    const phase = (index * rateHz) % SAMPLE_RATE_HZ;
    let kernel = kernelsByPhase.get(phase);
    if (!kernel) kernelsByPhase.set(phase, (kernel = lowPassKernel(phase / SAMPLE_RATE_HZ, halfWidth, rateHz)));
    const first = Math.floor((index * rateHz) / SAMPLE_RATE_HZ) - halfWidth + 1;
    const endTap = Math.min(kernel.length, samples.length - first);
    let sum = 0;
    for (let tap = Math.max(0, -first); tap < endTap; tap++) sum += kernel[tap]! * samples[first + tap]!;
    output[index] = sum;
  }
  return output;
}

function lowPassKernel(offsetSamples: number, halfWidth: number, rateHz: number): Float32Array {
  const bandwidth = (2 * CUTOFF_HZ) / rateHz;
  return Float32Array.from({ length: 2 * halfWidth }, (_, tap) => {
    const angle = Math.PI * (tap - halfWidth + 1 - offsetSamples);
    const hann = 0.5 + 0.5 * Math.cos(angle / halfWidth);
    return hann * (angle === 0 ? bandwidth : Math.sin(angle * bandwidth) / angle);
  });
}
