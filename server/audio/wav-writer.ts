import { SAMPLE_RATE_HZ } from './samples.js';

const HEADER_BYTES = 44;
const PCM_FORMAT = 1;

/** 16-bit PCM, which every browser plays. */
export function encodeWav(samples: Int16Array): Buffer {
  const file = Buffer.alloc(HEADER_BYTES + samples.byteLength);
  file.write('RIFF....WAVEfmt ....................data');
  file.writeUInt32LE(file.length - 8, 4);
  file.writeUInt32LE(16, 16);
  file.writeUInt16LE(PCM_FORMAT, 20);
  file.writeUInt16LE(1, 22);
  file.writeUInt32LE(SAMPLE_RATE_HZ, 24);
  file.writeUInt32LE(SAMPLE_RATE_HZ * samples.BYTES_PER_ELEMENT, 28);
  file.writeUInt16LE(samples.BYTES_PER_ELEMENT, 32);
  file.writeUInt16LE(16, 34);
  file.writeUInt32LE(samples.byteLength, 40);
  samples.forEach((sample, index) => file.writeInt16LE(sample, HEADER_BYTES + 2 * index));
  return file;
}
