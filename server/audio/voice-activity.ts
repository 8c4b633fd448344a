import { FRAME_MS } from './samples.js';

const QUIETEST_SPEECH_DB = -56;
const MARGIN_OVER_NOISE_DB = 7;
/** Long enough to hold a gap between words, so that the minimum in it is noise. */
const NOISE_WINDOW_MS = 2000;
/** Sound this far under the loudest recent frame is breath or background. */
const SPEECH_RANGE_DB = 28;

/** Tells speech from steady noise by the level of each frame. */
export class VoiceActivity {
  readonly #recentLevelsDb: number[] = [];

  isSpeech(levelDb: number): boolean {
    const recent = this.#recentLevelsDb;
    if (recent.push(levelDb) > NOISE_WINDOW_MS / FRAME_MS) recent.shift();
    const overNoiseDb = Math.min(...recent) + MARGIN_OVER_NOISE_DB;
    return levelDb > Math.max(QUIETEST_SPEECH_DB, overNoiseDb, Math.max(...recent) - SPEECH_RANGE_DB);
  }
}
