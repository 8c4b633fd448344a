import { FRAME_MS } from '../../audio/samples.js';

/** After a longer stall, catching up would only flood the far end's jitter buffer. */
const MAX_LAG_MS = 200;
/** Lateness is averaged over about this long, with each tick's capped, so that one short stall counts for little. */
const LATENESS_MEMORY_MS = 1000;
const MAX_COUNTED_LATENESS_MS = 40;
const TOLERATED_LATENESS_MS = 15;
/** Calls take turns within a frame's time. Sent all at once, hundreds of packets would make the last ones late. */
const GROUP_COUNT = 4;

type Listener = (nowMs: number) => void;

/** One timer that paces every call's packets, corrected for drift. It runs only while someone listens. */
export class MediaClock {
  readonly #groups = Array.from({ length: GROUP_COUNT }, () => new Set<Listener>());
  #dueGroup = 0;
  #timer: NodeJS.Timeout | undefined;
  #dueMs = 0;
  #lastTickMs = 0;
  #latenessMs = 0;

  /** Whether packets keep leaving late, as they do when this process is short of CPU. */
  get isLate(): boolean {
    return this.#latenessMs > TOLERATED_LATENESS_MS;
  }

  /** The listener is called once a frame. Returns a function that stops that. */
  subscribe(listener: Listener): () => void {
    const group = this.#groups.reduce((smallest, other) => (other.size < smallest.size ? other : smallest));
    group.add(listener);
    if (!this.#timer) {
      this.#dueGroup = this.#groups.indexOf(group);
      this.#dueMs = this.#lastTickMs = performance.now();
      this.#latenessMs = 0;
      this.#advance();
      this.#schedule();
    }
    return () => group.delete(listener);
  }

  /** To the next group that has listeners. */
  #advance(): void {
    do {
      this.#dueGroup = (this.#dueGroup + 1) % GROUP_COUNT;
      this.#dueMs += FRAME_MS / GROUP_COUNT;
    } while (this.#groups[this.#dueGroup]!.size === 0);
  }

  #schedule(): void {
    this.#timer = setTimeout(this.#tick.bind(this), Math.max(0, this.#dueMs - performance.now()));
  }

  #tick(): void {
    const nowMs = performance.now();
    const weight = Math.min(1, (nowMs - this.#lastTickMs) / LATENESS_MEMORY_MS);
    this.#lastTickMs = nowMs;
    this.#latenessMs += weight * (Math.min(nowMs - this.#dueMs, MAX_COUNTED_LATENESS_MS) - this.#latenessMs);
    if (nowMs - this.#dueMs > MAX_LAG_MS) this.#dueMs = nowMs;
    do {
      for (const listener of this.#groups[this.#dueGroup]!) listener(nowMs);
      if (this.#groups.every(({ size }) => size === 0)) {
        this.#timer = undefined;
        return;
      }
      this.#advance();
    } while (this.#dueMs <= nowMs);
    this.#schedule();
  }
}
