import { Framer } from '../audio/samples.js';
import type { Recognition } from './recognition.js';
import type { Recognizer, TurnInProgress } from './recognizer.js';
import { TurnAudio } from './turn-audio.js';

/** The pause that ends a turn. The turn is decoded at the shortest, and the less sure the result, the longer we wait. */
const END_PAUSE_MS = { sureName: 300, command: 600, other: 900 };
/** Background talk must not hold a turn open for ever. */
const MAX_TURN_MS = 12_000;

export type SessionEvent =
  | { type: 'speech' }
  /** `samples` are what was decoded, and `pauseMs` is how long ago the caller stopped. */
  | { type: 'heard'; recognition: Recognition; samples: Int16Array; pauseMs: number };

/**
 * Listens to one call, and finds where its turns end. After `heard` the turn stays open until `nextTurn`: if the
 * caller goes on, `speech` comes again, and then a result for all that they have said.
 */
export class DecoderSession {
  readonly #recognizer: Pick<Recognizer, 'startTurn'>;
  readonly #framer = new Framer();
  readonly #turn = new TurnAudio();
  #inProgress: TurnInProgress;
  #isAwaitingEnd = false;
  #isFull = false;
  #atLatestPause: Recognition | undefined;

  constructor(recognizer: Pick<Recognizer, 'startTurn'>) {
    this.#recognizer = recognizer;
    this.#inProgress = recognizer.startTurn();
  }

  /** Audio may come in pieces of any size. Wait for one call to finish before making the next. */
  async push(samples: Int16Array, echoDb?: number): Promise<SessionEvent[]> {
    const events: SessionEvent[] = [];
    for (const frame of this.#framer.push(samples)) {
      if (this.#isFull) break;
      // Once the caller speaks the prompt is stopped, so only the start of their speech has to be louder than its echo.
      if (this.#turn.add(frame, this.#isAwaitingEnd ? undefined : echoDb)) {
        if (!this.#isAwaitingEnd) events.push({ type: 'speech' });
        this.#isAwaitingEnd = true;
        this.#atLatestPause = undefined;
      }
      this.#inProgress.push(this.#turn.takeNew());
      const { pauseMs, lengthMs } = this.#turn;
      this.#isFull = lengthMs >= MAX_TURN_MS;
      if (!this.#isAwaitingEnd || (pauseMs < END_PAUSE_MS.sureName && !this.#isFull)) continue;

      const recognition = (this.#atLatestPause ??= await this.#inProgress.recognize());
      if (pauseMs >= endPauseMs(recognition) || this.#isFull) {
        this.#isAwaitingEnd = false;
        events.push({ type: 'heard', recognition, samples: this.#turn.samples(), pauseMs });
      }
    }
    return events;
  }

  nextTurn(): void {
    this.#turn.clear();
    this.#inProgress = this.#recognizer.startTurn();
    this.#isAwaitingEnd = false;
    this.#isFull = false;
  }
}

function endPauseMs({ decision, command }: Recognition): number {
  if (decision === 'transfer') return END_PAUSE_MS.sureName;
  return command ? END_PAUSE_MS.command : END_PAUSE_MS.other;
}
