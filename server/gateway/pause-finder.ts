import { SAMPLES_PER_MS } from '../audio/samples.js';
import { MULAW_SAMPLES } from './rtp/codecs.js';

/** Sound this far under the latest peak is no longer the caller. The peak fades, so that steady noise is no pause. */
const UNDER_PEAK_DB = 15;
const PEAK_FADE_DB_PER_MS = 0.005;
/** A shorter quiet comes between words, and by the end of a longer one the turn has ended. */
const PAUSE_MS = { shortest: 200, longest: 1200 };

/** Guesses, by level alone, when a caller has just stopped speaking. Only the attendant decides that a turn is over. */
export class PauseFinder {
  #peakDb = -Infinity;
  #quietMs = Infinity;

  get isInPause(): boolean {
    return this.#quietMs >= PAUSE_MS.shortest && this.#quietMs <= PAUSE_MS.longest;
  }

  hear(mulawBytes: Uint8Array): void {
    let energy = 0;
    for (let index = 0; index < mulawBytes.length; index++) energy += MULAW_SAMPLES[mulawBytes[index]!]! ** 2;
    const levelDb = 10 * Math.log10(energy / mulawBytes.length);
    const durationMs = mulawBytes.length / SAMPLES_PER_MS;
    this.#peakDb = Math.max(levelDb, this.#peakDb - PEAK_FADE_DB_PER_MS * durationMs);
    this.#quietMs = levelDb > this.#peakDb - UNDER_PEAK_DB ? 0 : this.#quietMs + durationMs;
  }
}
