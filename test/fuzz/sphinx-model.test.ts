import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../server/errors.js';
import { GmmModel } from '../../server/recognizer/acoustic/gmm/gmm-model.js';
import { readModelFolder } from '../../server/recognizer/acoustic/gmm/sphinx/model-folder.js';
import { formatParameters, parseParameters } from '../../server/recognizer/acoustic/gmm/sphinx/parameter-file.js';
import { TriphoneTopology } from '../../server/recognizer/acoustic/gmm/triphone-topology.js';
import { shippedPath } from '../../server/shipped.js';
import { tone } from '../support/audio.js';
import { scratchFolder } from '../support/environment.js';
import { awkwardInteger, damaged, runs } from '../support/fuzz.js';

const GARBAGE = shippedPath('models/garbage');
const shipped = (file) => readFileSync(join(GARBAGE, file));
const int32s = (...values) => Buffer.from(Int32Array.from(values).buffer);
const sound = Int16Array.of(...tone(440, 60), ...tone(0, 40));

/** The garbage model with some other files is refused by name, or else gives every state a score. */
async function isUsable(files) {
  const folder = scratchFolder();
  cpSync(GARBAGE, folder, { recursive: true });
  for (const [file, content] of Object.entries(files)) writeFileSync(join(folder, file), content);
  const model = await readModelFolder(folder).catch((error) => error);
  if (model instanceof Error) {
    expect(model).toBeInstanceOf(InputError);
    // A fault that JavaScript itself noticed would tell the user nothing.
    expect(model.message).toMatch(folder);
    expect(model.message).not.toMatch(/Invalid|out of range|undefined|allocation|call stack/);
    return false;
  }
  const phones = model.definition.phones.map(({ name }) => name);
  const states = new TriphoneTopology(model).statesOf([phones]);
  const units = Int32Array.from(new Set(states.map(({ unit }) => unit)));
  const frame = (await new GmmModel({ model }).startTurn().push(sound).settle()).at(2, () => units);
  const scores = states.flatMap(({ unit, passScore, loopScore }) => [frame.units[unit], passScore, loopScore]);
  expect(scores.every(Number.isFinite)).toBe(true);
  return true;
}

const holdsFor = (files, count) =>
  fc.assert(
    fc.asyncProperty(files, async (some) => void (await isUsable(some))),
    runs(count),
  );

const { gaussianCount, streamLengths } = (await readModelFolder(GARBAGE)).codebooks;
const { phones, stateCount, statesPerHmm } = (await readModelFolder(GARBAGE)).definition;

test('a binary model definition, damaged', async () => {
  const header = [Buffer.from('BMDF'), int32s(1, 0, phones.length, phones.length + 1, statesPerHmm, 0, stateCount)];
  const start = Buffer.concat([
    ...header,
    int32s(0, 0, 0, 0, 0),
    ...phones.map(({ name }) => Buffer.from(`${name}\0`)),
  ]);
  const mdef = Buffer.concat([
    start,
    Buffer.alloc(-start.length & 3),
    ...phones.map((_, phone) => int32s(phone, phone, 0)),
    int32s(0, 0, 0, stateCount),
    Buffer.from(Uint16Array.from({ length: stateCount }, (_, state) => state).buffer),
  ]);
  expect(await isUsable({ mdef })).toBe(true);
  await holdsFor(fc.record({ mdef: damaged(mdef) }), 150);
});

test('a text model definition with any numbers', async () => {
  const parts = shipped('mdef').toString().split(/(\d+)/);
  const mdef = fc.dictionary(fc.nat((parts.length >> 1) - 1).map(String), awkwardInteger, { maxKeys: 2 });
  const withNumbers = (numbers) => parts.map((part, at) => (at % 2 ? (numbers[at >> 1] ?? part) : part)).join('');
  await holdsFor(fc.record({ mdef: mdef.map(withNumbers) }), 100);
});

test('a sendump, damaged', async () => {
  const weights = Buffer.alloc(streamLengths.length * gaussianCount * stateCount, 30);
  const sendump = Buffer.concat([
    int32s(16),
    Buffer.from('cluster_count 0\0'),
    int32s(0, gaussianCount, stateCount),
    weights,
  ]);
  expect(await isUsable({ sendump })).toBe(true);
  await holdsFor(fc.record({ sendump: damaged(sendump, 40) }), 100);
});

test.each(['means', 'variances', 'mixture_weights', 'transition_matrices'])(
  '%s, damaged, or of any values under a good checksum',
  async (file) => {
    const { sizes, values } = parseParameters(shipped(file), { hasStreamLengths: /means|variances/.test(file) });
    const refilled = fc
      .tuple(fc.constantFrom(0, -1, 1e-40, 1e5, 1e19, 3e38, -3e38), fc.constantFrom(1, 2, 7))
      .map(([value, step]) => formatParameters({ sizes, values: values.map((old, at) => (at % step ? old : value)) }));
    await holdsFor(fc.record({ [file]: fc.oneof(refilled, damaged(shipped(file), 70)) }), 50);
  },
);

test('any feature settings', async () => {
  const option = fc.oneof(
    fc.tuple(
      fc.constantFrom('alpha', 'wlen', 'frate', 'nfft', 'samprate', 'ncep', 'nfilt', 'lowerf', 'upperf', 'lifter'),
      fc.constantFrom(0, 1e-320, 0.01, 0.064, 1, 2, 13, 64, 100, 125, 999, 1000, 4000, 4096, 48_000, NaN),
    ),
    fc.tuple(fc.constantFrom('remove_dc', 'round_filters', 'unit_area', 'remove_noise', 'varnorm'), fc.boolean()),
    fc.tuple(fc.constant('svspec'), fc.constantFrom('0-38', '38-0', '0-12/13-25/26-38', '1.5', '-', '0-38/0-38')),
  );
  const withOptions = (options) => `${shipped('feat.params')}${options.map((pair) => `-${pair.join(' ')}\n`).join('')}`;
  await holdsFor(fc.record({ 'feat.params': fc.array(option, { maxLength: 3 }).map(withOptions) }), 200);
  await holdsFor(fc.record({ 'feat_params.json': fc.json({ maxDepth: 1 }) }), 50);
});
