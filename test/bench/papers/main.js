// Rebuilds the tables of the three papers, which docs/methods.md sets beside the published ones.
//   npm run bench:papers -- [--recordings FOLDER] [--sentences MANIFEST] [--words MANIFEST] [--plot FILE] [PART...]
// FOLDER holds real speech: manifest.tsv and directory.csv. The manifests are training speech, as corpora.js makes it.
// Whatever is not given is synthetic. The parts are anynode, sweep, fillers and degrees; all four take most of an hour.
import { parseArgs } from 'node:util';
import { anynodeTables, sweepTables } from './anynode.js';
import { degreeTables } from './degrees.js';
import { fillerTables } from './fillers.js';
import { loadSpeech } from './speech.js';

const PARTS = { anynode: anynodeTables, sweep: sweepTables, fillers: fillerTables, degrees: degreeTables };

const file = { type: 'string' };
const { values, positionals } = parseArgs({
  options: { recordings: file, sentences: file, words: file, plot: { ...file, default: 'det.svg' } },
  allowPositionals: true,
});
const unknown = positionals.find((part) => !PARTS[part]);
if (unknown) throw new Error(`There is no part "${unknown}", only ${Object.keys(PARTS).join(', ')}`);
if (!values.recordings)
  console.log('All test speech is synthetic. Give --recordings FOLDER to set real speech beside it.');

const speech = await loadSpeech(values);
for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[part](speech, values);
