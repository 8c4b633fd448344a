// Synthetic callers: Flite's four voices at several speeds, over a hissing telephone line.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mulaw } from '../../../dist/audio/g711.js';
import { resampleToTelephone } from '../../../dist/audio/resample.js';
import { joinSamples, levelDb } from '../../../dist/audio/samples.js';
import { shippedPath } from '../../../dist/shipped.js';
import { Voice } from '../../../dist/voice/voice.js';

export const TEST_VOICES = ['awb', 'slt'];
export const TRAINING_VOICES = ['rms', 'kal16'];
const SPEEDS = [0.88, 0.94, 1, 1.06, 1.12];
const NOISE_BELOW_SPEECH_DB = 25;
const CACHE = shippedPath('node_modules/.cache/putthrough-papers');

// prettier-ignore
export const IN_GRAMMAR = [
  'can I speak to #', "I'd like to talk to # please", 'hello, is # there', 'put me through to #', '# please',
  "hi, I'm looking for #", 'could you please connect me with #', 'I need to reach #, thank you', 'get me #',
  'good morning, may I speak with #',
];
// prettier-ignore
const OPENINGS = [
  'I got a message from', 'somebody told me to ask for', 'my order was handled by', 'I have a meeting with',
  'the letter was signed by', 'sorry to bother you but I am after', 'would it be possible to find', 'I just missed',
  'we spoke yesterday about', 'I think the right person is', 'if she is around I would love a word with',
];
// prettier-ignore
const CLOSINGS = [
  'about the invoice', 'if that is all right', 'on the third floor', 'earlier this morning', 'or anyone on that team',
  'and it is rather urgent', 'as soon as you can', 'last week',
];
export const OUT_OF_GRAMMAR = OPENINGS.flatMap((opening) => CLOSINGS.map((closing) => `${opening} # ${closing}`));
export const WITHOUT_NAME = OUT_OF_GRAMMAR.map((text, index) =>
  text.replace('#', ['the manager', 'your colleague', 'a driver'][index % 3]),
);

export function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** Clips are cached, since making them takes longer than recognizing them. */
export async function synthesize(scripts, speakers) {
  mkdirSync(CACHE, { recursive: true });
  const voices = new Map(speakers.map((speaker) => [speaker, new Voice(speaker)]));
  const random = seededRandom(scripts.length);
  const clips = [];
  for (const [index, script] of scripts.entries()) {
    const speaker = speakers[Math.floor(random() * speakers.length)];
    const speed = SPEEDS[Math.floor(random() * SPEEDS.length)];
    const recipe = JSON.stringify([script.text, speaker, speed, index, NOISE_BELOW_SPEECH_DB]);
    const path = join(CACHE, createHash('sha256').update(recipe).digest('hex'));
    if (!existsSync(path))
      writeFileSync(path, overLine(await voices.get(speaker).speak(script.text), speed, index + 1));
    clips.push({ ...script, samples: mulaw.decode(readFileSync(path)) });
  }
  await Promise.all([...voices.values()].map((voice) => voice.close()));
  return clips;
}

function overLine(speech, speed, seed) {
  const changed = Int16Array.from(resampleToTelephone(Float32Array.from(speech), Math.round(8000 * speed)));
  const random = seededRandom(seed);
  // Uniform noise has a level of its half-width over the root of three.
  const halfWidth = Math.sqrt(3) * 32768 * 10 ** ((levelDb(changed) - NOISE_BELOW_SPEECH_DB) / 20);
  const padded = joinSamples([new Int16Array(2400), changed, new Int16Array(2400)]);
  return mulaw.encode(padded.map((sample) => sample + halfWidth * (2 * random() - 1)));
}
