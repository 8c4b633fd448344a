import { FRAME_MS, FRAME_SAMPLES, frameLevelsDb, Framer, joinSamples, levelDb } from '../audio/samples.js';
import { VoiceActivity } from '../audio/voice-activity.js';

/** Shorter sounds are clicks. A clipped "yes" has about twice this much voice. */
const ONSET_FRAMES = 60 / FRAME_MS;
/** Kept around speech for weak consonants. The model was trained on at most 0.6 s of quiet. */
const LEAD_IN_MS = 500;
const TAIL_MS = 300;
/** Noise can hide whole words from the detector, which the model still hears. */
const EXTRA_IN_NOISE_MS = 500;
/** Faint sound that goes on for longer is not the end of a word. */
const MAX_FADE_MS = 300;
/** In noise it cannot be heard, and is taken to last the longer, the more of it is hidden. */
const FADE_MS_PER_DB = 14;
const EDGE_FRAMES = 80 / FRAME_MS;
const LOUD_RANGE_DB = 12;
const MUTED_GAIN = 0.03;

/** A recording as a call would keep it: without its long silences. */
export function speechOf(samples: Int16Array): Int16Array {
  const turn = new TurnAudio();
  for (const frame of new Framer().push(samples)) turn.add(frame);
  return turn.samples();
}

/** The stretch of a turn that is louder than our own echo could be, with quiet in place of the rest. */
export function withoutEcho(samples: Int16Array, echoDb: number): Int16Array {
  const levelsDb = frameLevelsDb(samples);
  // The prompt may have grown louder since the turn began.
  const barDb = Math.max(echoDb, Math.max(...levelsDb) - LOUD_RANGE_DB);
  const isLoud = levelsDb.map((db) => db > barDb);
  const start = Math.max(0, isLoud.indexOf(true) - EDGE_FRAMES) * FRAME_SAMPLES;
  const end = (isLoud.lastIndexOf(true) + 1 + EDGE_FRAMES) * FRAME_SAMPLES;
  return samples.map((sample, index) => (index >= start && index < end ? sample : sample * MUTED_GAIN));
}

/** Gathers one turn's speech from a line's frames, leaving long silences out. */
export class TurnAudio {
  readonly #voiceActivity = new VoiceActivity();
  #kept: Int16Array[] = [];
  #takenCount = 0;
  #leadIn: Int16Array[] = [];
  #voicedRun = 0;
  #framesSinceSpeech = Infinity;
  #framesSinceSound = 0;

  /** Says whether the caller is speaking. Sound no louder than `echoDb` may be our own prompt, and is not speech. */
  add(frame: Int16Array, echoDb = -Infinity): boolean {
    const frameDb = levelDb(frame);
    const kind = this.#voiceActivity.judge(frameDb);
    this.#framesSinceSound = kind !== 'noise' && frameDb > echoDb ? 0 : this.#framesSinceSound + 1;
    this.#voicedRun = kind === 'speech' && frameDb > echoDb ? this.#voicedRun + 1 : 0;
    const isSpeaking = this.#voicedRun >= ONSET_FRAMES;
    this.#framesSinceSpeech = isSpeaking ? 0 : this.#framesSinceSpeech + 1;

    const extraMs = this.isNoisy ? EXTRA_IN_NOISE_MS : 0;
    if (this.#framesSinceSpeech * FRAME_MS <= TAIL_MS + extraMs) this.#kept.push(...this.#leadIn.splice(0), frame);
    else this.#leadIn = [...this.#leadIn, frame].slice(-(LEAD_IN_MS + extraMs) / FRAME_MS);
    return isSpeaking;
  }

  /** Since the caller's last word faded away; infinite if they have not. */
  get pauseMs(): number {
    const sinceSpeechMs = this.#framesSinceSpeech * FRAME_MS;
    const heardFadeMs = sinceSpeechMs - this.#framesSinceSound * FRAME_MS;
    const hiddenFadeMs = Math.round(FADE_MS_PER_DB * this.#voiceActivity.hiddenDb);
    return sinceSpeechMs - Math.min(MAX_FADE_MS, Math.max(heardFadeMs, hiddenFadeMs));
  }

  /** Whether the noise is loud enough to hide words from the detector. */
  get isNoisy(): boolean {
    return this.#voiceActivity.hiddenDb > 0;
  }

  /** The caller is speaking, though the level does not show it. */
  noteSpeech(): void {
    this.#framesSinceSpeech = 0;
  }

  get lengthMs(): number {
    return this.#kept.length * FRAME_MS;
  }

  samples(): Int16Array {
    return joinSamples(this.#kept);
  }

  /** What has been kept since the last call. */
  takeNew(): Int16Array {
    const fresh = this.#kept.slice(this.#takenCount);
    this.#takenCount = this.#kept.length;
    return joinSamples(fresh);
  }

  /** Starts the next turn. What is known of the line's noise stays. */
  clear(): void {
    // A word may be just beginning.
    if (this.#leadIn.length === 0) this.#leadIn = this.#kept.slice(-EDGE_FRAMES);
    this.#kept = [];
    this.#takenCount = 0;
    this.#voicedRun = 0;
    this.#framesSinceSpeech = Infinity;
  }
}
