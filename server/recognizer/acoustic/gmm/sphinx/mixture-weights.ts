import { ByteReader } from './byte-reader.js';
import { formatParameters, parseParameters } from './parameter-file.js';

/** A weight is kept in a byte, as its negative logarithm in steps of this size. */
export const WEIGHT_STEP = 1024 * Math.log(1.0001);
const MIN_WEIGHT = 1e-7;
const MAX_HEADER_LINE_BYTES = 999;

export interface MixtureShape {
  streamCount: number;
  gaussianCount: number;
  stateCount: number;
}

/** The file `mixture_weights`, which holds counts. Returns bytes by stream, then Gaussian, then state. */
export function parseMixtureWeights(bytes: Buffer, shape: MixtureShape): Uint8Array {
  const { streamCount, gaussianCount, stateCount } = shape;
  const { sizes, values } = parseParameters(bytes);
  if (sizes.join() !== [stateCount, streamCount, gaussianCount].join()) throw misfit(shape);
  if (values.some((count) => count < 0)) throw new Error('it holds a negative weight');
  const weights = new Uint8Array(values.length);
  for (let mixture = 0; mixture < stateCount * streamCount; mixture++) {
    const [state, stream] = [Math.floor(mixture / streamCount), mixture % streamCount];
    const counts = values.subarray(mixture * gaussianCount, (mixture + 1) * gaussianCount);
    const total = counts.reduce((sum, count) => sum + count, 0) || 1;
    for (let gaussian = 0; gaussian < gaussianCount; gaussian++) {
      weights[(stream * gaussianCount + gaussian) * stateCount + state] = quantizeWeight(counts[gaussian]! / total);
    }
  }
  return weights;
}

export function formatMixtureWeights(
  weights: Uint8Array,
  { streamCount, gaussianCount, stateCount }: MixtureShape,
): Buffer {
  const rowCount = streamCount * gaussianCount;
  const values = Float32Array.from(weights, (_, index) =>
    Math.exp(-weights[(index % rowCount) * stateCount + Math.floor(index / rowCount)]! * WEIGHT_STEP),
  );
  return formatParameters({ sizes: [stateCount, streamCount, gaussianCount], values });
}

export function quantizeWeight(weight: number): number {
  return Math.round(-Math.log(Math.max(MIN_WEIGHT, weight)) / WEIGHT_STEP);
}

/*
 * The file `sendump`, which holds the same weights as bytes already, or as half bytes that index a table of 16:
 *
 *   (length, text)... | 0 | Gaussians, states; or the table | a row of states for each stream and Gaussian
 */
export function parseSendump(bytes: Buffer, shape: MixtureShape): Uint8Array {
  const { streamCount, gaussianCount, stateCount } = shape;
  const reader = new ByteReader(bytes);
  reader.isLittleEndian = new ByteReader(bytes).int32() >>> 0 <= MAX_HEADER_LINE_BYTES;
  const header = new Map<string, number>();
  for (let length = reader.int32(); length !== 0; length = reader.int32()) {
    const [key = '', value = ''] = reader.bytes(length).toString('latin1').split(' ');
    header.set(key, parseInt(value));
  }

  const table = header.get('cluster_count') ? reader.bytes(16) : undefined;
  const [rowCount, columnCount] = table ? [gaussianCount, stateCount] : reader.int32s(2);
  const rowBytes = table ? Math.ceil(stateCount / 2) : stateCount;
  const bodyBytes = streamCount * gaussianCount * rowBytes;
  if (rowCount !== gaussianCount || columnCount !== stateCount || reader.remainingBytes > bodyBytes)
    throw misfit(shape);
  const body = reader.bytes(bodyBytes);
  if (!table) return body;
  return Uint8Array.from({ length: streamCount * gaussianCount * stateCount }, (_, index) => {
    const state = index % stateCount;
    const pair = body[Math.floor(index / stateCount) * rowBytes + (state >> 1)]!;
    return table[state % 2 === 1 ? pair >> 4 : pair & 15]!;
  });
}

function misfit({ streamCount, gaussianCount, stateCount }: MixtureShape): Error {
  return new Error(
    `it is not for this model's ${stateCount} states, ${streamCount} streams and ${gaussianCount} Gaussians`,
  );
}
