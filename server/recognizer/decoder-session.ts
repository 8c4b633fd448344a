import { Foreground } from '../audio/foreground.js';
import { FRAME_MS, Framer, levelDb } from '../audio/samples.js';
import { isVoiced } from '../audio/voicing.js';
import type { ModelOutput } from './acoustic/model.js';
import { endPauseMs, FIRST_PAUSE_MS, holdsWords } from './end-of-turn.js';
import type { Recognition } from './recognition.js';
import type { Hearing, Recognizer, TurnInProgress } from './recognizer.js';
import { TurnAudio, withoutEcho } from './turn-audio.js';

/** A sound is speech once it has had this much voice in it. A cough has less; but with no prompt to stop, a little will do. */
const VOICE_FOR_SPEECH_MS = { overPrompt: 100, inQuiet: 40 };
/** A caller who goes on within this time had not finished, whatever has been replied meanwhile. */
const CONTINUATION_MS = 1500;
/** What seems a noise may be the one loud syllable of a name. */
const AFTER_NOISE_MS = 460;
const REACTION_MS = 600;
/** While someone speaks, the model hears a phone at least this often. */
const BETWEEN_PHONES_MS = 400;
/** Talk in the background ends a turn as a pause does, only later. Nothing holds one open past the limit. */
const BACKGROUND_MS = { afterWords: 800, other: 1400 };
const MAX_TURN_MS = 12_000;
/** After a turn that was cut short, whoever is talking has to stop for this long before they can interrupt. */
const BREAK_MS = 600;

interface Decoded {
  recognition: Recognition;
  /** What was decoded, and what the model made of it, for a second hearing. */
  samples: Int16Array;
  output: ModelOutput | undefined;
  /** The caller went on after the last result, and this one is for all that they have said. */
  isContinued: boolean;
}

export type SessionEvent =
  /** A `sound` has begun. It turns out to be `speech`, which ends in `heard`, or else `noise`. */
  | { type: 'sound' | 'speech' | 'noise' }
  /** `pauseMs` is how long ago the caller stopped. */
  | ({ type: 'heard'; pauseMs: number } & Decoded);

/** Listens to one call, and finds where its turns begin and end. */
export class DecoderSession {
  readonly #recognizer: Pick<Recognizer, 'startTurn'>;
  readonly #framer = new Framer();
  readonly #turn = new TurnAudio();
  readonly #foreground = new Foreground();
  #inProgress: TurnInProgress;
  #phase: 'waiting' | 'sound' | 'speech' | 'overrun' = 'waiting';
  #previousFrame: Int16Array = new Int16Array(0);
  #voiceMs = 0;
  #echoAtStartDb = -Infinity;
  /** The last result, while the caller may still add to it. */
  #earlier: Decoded | undefined;
  #sinceEarlierMs = 0;
  /** From the end of the earlier speech to the start of the present sound. */
  #gapMs = 0;
  #atLatestPause: Decoded | 'noise' | undefined;

  constructor(recognizer: Pick<Recognizer, 'startTurn'>) {
    this.#recognizer = recognizer;
    this.#inProgress = recognizer.startTurn();
  }

