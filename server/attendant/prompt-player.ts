import { mulaw } from '../audio/g711.js';
import { SAMPLES_PER_MS } from '../audio/samples.js';
import { encodePayload, type ToGateway } from '../stream/messages.js';
import type { Piece } from '../voice/prompt-library.js';
import type { EchoGuard } from './echo-guard.js';

const CHUNK_SAMPLES = 2000 * SAMPLES_PER_MS;

/** A fixed prompt is the same array on every call, so it is encoded once. */
const encoded = new WeakMap<Int16Array, string[]>();

function payloadsOf(samples: Int16Array): string[] {
  const payloads =
    encoded.get(samples) ??
    Array.from({ length: Math.ceil(samples.length / CHUNK_SAMPLES) }, (_, index) =>
      encodePayload(mulaw.encode(samples.subarray(index * CHUNK_SAMPLES, (index + 1) * CHUNK_SAMPLES))),
    );
  encoded.set(samples, payloads);
  return payloads;
}

/** Sends prompts to the gateway, each piece as soon as it and those before it are made. */
export class PromptPlayer {
  readonly #send: (message: ToGateway) => void;
  readonly #echo: EchoGuard;
  #promptNumber = 0;
  #isPlaying = false;

  constructor(send: (message: ToGateway) => void, echo: EchoGuard) {
    this.#send = send;
    this.#echo = echo;
  }

  /** `onStart` is called as the first sound leaves. If a piece fails, the prompt ends there and the error is passed on. */
  async play(pieces: Piece[], onStart: () => void): Promise<void> {
    this.stop();
    const promptNumber = this.#promptNumber;
    const sounds = pieces.map((piece) => piece.speak());
    // Those after a failure or a stop are never waited for.
    void Promise.allSettled(sounds);
    try {
      for (const sound of sounds) {
        const samples = await sound;
        if (promptNumber !== this.#promptNumber) return;
        if (!this.#isPlaying && samples.length > 0) onStart();
        this.#sendAudio(samples);
      }
    } finally {
      if (promptNumber === this.#promptNumber) {
        this.#isPlaying = true;
        this.#send({ event: 'mark', mark: { name: String(promptNumber) } });
      }
    }
  }

  stop(): void {
    this.#promptNumber++;
    if (this.#isPlaying) this.#send({ event: 'clear' });
    this.#isPlaying = false;
    this.#echo.stop();
  }

  /** Says whether this mark is the end of the current prompt. */
  reachMark(name: string): boolean {
    if (!this.#isPlaying || name !== String(this.#promptNumber)) return false;
    this.#isPlaying = false;
    this.#echo.stop();
    return true;
  }

  #sendAudio(samples: Int16Array): void {
    for (const payload of payloadsOf(samples)) {
      this.#send({ event: 'media', media: { payload } });
      this.#isPlaying = true;
    }
    this.#echo.play(samples);
  }
}
