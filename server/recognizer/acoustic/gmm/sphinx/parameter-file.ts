import { ByteReader } from './byte-reader.js';

/*
 * Means, variances, mixture weights, transitions and feature transforms share one layout:
 *
 *   "s3\n" | "key value\n"... | "endhdr\n" | byte order mark | sizes... | count | float32 x count | [checksum]
 */
const HEADER_END = 'endhdr\n';
const BYTE_ORDER_MARK = 0x11223344;

export interface Parameters {
  /** Three array sizes. Gaussians have more: the length of each stream's vectors. */
  sizes: number[];
  values: Float32Array;
}

export function parseParameters(bytes: Buffer, { hasStreamLengths = false } = {}): Parameters {
  const headerLength = bytes.indexOf(HEADER_END);
  const header = bytes.toString('latin1', 0, headerLength);
  if (!header.startsWith('s3\n')) throw new Error('it is not a Sphinx parameter file');
  const reader = new ByteReader(bytes, headerLength + HEADER_END.length);
  reader.isLittleEndian = reader.int32() === BYTE_ORDER_MARK;

  const sizes = [...reader.int32s(3)];
  const [outer = 0, middle = 0, inner = 0] = sizes;
  const lengths = hasStreamLengths ? [...reader.int32s(middle)] : [];
  const expectedCount = outer * inner * (hasStreamLengths ? lengths.reduce((sum, length) => sum + length, 0) : middle);
  const count = reader.int32();
  if (count !== expectedCount || [...sizes, ...lengths].some((size) => size < 1)) {
    throw new Error('the sizes in its header do not agree');
  }
  const words = reader.int32s(count);
  if (/^chksum0 /m.test(header) && reader.int32() !== checksum([...sizes, ...lengths, count], words)) {
    throw new Error('its checksum is wrong, so it is damaged');
  }
  const values = new Float32Array(words.buffer);
  if (!values.every(Number.isFinite)) throw new Error('it holds values that are not numbers');
  return { sizes: [...sizes, ...lengths], values };
}

export function formatParameters({ sizes, values }: Parameters): Buffer {
  const counts = [...sizes, values.length];
  const words = new Int32Array(values.buffer, values.byteOffset, values.length);
  const parts = [Int32Array.of(BYTE_ORDER_MARK, ...counts), words, Int32Array.of(checksum(counts, words))];
  return Buffer.concat([
    Buffer.from(`s3\nversion 1.0\nchksum0 yes\n${HEADER_END}`),
    ...parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)),
  ]);
}

function checksum(counts: number[], words: Int32Array): number {
  const add = (sum: number, word: number) => (((sum << 20) | (sum >>> 12)) + word) | 0;
  return words.reduce(add, counts.reduce(add, 0));
}
