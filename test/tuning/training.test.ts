import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { resampleToTelephone } from '../../server/audio/resample.js';
import { readDirectoryFile } from '../../server/directory/directory-file.js';
import { readModelFolder } from '../../server/recognizer/acoustic/gmm/sphinx/model-folder.js';
import { shippedPath } from '../../server/shipped.js';
import { fitMixture } from '../../server/tuning/training/mixture-em.js';
import { speech, wavFile } from '../support/audio.js';
import { scratchFile, scratchFolder } from '../support/environment.js';
import { putthrough } from '../support/server.js';

const SAMPLE = shippedPath('directory/sample.csv');
const folder = scratchFolder();
const newFolder = () => join(scratchFolder(), 'model');
const noise = fc.sample(fc.noBias(fc.integer({ min: -100, max: 100 })), 50_000);
const manifests = {};

/** Synthetic names, each in one of four "speakers". On the odd line they are deepened past what the model knows. */
beforeAll(async () => {
  const entries = (await readDirectoryFile(SAMPLE)).slice(0, 60);
  for (const [line, rateHz] of Object.entries({ plain: 8000, odd: 6000 })) {
    const rows = [];
    for (const [index, { id, name }] of entries.entries()) {
      const samples = resampleToTelephone(Float32Array.from(await speech(300, name, 300)), rateHz + 40 * (index % 4));
      scratchFile(
        `${line}-${index}.wav`,
        wavFile(Int16Array.from(samples, (sample, at) => sample + noise[at])),
        folder,
      );
      rows.push([`${line}-${index}.wav`, id, name, `speaker ${index % 4}`].join('\t'));
    }
    manifests[line] = scratchFile(`${line}.tsv`, ['path\texpected\ttext\tspeaker', ...rows].join('\n'), folder);
  }
});

test('EM finds the Gaussians that its data were drawn from', () => {
  // The noise has a standard deviation of 58.
  const around = (centre, spread, count) =>
    Array.from({ length: count }, (_, index) =>
      Float32Array.from(noise.slice(6 * index, 6 * index + 6), (value) => centre + (spread * value) / 58),
    );
  const mixture = fitMixture([...around(-6, 1, 3000), ...around(4, 2, 7000)], 2);
  const found = mixture.map(({ weight, mean, variance }) => [mean[0], Math.sqrt(variance[0]), 10 * weight]);
  const near = (...values) => values.map((value) => expect.closeTo(value, 0));
  expect(found.sort(([a], [b]) => a - b)).toEqual([near(-6, 1, 3), near(4, 2, 7)]);
});

test.each([
  ['fillers', 'filler', '3', (count) => count > 25],
  ['garbage', 'garbage', '7', (count) => count === 2],
])('train %s makes a folder that the search can use', async (kind, search, gaussians, isPhoneCount) => {
  const out = newFolder();
  expect(await putthrough(['train', kind, manifests.plain, '--gaussians', gaussians, '--out', out])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('from 60 clips'),
  });
  const { definition, codebooks } = await readModelFolder(out);
  expect([codebooks.gaussianCount, definition.statesPerHmm]).toEqual([Number(gaussians), 3]);
  expect(definition.phones.length).toSatisfy(isPhoneCount);

  const wav = scratchFile('call.wav', wavFile(await speech(300, 'Margaret Sullivan please', 300)));
  const flags = ['--model', 'gmm', '--search', search, '--filler-dir', out, '--word-penalty', '100'];
  expect((await putthrough(['recognize', '--directory', SAMPLE, ...flags, wav])).stdout).toContain('Margaret Sullivan');
});

test('train adapt saves a model that does better on the speakers held out, and that model can be used', async () => {
  const out = newFolder();
  const { code, stdout } = await putthrough(['train', 'adapt', manifests.odd, '--directory', SAMPLE, '--out', out]);
  const [before, after] = ['Before', 'After'].map((title) => Number(stdout.match(`${title}: (\\d+) errors`)[1]));
  expect(stdout).toContain('Held out: 1 speakers, with 15 names');
  expect([code, after < before]).toEqual([0, true]);
  const errorsWith = async (...flags) =>
    JSON.parse(
      (await putthrough(['eval', manifests.odd, '--directory', SAMPLE, '--json', '--model', 'gmm', ...flags])).stdout,
    ).sets[0].errors;
  expect(await errorsWith('--model-dir', out)).toBeLessThan((await errorsWith()) / 2);
});

test('train adapt saves nothing if the model is no better', async () => {
  const out = newFolder();
  const { code, stdout } = await putthrough(['train', 'adapt', manifests.plain, '--directory', SAMPLE, '--out', out]);
  expect([code, stdout.includes('no better'), existsSync(out)]).toEqual([2, true, false]);
});

test('training never writes over a folder', async () => {
  const before = readdirSync(folder);
  expect((await putthrough(['train', 'garbage', manifests.plain, '--out', folder])).stderr).toContain('already exists');
  expect(readdirSync(folder)).toEqual(before);
});

test.each([
  ['adapt', 'path\texpected\nplain-0.wav\tID', ':2: speaker is empty'],
  ['adapt', 'path\texpected\tspeaker\nplain-0.wav\tID\tann', 'at least two speakers'],
  ['fillers', 'path\texpected\nplain-0.wav\tnobody', 'no clip holds its text or a listed name'],
  ['fillers', 'path\texpected\nmissing.wav\tID', 'missing.wav'],
])('train %s refuses the manifest %j', async (command, content, message) => {
  const [{ id }] = await readDirectoryFile(SAMPLE);
  const manifest = scratchFile('bad.tsv', content.replace('ID', id), folder);
  const { code, stderr } = await putthrough(['train', command, manifest, '--directory', SAMPLE, '--out', newFolder()]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});
