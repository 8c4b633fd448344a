import { FRAME_SAMPLES } from '../../audio/samples.js';
import type { RtpPacket } from './packet.js';

/** By event code (RFC 4733 section 3.2). */
export const KEYS = '0123456789*#ABCD';

const END_BIT = 0x80;
const VOLUME_MINUS_DBM = 10;
/** The repeats of an end packet come closer together than a finger can press twice. */
const END_REPEAT_MS = 100;

/**
 * Turns the many packets of each key press into one key (RFC 4733 section 2.3).
 *
 *     |     event     |E|R| volume    |          duration             |
 */
export class KeyReader {
  #latest: { key: string; timestamp: number; arrivalMs: number } | undefined;

  read({ payload, timestamp, marker }: RtpPacket, nowMs: number): string | undefined {
    const key = payload.length >= 4 ? KEYS[payload[0]!] : undefined;
    if (!key) return undefined;
    const latest = this.#latest;
    this.#latest = { key, timestamp, arrivalMs: nowMs };
    if (latest?.key !== key) return key;
    // All packets of a press should share a timestamp, but some gateways advance it in the end packets.
    const isRepeatedEnd = payload[1]! & END_BIT && !marker && nowMs - latest.arrivalMs <= END_REPEAT_MS;
    return timestamp === latest.timestamp || isRepeatedEnd ? undefined : key;
  }
}

/** One payload for each frame of a 100 ms press, with the end sent three times (section 2.5.1.4). */
export function keyPayloads(key: string): Uint8Array[] {
  return [1, 2, 3, 4, 5, 5, 5].map((frames) => {
    const duration = frames * FRAME_SAMPLES;
    return Uint8Array.of(KEYS.indexOf(key), (frames === 5 ? END_BIT : 0) | VOLUME_MINUS_DBM, duration >> 8, duration);
  });
}
