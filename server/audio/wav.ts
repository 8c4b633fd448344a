import { InputError, messageOf } from '../errors.js';
import { readUserFile } from '../files.js';
import { alaw, mulaw } from './g711.js';
import { resampleToTelephone } from './resample.js';
import { FULL_SCALE, SAMPLE_RATE_HZ } from './samples.js';

const MAX_CLIP_SECONDS = 60;
const MAX_RATE_HZ = 192_000;
const EXTENSIBLE_FORMAT = 0xfffe;
/** Programs that write to a pipe cannot go back for the length, and leave a huge one. */
const UNKNOWN_LENGTH_BYTES = 0x7fff0000;

const BYTE_VALUES = Uint8Array.from({ length: 256 }, (_, value) => value);
const ALAW_LEVELS = alaw.decode(BYTE_VALUES);
const MULAW_LEVELS = mulaw.decode(BYTE_VALUES);

/** By format tag and bits a sample. Each gives a sample on the 16-bit scale. */
const SAMPLE_READERS: Partial<Record<string, (data: Buffer, offset: number) => number>> = {
  '1/8': (data, offset) => (data.readUInt8(offset) - 128) * 256,
  '1/16': (data, offset) => data.readInt16LE(offset),
  '1/24': (data, offset) => data.readIntLE(offset, 3) / 256,
  '1/32': (data, offset) => data.readInt32LE(offset) / 65536,
  '3/32': (data, offset) => data.readFloatLE(offset) * FULL_SCALE,
  '3/64': (data, offset) => data.readDoubleLE(offset) * FULL_SCALE,
  '6/8': (data, offset) => ALAW_LEVELS[data[offset]!]!,
  '7/8': (data, offset) => MULAW_LEVELS[data[offset]!]!,
};

export async function readWav(path: string): Promise<Int16Array> {
  const bytes = await readUserFile(path);
  try {
    return decodeWav(bytes);
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error)}`);
  }
}

/** A WAV file's sound as 8 kHz mono. */
export function decodeWav(bytes: Buffer): Int16Array {
  const { format, data } = findChunks(bytes);
  const isExtensible = format.readUInt16LE(0) === EXTENSIBLE_FORMAT && format.length >= 26;
  const tag = format.readUInt16LE(isExtensible ? 24 : 0);
  const channels = format.readUInt16LE(2);
  const rateHz = format.readUInt32LE(4);
  const bits = format.readUInt16LE(14);

  const readSample = SAMPLE_READERS[`${tag}/${bits}`];
  if (!readSample) throw new InputError(`WAV format ${tag} with ${bits} bits is not PCM, float, μ-law or A-law`);
  if (channels === 0) throw new InputError('the WAV file has no channels');
  if (rateHz < SAMPLE_RATE_HZ || rateHz > MAX_RATE_HZ) {
    throw new InputError(`the sample rate, ${rateHz} Hz, is not between ${SAMPLE_RATE_HZ} and ${MAX_RATE_HZ} Hz`);
  }
  const sampleBytes = bits / 8;
  const length = Math.floor(data.length / (sampleBytes * channels));
  if (length > MAX_CLIP_SECONDS * rateHz) throw new InputError(`the clip is longer than ${MAX_CLIP_SECONDS} s`);

  const mono = new Float32Array(length);
  for (let index = 0; index < length; index++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) {
      sum += readSample(data, (index * channels + channel) * sampleBytes);
    }
    mono[index] = sum / channels;
  }
  const resampled = resampleToTelephone(mono, rateHz);
  const samples = new Int16Array(resampled.length);
  for (let index = 0; index < samples.length; index++) {
    samples[index] = Math.max(1 - FULL_SCALE, Math.min(FULL_SCALE - 1, Math.round(resampled[index]!)));
  }
  return samples;
}

/** "RIFF" size "WAVE", then chunks: a four-letter id, a size, and the content padded to an even length. */
function findChunks(bytes: Buffer): { format: Buffer; data: Buffer } {
  const idAt = (offset: number) => bytes.toString('latin1', offset, offset + 4);
  if (idAt(0) !== 'RIFF' || idAt(8) !== 'WAVE') throw new InputError('not a WAV file');
  let format: Buffer | undefined;
  for (let offset = 12; offset + 8 <= bytes.length;) {
    const size = bytes.readUInt32LE(offset + 4);
    const id = idAt(offset);
    if (id === 'fmt ') format = bytes.subarray(offset + 8, offset + 8 + size);
    if (id === 'data') {
      const data = bytes.subarray(offset + 8, offset + 8 + size);
      if (!format || format.length < 16) throw new InputError('the WAV file has no usable format chunk');
      if (data.length < size && size < UNKNOWN_LENGTH_BYTES) {
        throw new InputError(`the WAV file is cut short: it holds ${data.length} of ${size} bytes of sound`);
      }
      return { format, data };
    }
    offset += 8 + size + (size % 2);
  }
  throw new InputError('the WAV file ends before its sound begins');
}
