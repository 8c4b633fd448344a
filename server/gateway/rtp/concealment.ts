import { SAMPLES_PER_MS } from '../../audio/samples.js';

/** Pitch periods from 200 Hz down to 66 Hz, and the fade, follow ITU-T G.711 appendix I. */
const MIN_PERIOD_SAMPLES = 40;
const MAX_PERIOD_SAMPLES = 120;
const FULL_LEVEL_SAMPLES = 10 * SAMPLES_PER_MS;
const FADE_SAMPLES = 50 * SAMPLES_PER_MS;

/** Stands in for lost audio by repeating the last pitch period of `history`, fading to silence. */
export function conceal(history: Int16Array, sampleCount: number): Int16Array {
  const output = new Int16Array(sampleCount);
  if (history.length < 2 * MAX_PERIOD_SAMPLES) return output;
  const period = history.subarray(-findPeriod(history));
  for (let index = 0; index < sampleCount; index++) {
    const gain = Math.max(0, Math.min(1, 1 - (index - FULL_LEVEL_SAMPLES) / FADE_SAMPLES));
    output[index] = gain * period[index % period.length]!;
  }
  return output;
}

function findPeriod(history: Int16Array): number {
  let best = { period: MAX_PERIOD_SAMPLES, likeness: 0 };
  for (let period = MIN_PERIOD_SAMPLES; period <= MAX_PERIOD_SAMPLES; period++) {
    let correlation = 0;
    let energy = 1;
    for (let index = history.length - MAX_PERIOD_SAMPLES; index < history.length; index++) {
      const earlier = history[index - period]!;
      correlation += history[index]! * earlier;
      energy += earlier * earlier;
    }
    const likeness = correlation / Math.sqrt(energy);
    if (likeness > best.likeness) best = { period, likeness };
  }
  return best.period;
}
