import { mulaw } from '../../audio/g711.js';
import { FULL_SCALE, SAMPLE_RATE_HZ, SAMPLES_PER_MS } from '../../audio/samples.js';
import { MULAW_SAMPLES } from './codecs.js';

/** ITU-T Q.23: a key is the tone of its row and that of its column. */
const ROWS_HZ = [697, 770, 852, 941];
const COLUMNS_HZ = [1209, 1336, 1477, 1633];
const coefficientOf = (hz: number) => 2 * Math.cos((2 * Math.PI * hz) / SAMPLE_RATE_HZ);
const ROW_COEFFICIENTS = ROWS_HZ.map(coefficientOf);
const COLUMN_COEFFICIENTS = COLUMNS_HZ.map(coefficientOf);
const KEYPAD = '123A456B789C*0#D';

/** Two whole blocks fit in the shortest tone, 40 ms, wherever it starts (Q.24 annex A). */
const BLOCK_SAMPLES = 102;
const BLOCKS_TO_START = 2;
const BLOCKS_TO_END = 3;
const QUIETEST_POWER = (FULL_SCALE * 10 ** (-42 / 20)) ** 2;
/** Speech has its energy at more frequencies than two. A tone that is 1.5% off still has this share. */
const MIN_SHARE = 0.75;
/** How many times stronger one of the two tones may be: 8 dB, and a margin. */
const MAX_TWIST = 8;

/** Some tones together, as μ-law, and then silence. */
export function tones(frequenciesHz: number[], amplitude: number, toneMs: number, gapMs: number): Uint8Array {
  const samples = new Int16Array((toneMs + gapMs) * SAMPLES_PER_MS);
  for (let index = 0; index < toneMs * SAMPLES_PER_MS; index++) {
    const radians = (2 * Math.PI * index) / SAMPLE_RATE_HZ;
    samples[index] = amplitude * frequenciesHz.reduce((sum, hz) => sum + Math.sin(hz * radians), 0);
  }
  return mulaw.encode(samples);
}

export function keyTones(key: string): Uint8Array {
  const index = KEYPAD.indexOf(key);
  return tones([ROWS_HZ[index >> 2]!, COLUMNS_HZ[index % 4]!], 6000, 100, 60);
}

/** Finds the keys that are sent as sound. */
export class ToneReader {
  readonly #block = new Float32Array(BLOCK_SAMPLES);
  #filled = 0;
  #latest: string | undefined;
  #run = 0;
  #held: string | undefined;
  #blocksSinceHeld = 0;

  get isSounding(): boolean {
    return this.#held !== undefined;
  }

  /** The keys whose press begins in this audio. */
  read(mulawBytes: Uint8Array): string[] {
    const keys = [];
    for (let index = 0; index < mulawBytes.length; index++) {
      this.#block[this.#filled++] = MULAW_SAMPLES[mulawBytes[index]!]!;
      if (this.#filled < BLOCK_SAMPLES) continue;
      this.#filled = 0;
      const key = keyIn(this.#block);
      this.#run = key === this.#latest ? this.#run + 1 : 1;
      this.#latest = key;
      this.#blocksSinceHeld = key === this.#held ? 0 : this.#blocksSinceHeld + 1;
      if (key && key !== this.#held && this.#run >= BLOCKS_TO_START) {
        keys.push((this.#held = key));
        this.#blocksSinceHeld = 0;
      } else if (this.#blocksSinceHeld >= BLOCKS_TO_END) {
        this.#held = undefined;
      }
    }
    return keys;
  }
}

function keyIn(block: Float32Array): string | undefined {
  let power = 0;
  for (let index = 0; index < BLOCK_SAMPLES; index++) power += block[index]! * block[index]!;
  power /= BLOCK_SAMPLES;
  if (power < QUIETEST_POWER) return undefined;
  const column = strongestOf(COLUMN_COEFFICIENTS, block);
  // Most speech is ruled out here, at half the cost.
  if (column.power * (1 + MAX_TWIST) < MIN_SHARE * power) return undefined;
  const row = strongestOf(ROW_COEFFICIENTS, block);
  const isEven = row.power < MAX_TWIST * column.power && column.power < MAX_TWIST * row.power;
  return isEven && row.power + column.power > MIN_SHARE * power ? KEYPAD[4 * row.index + column.index] : undefined;
}

/** By Goertzel's algorithm. */
function strongestOf(coefficients: number[], block: Float32Array): { index: number; power: number } {
  const strongest = { index: 0, power: 0 };
  for (let tone = 0; tone < coefficients.length; tone++) {
    const coefficient = coefficients[tone]!;
    let last = 0;
    let beforeLast = 0;
    for (let index = 0; index < BLOCK_SAMPLES; index++) {
      const next = block[index]! - beforeLast + coefficient * last;
      beforeLast = last;
      last = next;
    }
    const power = (2 * (last * last + beforeLast * beforeLast - coefficient * last * beforeLast)) / BLOCK_SAMPLES ** 2;
    if (power <= strongest.power) continue;
    strongest.index = tone;
    strongest.power = power;
  }
  return strongest;
}
