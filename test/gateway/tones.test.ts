import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mulaw } from '../../server/audio/g711.js';
import { joinSamples } from '../../server/audio/samples.js';
import { CallerInput } from '../../server/gateway/caller-input.js';
import { keyTones, ToneReader } from '../../server/gateway/rtp/tones.js';
import { silence, speech, tone } from '../support/audio.js';

const KEYPAD = ['123A', '456B', '789C', '*0#D'];

function press(key, { ms = 40, offset = 1, lowAmplitude = 3000, highAmplitude = 3000 }) {
  const row = KEYPAD.findIndex((keys) => keys.includes(key));
  const low = tone([697, 770, 852, 941][row] * offset, ms, { amplitude: lowAmplitude });
  const high = tone([1209, 1336, 1477, 1633][KEYPAD[row].indexOf(key)] * offset, ms, { amplitude: highAmplitude });
  return low.map((sample, index) => sample + high[index]);
}

test('any keys are read once each, however short, quiet, uneven or off pitch they may be', () => {
  const pressing = fc.record({
    ms: fc.integer({ min: 40, max: 300 }),
    offset: fc.constantFrom(0.99, 1, 1.01),
    level: fc.integer({ min: 700, max: 8000 }),
    twist: fc.constantFrom(0.5, 1, 1.5),
  });
  const check = (keys, { level, twist, ...shape }, leadMs) => {
    const sounds = [...keys].flatMap((key) => [
      press(key, { ...shape, lowAmplitude: level, highAmplitude: level * twist }),
      silence(50),
    ]);
    const line = mulaw.encode(joinSamples([silence(leadMs), ...sounds]));
    expect(new ToneReader().read(line).join('')).toBe(keys);
  };
  fc.assert(fc.property(fc.stringMatching(/^[0-9*#]{1,6}$/), pressing, fc.nat(20), check), { numRuns: 500 });
});

test('speech, one tone and a click are no keys', async () => {
  const sounds = [await speech('can I talk to Margaret Sullivan in accounts'), tone(697, 300), press('1', { ms: 15 })];
  expect(new ToneReader().read(mulaw.encode(joinSamples(sounds)))).toEqual([]);
});

test('a key that comes both as a tone and as an event counts once, and its tone is kept from the recognizer', () => {
  const [keys, audio] = [[], []];
  const input = new CallerInput({ sendKey: (key) => keys.push(key), sendAudio: (bytes) => audio.push(bytes) });
  for (const key of '55') {
    for (let start = 0; start < 1280; start += 160) input.audio(keyTones(key).subarray(start, start + 160));
    input.key(key);
  }
  expect([keys, audio.filter((bytes) => bytes.some((byte) => byte !== 0xff)).length]).toEqual([['5', '5'], 2]);
});
