import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../server/errors.js';
import { GmmModel } from '../../server/recognizer/acoustic/gmm/gmm-model.js';
import { parseSendump } from '../../server/recognizer/acoustic/gmm/sphinx/mixture-weights.js';
import { parseModelDefinition } from '../../server/recognizer/acoustic/gmm/sphinx/model-definition.js';
import { readModelFolder } from '../../server/recognizer/acoustic/gmm/sphinx/model-folder.js';
import { formatParameters, parseParameters } from '../../server/recognizer/acoustic/gmm/sphinx/parameter-file.js';
import { loadPhonetics } from '../../server/recognizer/acoustic/load.js';
import { withDefaults } from '../../server/recognizer/settings.js';
import { shippedPath } from '../../server/shipped.js';
import { tone } from '../support/audio.js';
import { scratchFolder } from '../support/environment.js';

const FRENCH = shippedPath('node_modules/soundswallower/model/fr-fr');
const FILLERS = shippedPath('models/fillers');
const GARBAGE = shippedPath('models/garbage');

/** A copy of a folder in which one file is changed, or removed if `change` gives nothing. */
function changed(source, file, change) {
  const folder = scratchFolder();
  cpSync(source, folder, { recursive: true });
  const content = change(file === 'feature_transform' ? undefined : readFileSync(join(folder, file)));
  if (content === undefined) rmSync(join(folder, file));
  else writeFileSync(join(folder, file), content);
  return folder;
}
const half = (bytes) => bytes.subarray(0, bytes.length >> 1);
const replacing = (pattern, text) => (bytes) => bytes.toString().replace(pattern, text);
const from = (folder, file) => () => readFileSync(join(folder, file));
const matrix = (rows, columns, cell) =>
  formatParameters({
    sizes: [1, rows, columns],
    values: Float32Array.from({ length: rows * columns }, (_, at) => cell(Math.floor(at / columns), at % columns)),
  });

test.each([
  ['mdef', 'no such file', FRENCH, () => undefined],
  ['mdef', 'cut short', FRENCH, half],
  ['mdef', 'not a Sphinx model definition', FRENCH, () => '<html>Not found</html>'],
  ['mdef', 'as many rows', FILLERS, half],
  ['mdef', 'unknown state', FILLERS, replacing(' 2 N', ' 9999 N')],
  ['means', 'cut short', FRENCH, half],
  ['means', 'checksum is wrong', FRENCH, (bytes) => bytes.fill(1, 5000, 5004)],
  ['means', 'not a Sphinx parameter file', FRENCH, () => 'version https://git-lfs.github.com/spec/v1\n'],
  ['variances', 'not the same size', FRENCH, from(FILLERS, 'variances')],
  ['sendump', 'cut short', FRENCH, half],
  ['mixture_weights', 'not for this model', FILLERS, from(GARBAGE, 'mixture_weights')],
  ['transition_matrices', 'does not fit mdef', FRENCH, from(GARBAGE, 'transition_matrices')],
  ['feat_params.json', 'JSON', FRENCH, half],
  ['feat.params', 'needs one made for 8 kHz', FILLERS, replacing('3700', '6800')],
  ['feat.params', 'feat "s3_1x39" is not supported', FILLERS, replacing('1s_c_d_dd', 's3_1x39')],
  ['feat.params', 'agc "max" is not supported', FILLERS, replacing(/$/, '-agc max')],
  ['feat.params', 'nfilt must be a number', FILLERS, replacing('-nfilt 20', '-nfilt many')],
  ['feature_transform', 'does not turn 39 features', FILLERS, () => matrix(20, 39, () => 1)],
  ['dict.txt', ':2: the model has no phone "AH"', FRENCH, () => 'oui ww ii\nthe AH\n'],
  ['phoneset.json', 'the model has no phone "qq"', FRENCH, () => '{"qq": "q"}'],
])('a bad %s is refused: %s', async (file, cause, source, change) => {
  const modelFolder = changed(source, file, change);
  const error = await loadPhonetics(withDefaults({ model: 'gmm', modelFolder })).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(join(modelFolder, file));
  expect(error.message).toContain(cause);
});

test('fillers that were trained on other features are refused', async () => {
  const fillerFolder = changed(FILLERS, 'feat.params', replacing('-nfilt 20', '-nfilt 25'));
  await expect(loadPhonetics(withDefaults({ model: 'gmm', search: 'filler', fillerFolder }))).rejects.toThrow(
    /other features.*train fillers/,
  );
});

test('a folder with random damage is refused by name, or else gives scores that are numbers', async () => {
  const files = ['mdef', 'means', 'variances', 'mixture_weights', 'transition_matrices', 'feat.params'];
  const edits = fc.array(fc.tuple(fc.nat(250), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const damage = (changes) => (bytes) =>
    changes.reduce((copy, [at, byte]) => copy.fill(byte, at % copy.length, (at % copy.length) + 1), bytes);
  const check = async (file, changes) => {
    const folder = changed(GARBAGE, file, damage(changes));
    const model = await readModelFolder(folder).catch((error) => error);
    if (model instanceof Error) return void expect(model instanceof InputError && model.message).toContain(folder);
    const turn = await new GmmModel({ model }).startTurn().push(tone(440, 100)).settle();
    expect(turn.at(2, () => Int32Array.of(0)).anynode(10)).not.toBeNaN();
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...files), edits, check), { numRuns: 300 });
});

test('a feature transform is applied', async () => {
  const vectorWith = async (folder) => {
    const turn = new GmmModel({ model: await readModelFolder(folder) }).startTurn();
    return [...(await turn.push(Int16Array.of(...tone(440, 100), ...tone(900, 100))).settle()).vectors[9]];
  };
  const reversing = changed(GARBAGE, 'feature_transform', () =>
    matrix(39, 39, (row, column) => Number(row + column === 38)),
  );
  expect(await vectorWith(reversing)).toEqual((await vectorWith(GARBAGE)).reverse());
});

test('a parameter file reads the same in either byte order', () => {
  const parameters = { sizes: [2, 1, 3], values: Float32Array.of(1, -2, 3.5, 4, 5, 6) };
  const bytes = formatParameters(parameters);
  expect(parseParameters(bytes)).toEqual(parameters);
  bytes.subarray(bytes.indexOf('endhdr\n') + 7).swap32();
  expect(parseParameters(bytes)).toEqual(parameters);
});

test('a sendump of half bytes is read through its table', () => {
  const line = Buffer.from('cluster_count 15\0');
  const table = Array.from({ length: 16 }, (_, index) => 10 * index);
  const bytes = Buffer.from([line.length, 0, 0, 0, ...line, 0, 0, 0, 0, ...table, 0x21, 0x03, 0x54, 0x06]);
  expect([...parseSendump(bytes, { streamCount: 1, gaussianCount: 2, stateCount: 3 })]).toEqual([
    10, 20, 30, 40, 50, 60,
  ]);
});

test('a text model definition gives its triphones', () => {
  const text =
    '# A comment\r\n0.3\r\n2 n_base\n1 n_tri\n6 n_state_map\n3 n_tied_state\n2 n_tied_ci_state\n2 n_tied_tmat\n';
  const rows = 'a - - - n/a 0 0 N\nSIL - - - filler 1 1 N\n  a SIL a b n/a 0 2 N\n';
  const { phones, hmmStates, triphones } = parseModelDefinition(Buffer.from(text + rows));
  expect(phones).toEqual([
    { name: 'a', isNoise: false },
    { name: 'SIL', isNoise: true },
  ]);
  expect([[...hmmStates], [...triphones.values()]]).toEqual([[0, 1, 2], [2]]);
});
