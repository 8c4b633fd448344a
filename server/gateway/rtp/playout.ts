import { MULAW_SILENCE } from '../../audio/g711.js';
import { FRAME_SAMPLES, SAMPLES_PER_MS } from '../../audio/samples.js';

/** Shared by all calls, so never written to. */
export const SILENT_FRAME = new Uint8Array(FRAME_SAMPLES).fill(MULAW_SILENCE);

/** μ-law audio waiting to be sent, and marks that say when it has been. */
export class Playout {
  #queue: (Uint8Array | (() => void))[] = [];
  #queuedSamples = 0;

  get queuedMs(): number {
    return this.#queuedSamples / SAMPLES_PER_MS;
  }

  play(audio: Uint8Array): void {
    this.#queue.push(audio);
    this.#queuedSamples += audio.length;
  }

  mark(onReached: () => void): void {
    this.#queue.push(onReached);
  }

  /** Drops the audio. Its marks count as reached, as they do at Twilio. */
  clear(): void {
    const dropped = this.#queue;
    this.#queue = [];
    this.#queuedSamples = 0;
    for (const item of dropped) if (typeof item === 'function') item();
  }

  nextFrame(): Uint8Array {
    // The usual case needs no copy.
    const first = this.#queue[0];
    if (typeof first === 'object' && first.length >= FRAME_SAMPLES) {
      if (first.length === FRAME_SAMPLES) this.#queue.shift();
      else this.#queue[0] = first.subarray(FRAME_SAMPLES);
      this.#queuedSamples -= FRAME_SAMPLES;
      return first.subarray(0, FRAME_SAMPLES);
    }
    // Less than a frame with no mark after it is the start of more; padding it now would click.
    if (this.#queuedSamples < FRAME_SAMPLES && !this.#queue.some((item) => typeof item === 'function'))
      return SILENT_FRAME;
    const frame = SILENT_FRAME.slice();
    for (let filled = 0, item; filled < FRAME_SAMPLES && (item = this.#queue.shift());) {
      if (typeof item === 'function') {
        item();
        continue;
      }
      const part = item.subarray(0, FRAME_SAMPLES - filled);
      frame.set(part, filled);
      filled += part.length;
      this.#queuedSamples -= part.length;
      if (part.length < item.length) this.#queue.unshift(item.subarray(part.length));
    }
    return frame;
  }
}
