import { FRAME_MS } from '../../audio/samples.js';

/** After a longer stall, catching up would only flood the far end's jitter buffer. */
const MAX_LAG_MS = 200;
/** Lateness is averaged over about this long, with each tick's capped, so that one short stall counts for little. */
const LATENESS_MEMORY_MS = 1000;
const MAX_COUNTED_LATENESS_MS = 40;
const TOLERATED_LATENESS_MS = 15;

/** One timer that paces every call's packets, corrected for drift. It runs only while someone listens. */
export class MediaClock {
  readonly #listeners = new Set<(nowMs: number) => void>();
  #timer: NodeJS.Timeout | undefined;
  #dueMs = 0;
  #lastTickMs = 0;
  #latenessMs = 0;

  /** Whether packets keep leaving late, as they do when this process is short of CPU. */
  get isLate(): boolean {
    return this.#latenessMs > TOLERATED_LATENESS_MS;
  }

  /** Returns a function that stops the ticks. */
  subscribe(listener: (nowMs: number) => void): () => void {
    this.#listeners.add(listener);
    if (!this.#timer) {
      this.#lastTickMs = performance.now();
      this.#latenessMs = 0;
      this.#schedule();
    }
    return () => this.#listeners.delete(listener);
  }

  #schedule(): void {
    const nowMs = performance.now();
    this.#dueMs = (nowMs - this.#dueMs > MAX_LAG_MS ? nowMs : this.#dueMs) + FRAME_MS;
    this.#timer = setTimeout(
      () => {
        const tickMs = performance.now();
        const weight = Math.min(1, (tickMs - this.#lastTickMs) / LATENESS_MEMORY_MS);
        this.#lastTickMs = tickMs;
        this.#latenessMs += weight * (Math.min(tickMs - this.#dueMs, MAX_COUNTED_LATENESS_MS) - this.#latenessMs);
        for (const listener of this.#listeners) listener(tickMs);
        if (this.#listeners.size > 0) this.#schedule();
        else this.#timer = undefined;
      },
      Math.max(0, this.#dueMs - nowMs),
    );
  }
}
