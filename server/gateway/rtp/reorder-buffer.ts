import type { RtpPacket } from './packet.js';

/** How long later packets wait for a missing one. Packets that arrive in order never wait. */
export const REORDER_WAIT_MS = 60;
/** A sequence number further off than this starts a new stream (compare RFC 3550 appendix A.1). */
const MAX_DISPLACEMENT = 100;

export class ReorderBuffer {
  readonly #deliver: (packet: RtpPacket, lostBefore: number) => void;
  readonly #held = new Map<number, { packet: RtpPacket; arrivalMs: number }>();
  #ssrc: number | undefined;
  #expected = 0;

  constructor(deliver: (packet: RtpPacket, lostBefore: number) => void) {
    this.#deliver = deliver;
  }

  push(packet: RtpPacket, nowMs: number): void {
    // As a signed 16-bit difference, so that it holds across the wrap.
    const displacement = ((packet.sequence - this.#expected) << 16) >> 16;
    if (packet.ssrc !== this.#ssrc || Math.abs(displacement) > MAX_DISPLACEMENT) {
      this.tick(Infinity);
      this.#ssrc = packet.ssrc;
      this.#expected = packet.sequence;
    } else if (displacement < 0 || this.#held.has(packet.sequence)) {
      return;
    }
    if (packet.sequence === this.#expected && this.#held.size === 0) {
      this.#advance();
      this.#deliver(packet, 0);
      return;
    }
    this.#held.set(packet.sequence, { packet, arrivalMs: nowMs });
    this.#release(0);
  }

  /** Gives up on packets that have been waited for long enough. */
  tick(nowMs: number): void {
    for (const { arrivalMs, packet } of this.#held.values()) {
      if (nowMs - arrivalMs < REORDER_WAIT_MS) return;
      while (this.#held.has(packet.sequence)) {
        let lost = 0;
        for (; !this.#held.has(this.#expected); lost++) this.#advance();
        this.#release(lost);
      }
    }
  }

  #release(lostBefore: number): void {
    for (let held, lost = lostBefore; (held = this.#held.get(this.#expected)); lost = 0) {
      this.#held.delete(this.#expected);
      this.#advance();
      this.#deliver(held.packet, lost);
    }
  }

  #advance(): void {
    this.#expected = (this.#expected + 1) & 0xffff;
  }
}
