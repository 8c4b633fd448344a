import { createCipheriv, createHmac, createSecretKey, timingSafeEqual, type KeyObject } from 'node:crypto';
import { headerLengthOf } from './packet.js';

/** The length of each suite's authentication tag (RFC 4568 section 6.2). */
export const TAG_BYTES = { AES_CM_128_HMAC_SHA1_80: 10, AES_CM_128_HMAC_SHA1_32: 4 };
export type Suite = keyof typeof TAG_BYTES;

const KEY_BYTES = 16;
const SALT_BYTES = 14;
const AUTH_KEY_BYTES = 20;
/** A master key, and then its salt. */
export const MASTER_BYTES = KEY_BYTES + SALT_BYTES;

const SEQUENCE_RANGE = 2 ** 16;
/** RFC 3711 section 3.3.2 asks for at least 64. */
const REPLAY_WINDOW = 128;
/** Forgetting a source would let its packets be replayed, so further ones are refused. */
const MAX_SOURCES = 64;

/** Section 4.3: label 0 gives the cipher's key, 1 that of the tag, and 2 the salt. */
export function deriveKey(master: Buffer, label: number, length: number): Buffer {
  const counter = Buffer.alloc(16);
  master.copy(counter, 0, KEY_BYTES);
  counter[7]! ^= label;
  return createCipheriv('aes-128-ctr', master.subarray(0, KEY_BYTES), counter).update(Buffer.alloc(length));
}

/** What both directions do with a packet and its index, which is its sequence number with the wraps counted in. */
class SessionKeys {
  readonly #cipherKey: KeyObject;
  readonly #authKey: KeyObject;
  readonly #salt: Buffer;

  constructor(master: Buffer) {
    this.#cipherKey = createSecretKey(deriveKey(master, 0, KEY_BYTES));
    this.#authKey = createSecretKey(deriveKey(master, 1, AUTH_KEY_BYTES));
    this.#salt = deriveKey(master, 2, SALT_BYTES);
  }

  /** Section 4.1.1. Encrypts or decrypts the payload in place. */
  applyKeystream(packet: Buffer, headerLength: number, index: number): void {
    const counter = Buffer.alloc(16);
    packet.copy(counter, 4, 8, 12);
    counter.writeUIntBE(index, 8, 6);
    for (let at = 0; at < SALT_BYTES; at++) counter[at]! ^= this.#salt[at]!;
    const cipher = createCipheriv('aes-128-ctr', this.#cipherKey, counter);
    packet.set(cipher.update(packet.subarray(headerLength)), headerLength);
  }

  /** Section 4.2. */
  tag(packet: Buffer, index: number, suite: Suite): Buffer {
    const wraps = Buffer.allocUnsafe(4);
    wraps.writeUInt32BE(Math.floor(index / SEQUENCE_RANGE));
    return createHmac('sha1', this.#authKey).update(packet).update(wraps).digest().subarray(0, TAG_BYTES[suite]);
  }
}

/** Encrypts one stream, whose packets come in order. */
export class SrtpSender {
  readonly #keys: SessionKeys;
  #index = 0;

  constructor(master: Buffer) {
    this.#keys = new SessionKeys(master);
  }

  /** Overwrites `packet`. */
  protect(packet: Buffer, suite: Suite): Buffer {
    // Only ever upwards, however many packets went plain meanwhile: an index that came twice would repeat its keystream.
    const index = (this.#index += (packet.readUInt16BE(2) - this.#index) & (SEQUENCE_RANGE - 1));
    this.#keys.applyKeystream(packet, headerLengthOf(packet)!, index);
    return Buffer.concat([packet, this.#keys.tag(packet, index, suite)]);
  }
}

export class SrtpReceiver {
  readonly #keys: SessionKeys;
  /** By SSRC: the highest index, and the latest index at each place of the window. */
  readonly #sources = new Map<number, { highest: number; window: Float64Array }>();

  constructor(master: Buffer) {
    this.#keys = new SessionKeys(master);
  }

  /** Decrypts in place. Returns undefined for a packet that is forged, damaged or replayed, and it changes nothing. */
  unprotect(bytes: Buffer, suite: Suite): Buffer | undefined {
    const packet = bytes.subarray(0, -TAG_BYTES[suite]);
    const headerLength = headerLengthOf(packet);
    if (headerLength === undefined) return undefined;
    const ssrc = packet.readUInt32BE(8);
    let source = this.#sources.get(ssrc);
    const index = indexNear(source?.highest, packet);
    const isUnwanted = source
      ? index < 0 || index <= source.highest - REPLAY_WINDOW || source.window[index % REPLAY_WINDOW] === index
      : this.#sources.size >= MAX_SOURCES;
    if (isUnwanted || !timingSafeEqual(this.#keys.tag(packet, index, suite), bytes.subarray(packet.length)))
      return undefined;

    if (!source) this.#sources.set(ssrc, (source = { highest: 0, window: new Float64Array(REPLAY_WINDOW).fill(-1) }));
    source.highest = Math.max(source.highest, index);
    source.window[index % REPLAY_WINDOW] = index;
    this.#keys.applyKeystream(packet, headerLength, index);
    return packet;
  }
}

/** Section 3.3.1: of the indices that end in this packet's sequence number, the one closest to the last. */
function indexNear(last: number | undefined, packet: Buffer): number {
  const sequence = packet.readUInt16BE(2);
  return last === undefined ? sequence : last + (((sequence - last) << 16) >> 16);
}
