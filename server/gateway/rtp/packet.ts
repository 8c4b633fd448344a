export interface RtpPacket {
  marker: boolean;
  payloadType: number;
  sequence: number;
  timestamp: number;
  ssrc: number;
  payload: Uint8Array;
}

const HEADER_BYTES = 12;
const VERSION_BITS = 0x80;

/**
 * RFC 3550 section 5.1. Returns undefined for anything else.
 *
 *     |V=2|P|X|  CC   |M|     PT      |       sequence number         |
 *     |                           timestamp                           |
 *     |                             SSRC                              |
 *     |      CC words of CSRC; if X, a length word and extension      |
 *     |      payload; if P, padding whose last byte is its length     |
 */
export function parseRtp(bytes: Buffer): RtpPacket | undefined {
  const start = headerLengthOf(bytes);
  const end = bytes.length - (bytes[0]! & 0x20 ? bytes.at(-1)! : 0);
  if (start === undefined || start > end) return undefined;
  return {
    marker: Boolean(bytes[1]! & 0x80),
    payloadType: bytes[1]! & 0x7f,
    sequence: bytes.readUInt16BE(2),
    timestamp: bytes.readUInt32BE(4),
    ssrc: bytes.readUInt32BE(8),
    payload: bytes.subarray(start, end),
  };
}

/** Where the payload starts, or undefined if this is no RTP header. */
export function headerLengthOf(bytes: Buffer): number | undefined {
  const flags = bytes[0] ?? 0;
  if (bytes.length < HEADER_BYTES || (flags & 0xc0) !== VERSION_BITS) return undefined;
  let length = HEADER_BYTES + 4 * (flags & 0x0f);
  if (flags & 0x10) {
    if (length + 4 > bytes.length) return undefined;
    length += 4 + 4 * bytes.readUInt16BE(length + 2);
  }
  return length <= bytes.length ? length : undefined;
}

/** The sequence number and timestamp wrap to their widths. */
export function formatRtp({ marker, payloadType, sequence, timestamp, ssrc, payload }: RtpPacket): Buffer {
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + payload.length);
  bytes[0] = VERSION_BITS;
  bytes[1] = (marker ? 0x80 : 0) | payloadType;
  bytes.writeUInt16BE(sequence & 0xffff, 2);
  bytes.writeUInt32BE(timestamp >>> 0, 4);
  bytes.writeUInt32BE(ssrc, 8);
  bytes.set(payload, HEADER_BYTES);
  return bytes;
}
