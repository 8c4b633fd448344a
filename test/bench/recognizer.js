// What the recognizer costs: on files and in live turns, with a small and a full directory, and what pruning loses.
// Usage: npm run bench:recognizer -- MANIFEST SMALL_CSV LARGE_CSV [--unpruned] [--every N]
import { parseArgs } from 'node:util';
import { mulaw } from '../../dist/audio/g711.js';
import { FRAME_SAMPLES, Framer, SAMPLES_PER_MS } from '../../dist/audio/samples.js';
import { readWav } from '../../dist/audio/wav.js';
import { readSettings, recognizerSettings } from '../../dist/cli/settings.js';
import { readDirectoryFile } from '../../dist/directory/directory-file.js';
import { vocabularyOf } from '../../dist/directory/vocabulary.js';
import { loadAcousticModel, loadPhonetics } from '../../dist/recognizer/acoustic/load.js';
import { DecoderSession } from '../../dist/recognizer/decoder-session.js';
import { loadGrammars } from '../../dist/recognizer/grammar/load-grammars.js';
import { buildGraphs } from '../../dist/recognizer/graphs.js';
import { PROFILES } from '../../dist/recognizer/profiles.js';
import { Recognizer } from '../../dist/recognizer/recognizer.js';
import { readManifest } from '../../dist/tuning/manifest.js';

const FULL_COUNT = 20_000;
const UNPRUNED = { beam: 1000, unitBeam: Infinity, maxTokens: Infinity, maxLag: Infinity };
const QUIET = mulaw.decode(new Uint8Array(FRAME_SAMPLES).fill(0xfe));
const [QUIET_FRAMES_BEFORE, MAX_QUIET_FRAMES_AFTER] = [10, 75];

const options = { unpruned: { type: 'boolean' }, every: { type: 'string', default: '1' } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const [manifest, ...files] = positionals;
const environment = readSettings();
const settings = recognizerSettings(environment);
const model = await loadAcousticModel(settings);
const [small, large] = await Promise.all(files.map(readDirectoryFile));
const listed = await readManifest(manifest, new Set(small.map(({ id }) => id)));
const clips = await Promise.all(
  listed
    .filter(({ expected }) => expected.kind === 'listed')
    .filter((_, index) => index % Number(values.every) === 0)
    .map(async (clip) => ({ ...clip, samples: await readWav(clip.path) })),
);

/** Adds people with the first name of one and the surname of another. */
function filledUp(entries) {
  const known = new Set(small.map(({ id }) => id));
  const others = entries.filter(({ id }) => !known.has(id));
  const added = Array.from({ length: FULL_COUNT - entries.length }, (_, index) => {
    const [one, other] = [index, 7 * index + 1].map((at) => others[at % others.length]);
    return { ...one, id: `added-${index}`, name: `${one.name.split(' ')[0]} ${other.name.split(' ').at(-1)}` };
  });
  return [...entries, ...added];
}

/** As on a call, up to the result that ends the turn. */
async function recognizeLive(recognizer, samples) {
  const session = new DecoderSession(recognizer);
  const events = [];
  for (const frame of [...Array(QUIET_FRAMES_BEFORE).fill(QUIET), ...new Framer().push(samples)])
    events.push(...(await session.push(frame)));
  const isOver = () => ['heard', 'noise'].includes(events.at(-1)?.type);
  for (let frame = 0; !isOver() && frame < MAX_QUIET_FRAMES_AFTER; frame++) events.push(...(await session.push(QUIET)));
  return events.findLast(({ type }) => type === 'heard')?.recognition;
}

async function measure(entries, recognize) {
  const row = {};
  for (const condition of new Set(clips.map((clip) => clip.condition))) {
    const some = clips.filter((clip) => clip.condition === condition);
    const before = process.cpuUsage();
    let errors = 0;
    for (const { samples, expected } of some)
      if (entries[(await recognize(samples))?.candidates[0]?.entry]?.id !== expected.value) errors++;
    const { user, system } = process.cpuUsage(before);
    const audioMs = some.reduce((sum, { samples }) => sum + samples.length / SAMPLES_PER_MS, 0);
    row[`${condition}: errors`] = `${errors} of ${some.length}`;
    row[`${condition}: ms of CPU a second`] = Number(((user + system) / audioMs).toFixed(2));
  }
  return row;
}

const rows = {};
for (const entries of [small, filledUp(large)]) {
  const source = { ...(await vocabularyOf(entries)), grammars: await loadGrammars(environment.GRAMMAR_DIR) };
  const recognizer = new Recognizer(model, buildGraphs(source, await loadPhonetics(settings), settings), settings);
  const once = (samples) => recognizer.recognizeClip(samples);
  const live = (samples) => recognizeLive(recognizer, samples);
  for (const { samples } of clips.slice(0, 100)) await live(samples);
  rows[`${entries.length} names`] = await measure(entries, once);
  rows[`${entries.length} names, live`] = await measure(entries, live);
  if (!values.unpruned) continue;
  const { pruning } = PROFILES[settings.model];
  const { spotting } = pruning;
  pruning.spotting = UNPRUNED;
  rows[`${entries.length} names, unpruned`] = await measure(entries, once);
  pruning.spotting = spotting;
}
console.table(rows);
