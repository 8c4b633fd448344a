import { mulaw } from '../audio/g711.js';
import { FRAME_MS, frameLevelsDb, SAMPLES_PER_MS } from '../audio/samples.js';
import { encodePayload, type ToGateway } from '../stream/messages.js';

const CHUNK_SAMPLES = 2000 * SAMPLES_PER_MS;
/** A line returns our own voice at least this much quieter, and at most this late. */
const ECHO_LOSS_DB = 12;
const ECHO_DELAY_MS = 400;

/** Sends prompts to the gateway, and keeps track of how loud their echo could be. */
export class PromptPlayer {
  readonly #send: (message: ToGateway) => void;
  #promptNumber = 0;
  #isPlaying = false;
  #frameLevelsDb: number[] = [];
  #positionMs = 0;

  constructor(send: (message: ToGateway) => void) {
    this.#send = send;
  }

  /** Resolves once the audio is sent. If `speech` fails, the prompt is over at once and the error is passed on. */
  async play(speech: Promise<Int16Array>): Promise<void> {
    this.stop();
    const promptNumber = this.#promptNumber;
    let samples: Int16Array = new Int16Array(0);
    try {
      samples = await speech;
    } finally {
      if (promptNumber === this.#promptNumber) this.#start(samples);
    }
  }

  stop(): void {
    this.#promptNumber++;
    if (this.#isPlaying) this.#send({ event: 'clear' });
    this.#isPlaying = false;
    this.#frameLevelsDb = [];
  }

  /** Says whether this mark is the end of the current prompt. */
  reachMark(name: string): boolean {
    if (!this.#isPlaying || name !== String(this.#promptNumber)) return false;
    this.#isPlaying = false;
    return true;
  }

  /** Moves on by the length of the caller's latest audio, and returns the loudest that echo in it could be. */
  echoDbAfter(durationMs: number): number {
    const firstFrame = Math.max(0, Math.floor((this.#positionMs - ECHO_DELAY_MS) / FRAME_MS));
    this.#positionMs += durationMs;
    // What is still to be played counts too, or background noise would interrupt in each of the prompt's pauses.
    return Math.max(...this.#frameLevelsDb.slice(firstFrame)) - ECHO_LOSS_DB;
  }

  #start(samples: Int16Array): void {
    for (let start = 0; start < samples.length; start += CHUNK_SAMPLES) {
      const payload = encodePayload(mulaw.encode(samples.subarray(start, start + CHUNK_SAMPLES)));
      this.#send({ event: 'media', media: { payload } });
    }
    this.#send({ event: 'mark', mark: { name: String(this.#promptNumber) } });
    this.#isPlaying = true;
    this.#frameLevelsDb = frameLevelsDb(samples);
    this.#positionMs = 0;
  }
}
