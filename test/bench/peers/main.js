// Runs putthrough and its peers on the same recordings, each on one thread, and prints their errors and CPU.
// Usage: npm run bench -- MANIFEST DIRECTORY [--sample CLIPS] [--systems putthrough,moonshine,...]
// It needs python3, and installs the peers from PyPI, npm and Hugging Face.
// PYTHON names an interpreter that has them already.
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { SAMPLE_RATE_HZ } from '../../../dist/audio/samples.js';
import { readWav } from '../../../dist/audio/wav.js';
import { recognizerFor } from '../../../dist/cli/file-recognizer.js';
import { readSettings, recognizerSettings } from '../../../dist/cli/settings.js';
import { readDirectoryFile } from '../../../dist/directory/directory-file.js';
import { groupBy } from '../../../dist/group-by.js';
import { loadAcousticModel } from '../../../dist/recognizer/acoustic/load.js';
import { readManifest } from '../../../dist/tuning/manifest.js';
import { withMoonshine } from './moonshine.js';
import { WIDE_BEAMS, withPocketSphinx } from './pocketsphinx.js';
import { withWhisper } from './whisper.js';

const withPutthrough = (variables) => async (entries, audio) => {
  const settings = readSettings(variables);
  const recognize = (await recognizerFor(entries, settings))(await loadAcousticModel(recognizerSettings(settings)));
  const ids = [];
  const before = process.cpuUsage();
  for (const samples of audio) ids.push((await recognize(samples)).candidates[0]?.entry.id);
  const { user, system } = process.cpuUsage(before);
  return { ids, cpuSeconds: (user + system) / 1e6 };
};

/** Each takes the entries and the clips, and gives the id that it heard in each clip and the CPU that it spent. */
const SYSTEMS = {
  putthrough: ['putthrough', withPutthrough({})],
  moonshine: ['Moonshine tiny, then a fuzzy match', withMoonshine],
  'whisper-tiny': ['Whisper tiny, then a fuzzy match', withWhisper('tiny')],
  'whisper-base': ['Whisper base, then a fuzzy match', withWhisper('base')],
  'sphinx-fast': ['PocketSphinx, names alone, its own beams', withPocketSphinx('names', { bestpath: false })],
  'sphinx-names': ['PocketSphinx, names alone', withPocketSphinx('names', WIDE_BEAMS)],
  'sphinx-loop': ['PocketSphinx, phone loop around the name', withPocketSphinx('loop', { ...WIDE_BEAMS, wip: 0.05 })],
  'sphinx-carrier': ['PocketSphinx, carrier grammar', withPocketSphinx('carrier', WIDE_BEAMS)],
  gmm: ['putthrough `--model gmm`', withPutthrough({ PUTTHROUGH_MODEL: 'gmm' })],
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sample: { type: 'string' }, systems: { type: 'string', default: Object.keys(SYSTEMS).join() } },
});
const [manifest, directory] = positionals;
const [systems, sampleSize] = [values.systems.split(','), Number(values.sample ?? Infinity)];
if (!directory || !(sampleSize >= 1) || !systems.every((system) => Object.hasOwn(SYSTEMS, system))) {
  console.error(`Usage: npm run bench -- MANIFEST DIRECTORY [--sample CLIPS] [--systems ${Object.keys(SYSTEMS)}]
  --sample takes that many clips, evenly spaced, from each set in each condition`);
  process.exit(1);
}

function evenlySpaced(items) {
  const length = Math.min(Math.floor(sampleSize), items.length);
  return Array.from({ length }, (_, index) => items[Math.floor((index * items.length) / length)]);
}

const entries = await readDirectoryFile(directory);
const listed = (await readManifest(manifest, new Set(entries.map(({ id }) => id)))).filter(
  ({ expected }) => expected.kind === 'listed',
);
const columnOf = ({ condition, set }) => `${condition} ${set}`;
const columns = [...new Set(listed.map(columnOf))].sort();
const clips = [...groupBy(listed, columnOf).values()].flatMap(evenlySpaced);
const audio = [];
for (const { path } of clips) audio.push(await readWav(path));
const audioSeconds = audio.reduce((sum, { length }) => sum + length / SAMPLE_RATE_HZ, 0);

const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);
console.log(`${clips.length} clips, ${audioSeconds.toFixed(0)} s, ${entries.length} names, on ${cpus()[0].model}.`);
console.log('An error is a best candidate that is not the name. CPU is for one second of audio.\n');
printRow('System', ...columns, 'CPU');
printRow('---', ...columns.map(() => '---'), '---');
for (const system of systems) {
  const [title, recognize] = SYSTEMS[system];
  const { ids, cpuSeconds } = await recognize(entries, audio);
  const errorRates = columns.map((column) => {
    const isWrong = clips.flatMap((clip, at) => (columnOf(clip) === column ? ids[at] !== clip.expected.value : []));
    return `${((100 * isWrong.filter(Boolean).length) / isWrong.length).toFixed(1)}%`;
  });
  printRow(title, ...errorRates, `${((1000 * cpuSeconds) / audioSeconds).toFixed(1)} ms`);
}
console.log(`\nLoad average: ${loadavg()[0].toFixed(2)}`);
