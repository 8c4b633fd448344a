import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alaw, mulaw } from '../../server/audio/g711.js';
import { decodeWav } from '../../server/audio/wav.js';
import { InputError } from '../../server/errors.js';
import { amplitudeAt, silence, tone, wavFile } from '../support/audio.js';

const plain = tone(1000, 500);
const stereo = (samples) => Int16Array.from([...samples].flatMap((sample) => [sample, sample]));

test.each([
  ['μ-law', wavFile(mulaw.encode(plain), { format: 7, bits: 8 })],
  ['A-law', wavFile(alaw.encode(plain), { format: 6, bits: 8 })],
  [
    'float',
    wavFile(
      Float32Array.from(plain, (sample) => sample / 32768),
      { format: 3, bits: 32 },
    ),
  ],
  ['16 kHz', wavFile(tone(1000, 500, { rateHz: 16000 }), { rateHz: 16000 })],
  ['44.1 kHz stereo', wavFile(stereo(tone(1000, 500, { rateHz: 44100 })), { rateHz: 44100, channels: 2 })],
])('%s reads as the same sound', (_, file) => {
  const samples = decodeWav(file);
  expect(samples).toHaveLength(4000);
  expect(amplitudeAt(1000, samples) / 8000).toBeCloseTo(1, 1);
});

test('sound above the telephone band does not fold into it', () => {
  expect(amplitudeAt(3000, decodeWav(wavFile(tone(5000, 500, { rateHz: 16000 }), { rateHz: 16000 })))).toBeLessThan(40);
});

test.each([
  [Buffer.from('ID3 an MP3 file'), 'not a WAV file'],
  [wavFile(plain).subarray(0, 30), 'ends before its sound'],
  [wavFile(plain).subarray(0, 500), 'cut short'],
  [wavFile(plain, { format: 0x31 }), 'format 49'],
  [wavFile(plain, { rateHz: 0 }), 'sample rate'],
  [wavFile(silence(61_000)), 'longer than 60 s'],
])('a bad file is refused with the cause (%#)', (file, cause) => {
  expect(() => decodeWav(file)).toThrow(cause);
});

test('a damaged header gives samples or an InputError', () => {
  const check = (damage) => {
    const file = wavFile(tone(1000, 20));
    for (const [offset, value] of damage) file[offset] = value;
    try {
      expect(decodeWav(file)).toBeInstanceOf(Int16Array);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  };
  fc.assert(fc.property(fc.array(fc.tuple(fc.nat(43), fc.nat(255)), { maxLength: 4 }), check), { numRuns: 2000 });
});