  /** Audio may come in pieces of any size. Wait for one call to finish before making the next. */
  async push(samples: Int16Array, echoDb = -Infinity, expectsYesOrNo = false): Promise<SessionEvent[]> {
    const events: SessionEvent[] = [];
    for (const frame of this.#framer.push(samples)) {
      events.push(...this.#follow(frame, echoDb));
      if (this.#phase === 'sound' || this.#phase === 'speech') events.push(...(await this.#endIfOver(expectsYesOrNo)));
    }
    return events;
  }

  /** Forgets what has been said. */
  nextTurn(): void {
    this.#turn.clear();
    this.#inProgress = this.#recognizer.startTurn();
    this.#phase = 'waiting';
    this.#earlier = undefined;
  }

  /** The reply has been heard out, so what comes next answers it. Speech that is under way is left alone. */
  closeTurn(): void {
    if (this.#phase === 'overrun' || (this.#phase === 'waiting' && this.#earlier)) this.nextTurn();
  }

  #follow(frame: Int16Array, echoDb: number): SessionEvent[] {
    const previous = this.#previousFrame;
    this.#previousFrame = frame;
    // Once the caller speaks the prompt is stopped, so only the start of their speech has to be louder than its echo.
    const isOverPrompt = echoDb > -Infinity && this.#phase !== 'speech';
    const barDb = Math.max(this.#foreground.barDb(isOverPrompt), isOverPrompt ? echoDb : -Infinity);
    const isSounding = this.#turn.add(frame, barDb);
    this.#foreground.add(levelDb(frame), this.#phase === 'speech');
    this.#sinceEarlierMs += FRAME_MS;
    const isOver = this.#phase === 'overrun' ? this.#turn.pauseMs >= BREAK_MS : this.#sinceEarlierMs >= CONTINUATION_MS;
    if (isOver && !isSounding) this.closeTurn();
    if (this.#phase === 'overrun') return [];
    this.#inProgress.push(this.#turn.takeNew());
    if (!isSounding) return [];

    this.#atLatestPause = undefined;
    const events: SessionEvent[] = [];
    if (this.#phase === 'waiting') {
      this.#voiceMs = 0;
      this.#echoAtStartDb = echoDb;
      this.#gapMs = this.#sinceEarlierMs;
      this.#foreground.startSound();
      events.push({ type: (this.#phase = 'sound') });
    }
    if (this.#phase !== 'sound' || !isVoiced(previous, frame)) return events;
    this.#voiceMs += FRAME_MS;
    if (this.#foreground.standsOut && this.#voiceMs >= VOICE_FOR_SPEECH_MS[isOverPrompt ? 'overPrompt' : 'inQuiet'])
      events.push({ type: (this.#phase = 'speech') });
    return events;
  }

  async #endIfOver(expectsYesOrNo: boolean): Promise<SessionEvent[]> {
    const { pauseMs, lengthMs } = this.#turn;
    const { quietMs } = this.#foreground;
    const isFull = lengthMs >= MAX_TURN_MS;
    const isDrowned = quietMs === BACKGROUND_MS.afterWords || quietMs === BACKGROUND_MS.other;
    if (pauseMs < FIRST_PAUSE_MS && !isFull && !isDrowned) return [];
    const decoded = (this.#atLatestPause ??= await this.#decode(expectsYesOrNo));
    if (!decoded) {
      this.#turn.noteSpeech();
      this.#foreground.noteSpeech();
      return [];
    }
    const isNoise = decoded === 'noise';
    const hasPaused = pauseMs >= (isNoise ? AFTER_NOISE_MS : endPauseMs(decoded.recognition, expectsYesOrNo));
    const hasFaded = isDrowned && (isNoise || quietMs === BACKGROUND_MS.other || holdsWords(decoded.recognition));
    if (!hasPaused && !hasFaded && !isFull) return [];
    if (hasFaded && !isNoise) this.#foreground.learnBackground();

    const wasSpeech = this.#phase === 'speech';
    this.#phase = isFull ? 'overrun' : 'waiting';
    if (isNoise) {
      if (!this.#earlier || this.#sinceEarlierMs >= CONTINUATION_MS) this.nextTurn();
      return [{ type: 'noise' }];
    }
    if (holdsWords(decoded.recognition)) this.#foreground.learnCaller();
    const isWhole = decoded.isContinued || !this.#earlier;
    this.#earlier = decoded;
    this.#sinceEarlierMs = Math.max(pauseMs, hasFaded ? quietMs : 0);
    if (!isWhole) this.nextTurn();
    return [...(wasSpeech ? [] : [{ type: 'speech' } as const]), { type: 'heard', ...decoded, pauseMs }];
  }

  /** Gives nothing if the caller turns out not to have paused. */
  async #decode(expectsYesOrNo: boolean): Promise<Decoded | 'noise' | undefined> {
    if (this.#phase === 'sound' && !this.#foreground.standsOut) return 'noise';
    const samples = this.#turn.samples();
    const earlier = this.#earlier;
    const latest = earlier ? samples.slice(earlier.samples.length) : samples;
    const hearing = await (earlier ? this.#hearAlone(latest) : this.#inProgress.settle());
    if (this.#goesOnUnderNoise(hearing)) return undefined;
    const plain = hearing.recognize();
    const mayHoldEcho = this.#echoAtStartDb > -Infinity && !plain.command && (expectsYesOrNo || !holdsWords(plain));
    const recognition = mayHoldEcho ? await this.#recognizeWithoutEcho(latest, plain) : plain;
    if (this.#phase === 'sound' && !holdsWords(recognition)) return 'noise';
    const alone = { recognition, samples: latest, output: hearing.output, isContinued: false };
    if (!earlier) return alone;

    // "No" or "operator" takes a name back. Right on its heels, it may be the start of some other word.
    const objects = recognition.command !== null && recognition.command !== 'yes' && !earlier.recognition.command;
    if (objects && this.#gapMs >= REACTION_MS) return alone;
    const whole = await this.#inProgress.settle();
    const ofWhole = whole.recognize();
    const decision = objects && ofWhole.decision === 'transfer' ? 'confirm' : ofWhole.decision;
    return { recognition: { ...ofWhole, decision }, samples, output: whole.output, isContinued: true };
  }

  /** In noise, soft words look like a pause by their level, but the model still hears them. */
  #goesOnUnderNoise({ sinceWordsMs }: Hearing): boolean {
    const { isNoisy, lengthMs } = this.#turn;
    if (this.#phase !== 'speech' || !isNoisy || lengthMs >= MAX_TURN_MS) return false;
    return sinceWordsMs < BETWEEN_PHONES_MS && !this.#foreground.isUnderCaller;
  }

  /** Echo can garble an answer, or bring back the very name that is being asked about. */
  async #recognizeWithoutEcho(samples: Int16Array, plain: Recognition): Promise<Recognition> {
    const muted = (await this.#hearAlone(withoutEcho(samples, this.#echoAtStartDb))).recognize();
    const isNameLost = muted.candidates[0]?.entry !== plain.candidates[0]?.entry || muted.decision === 'reject';
    return (holdsWords(plain) ? isNameLost : holdsWords(muted)) ? muted : plain;
  }

  #hearAlone(samples: Int16Array): Promise<Hearing> {
    const turn = this.#recognizer.startTurn();
    turn.push(samples);
    return turn.settle();
  }
}
