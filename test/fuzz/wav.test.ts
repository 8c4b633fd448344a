import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeWav } from '../../server/audio/wav.js';
import { InputError } from '../../server/errors.js';
import { tone, wavFile } from '../support/audio.js';
import { damaged, runs } from '../support/fuzz.js';

/** A file is refused, or else gives no more samples than it has bytes. */
function isUsable(bytes) {
  let samples;
  try {
    samples = decodeWav(bytes);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  expect(samples.length).toBeLessThanOrEqual(bytes.length);
  return true;
}

test('any sound, in any format, after any other chunks', () => {
  const shape = fc.record({
    format: fc.constantFrom(0, 1, 1, 1, 3, 3, 6, 7, 0xfffe),
    channels: fc.constantFrom(0, 1, 1, 2, 7, 255),
    rateHz: fc.constantFrom(0, 7999, 8000, 8001, 11_025, 44_100, 191_999, 192_001),
    bits: fc.constantFrom(0, 8, 16, 24, 32, 64),
  });
  const chunk = fc
    .tuple(fc.constantFrom('LIST', 'fmt ', 'fact'), fc.uint8Array({ maxLength: 45 }))
    .map(([id, content]) => {
      const size = Buffer.from(Uint32Array.of(content.length).buffer);
      return Buffer.concat([Buffer.from(id), size, content, Buffer.alloc(content.length % 2)]);
    });
  let usable = 0;
  const check = (format, sound, chunks) => {
    const file = wavFile(sound, format);
    usable += isUsable(Buffer.concat([file.subarray(0, 36), ...chunks, file.subarray(36)]));
  };
  const sound = fc.uint8Array({ maxLength: 400, size: 'max' });
  fc.assert(fc.property(shape, sound, fc.array(chunk, { maxLength: 2 }), check), runs(2000));
  expect(usable).toBeGreaterThan(100);
});

test('a good file, damaged', () => {
  const check = (bytes) => void isUsable(bytes);
  fc.assert(fc.property(damaged(wavFile(tone(440, 20), { rateHz: 16_000 }), 44), check), runs(2000));
});

test('floats that are no numbers, or far too loud, give silence or the loudest sample', () => {
  const sound = Float32Array.of(NaN, Infinity, -Infinity, 1e30);
  expect([...decodeWav(wavFile(sound, { format: 3, bits: 32 }))]).toEqual([0, 32_767, -32_767, 32_767]);
});
