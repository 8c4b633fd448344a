import { LRUCache } from 'lru-cache';
import { DAY_MS, MINUTE_MS } from '../time.js';

const MAX_FAILURES = 10;
const WINDOW_MS = 5 * MINUTE_MS;
const MAX_REMEMBERED = 10_000;

/** Stops an address from guessing tokens. */
export class SignInLimit {
  readonly #failures = new LRUCache<string, number>({ max: MAX_REMEMBERED, ttl: WINDOW_MS, noUpdateTTL: true });
  readonly #signedIn = new LRUCache<string, true>({ max: MAX_REMEMBERED, ttl: DAY_MS });

  /**
   * How long until this address may try a token; 0 if it may now. One that has worked from there still does, so that
   * a stranger behind the same proxy cannot lock the admins out.
   */
  waitMs(address: string, tokenHash: string): number {
    const isBlocked = (this.#failures.get(address) ?? 0) >= MAX_FAILURES && !this.#signedIn.has(address + tokenHash);
    return isBlocked ? this.#failures.getRemainingTTL(address) : 0;
  }

  succeed(address: string, tokenHash: string): void {
    this.#signedIn.set(address + tokenHash, true);
  }

  /** Says whether this is the failure that blocks the address. */
  fail(address: string): boolean {
    const failures = (this.#failures.get(address) ?? 0) + 1;
    this.#failures.set(address, failures);
    return failures === MAX_FAILURES;
  }
}
