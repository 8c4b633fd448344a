import { FRAME_MS } from '../../audio/samples.js';

/** After a longer stall, catching up would only flood the far end's jitter buffer. */
const MAX_LAG_MS = 200;

/** One timer that paces every call's packets, corrected for drift. It runs only while someone listens. */
export class MediaClock {
  readonly #listeners = new Set<(nowMs: number) => void>();
  #timer: NodeJS.Timeout | undefined;
  #dueMs = 0;

  /** Returns a function that stops the ticks. */
  subscribe(listener: (nowMs: number) => void): () => void {
    this.#listeners.add(listener);
    if (!this.#timer) this.#schedule();
    return () => this.#listeners.delete(listener);
  }

  #schedule(): void {
    const nowMs = performance.now();
    this.#dueMs = (nowMs - this.#dueMs > MAX_LAG_MS ? nowMs : this.#dueMs) + FRAME_MS;
    this.#timer = setTimeout(
      () => {
        const tickMs = performance.now();
        for (const listener of this.#listeners) listener(tickMs);
        if (this.#listeners.size > 0) this.#schedule();
        else this.#timer = undefined;
      },
      Math.max(0, this.#dueMs - nowMs),
    );
  }
}
