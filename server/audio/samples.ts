/** All audio inside putthrough is mono, at this rate. */
export const SAMPLE_RATE_HZ = 8000;
export const SAMPLES_PER_MS = SAMPLE_RATE_HZ / 1000;
/** One RTP packet, and the step of voice activity detection. */
export const FRAME_MS = 20;
export const FRAME_SAMPLES = FRAME_MS * SAMPLES_PER_MS;
export const FULL_SCALE = 32768;
export const SILENCE_DB = -100;

/** RMS level relative to full scale, with any DC offset left out. */
export function levelDb(samples: Int16Array): number {
  let sum = 0;
  let sumOfSquares = 0;
  for (let index = 0; index < samples.length; index++) {
    const sample = samples[index]!;
    sum += sample;
    sumOfSquares += sample * sample;
  }
  const power = sumOfSquares / samples.length - (sum / samples.length) ** 2;
  return power > 0 ? Math.max(SILENCE_DB, 10 * Math.log10(power / FULL_SCALE ** 2)) : SILENCE_DB;
}

export function frameLevelsDb(samples: Int16Array): number[] {
  return new Framer().push(samples).map(levelDb);
}

export function joinSamples(pieces: readonly Int16Array[]): Int16Array {
  const joined = new Int16Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    joined.set(piece, offset);
    offset += piece.length;
  }
  return joined;
}

/** Cuts a stream that arrives in pieces of any size into whole frames. */
export class Framer {
  #rest: Int16Array = new Int16Array(0);

  push(samples: Int16Array): Int16Array[] {
    const pending = this.#rest.length > 0 ? joinSamples([this.#rest, samples]) : samples;
    const frames = [];
    let start = 0;
    for (; start + FRAME_SAMPLES <= pending.length; start += FRAME_SAMPLES) {
      frames.push(pending.subarray(start, start + FRAME_SAMPLES));
    }
    this.#rest = pending.subarray(start);
    return frames;
  }
}
