/** A token bucket that may be overdrawn. Its clock is monotonic. */
export class Allowance {
  readonly #capacity: number;
  readonly #gainPerMs: number;
  #left: number;
  #countedMs = performance.now();

  constructor(capacity: number, gainPerMs: number) {
    this.#left = this.#capacity = capacity;
    this.#gainPerMs = gainPerMs;
  }

  /** Until it is overdrawn no more. */
  get waitMs(): number {
    if (this.#left < 0) this.spend(0);
    return Math.max(0, -this.#left / this.#gainPerMs);
  }

  spend(amount: number): void {
    const nowMs = performance.now();
    this.#left = Math.min(this.#capacity, this.#left + (nowMs - this.#countedMs) * this.#gainPerMs) - amount;
    this.#countedMs = nowMs;
  }
}
