import { FRAME_MS, SILENCE_DB } from './samples.js';

const QUIETEST_SPEECH_DB = -56;
const MARGIN_OVER_NOISE_DB = 7;
/** Long enough to hold a gap between words, so that the minimum in it is noise. */
const NOISE_WINDOW_MS = 2000;
/** On a line that is sometimes quite silent, nothing louder than this is taken for its noise. */
const LOUDEST_NOISE_AFTER_SILENCE_DB = -35;
/** Sound this far under the loudest recent frame is breath or background. */
const SPEECH_RANGE_DB = 28;

/** The end of a word may fade further than that. */
const FADING_DB = 12;

/** Tells speech from steady noise by the level of each frame. */
export class VoiceActivity {
  readonly #recentLevelsDb: number[] = [];
  /** How much of the range of speech is lost in the noise, from its weak consonants up. */
  hiddenDb = 0;

  /** Sound that is `faint` may be the end of a word, but is not the start of one. */
  judge(levelDb: number): 'speech' | 'faint' | 'noise' {
    const recent = this.#recentLevelsDb;
    if (recent.push(levelDb) > NOISE_WINDOW_MS / FRAME_MS) recent.shift();
    let noiseDb = Infinity;
    let peakDb = SILENCE_DB;
    for (const db of recent) {
      // Digital silence stands for packets that never came, and says little about the line's noise.
      noiseDb = Math.min(noiseDb, db > SILENCE_DB ? db : LOUDEST_NOISE_AFTER_SILENCE_DB);
      peakDb = Math.max(peakDb, db);
    }
    const quietestDb = Math.max(QUIETEST_SPEECH_DB, peakDb - SPEECH_RANGE_DB);
    this.hiddenDb = Math.max(0, noiseDb + MARGIN_OVER_NOISE_DB - quietestDb);
    if (levelDb <= Math.max(noiseDb + MARGIN_OVER_NOISE_DB, quietestDb - FADING_DB)) return 'noise';
    return levelDb > quietestDb ? 'speech' : 'faint';
  }
}
