/** Measures a queue from outside, by the promises of its work. */
export class WorkMeter {
  readonly #pending = new Set<{ sinceMs: number }>();
  #busyMs = 0;
  #countedMs = 0;

  /** The age of the oldest work. */
  get backlogMs(): number {
    const [oldest] = this.#pending;
    return oldest ? performance.now() - oldest.sinceMs : 0;
  }

  /** All the time so far in which there was work. */
  get busyMs(): number {
    this.#count();
    return this.#busyMs;
  }

  track(work: Promise<unknown>): void {
    this.#count();
    const entry = { sinceMs: this.#countedMs };
    this.#pending.add(entry);
    void Promise.allSettled([work]).then(() => {
      this.#count();
      this.#pending.delete(entry);
    });
  }

  #count(): void {
    const nowMs = performance.now();
    if (this.#pending.size > 0) this.#busyMs += nowMs - this.#countedMs;
    this.#countedMs = nowMs;
  }
}
