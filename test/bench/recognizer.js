// What the recognizer costs: on files and in live turns, with a small and a full directory, and what pruning loses.
// Usage: npm run bench:recognizer -- MANIFEST SMALL_CSV LARGE_CSV [--unpruned] [--every N]
import { parseArgs } from 'node:util';
import { PhraseGraphs } from '../../dist/attendant/phrase-graphs.js';
import { TurnInterpreter } from '../../dist/attendant/turn-interpreter.js';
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
import { withEntries } from '../../dist/recognizer/recognition.js';
import { Recognizer } from '../../dist/recognizer/recognizer.js';
import { readManifest } from '../../dist/tuning/manifest.js';

const FULL_COUNT = 20_000;
const UNPRUNED = { beam: 1000, unitBeam: Infinity, maxTokens: Infinity, maxLag: Infinity };
const URGENT = { phrases: ['emergency', 'gas leak', 'chest pain', 'ambulance', 'fire'], destination: '555' };
const WARM_UP_CLIPS = 60;
const QUIET = mulaw.decode(new Uint8Array(FRAME_SAMPLES).fill(0xfe));
const [QUIET_FRAMES_BEFORE, MAX_QUIET_FRAMES_AFTER] = [10, 75];

const options = { unpruned: { type: 'boolean' }, every: { type: 'string', default: '1' } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const [manifest, ...files] = positionals;
const environment = readSettings();
const settings = recognizerSettings(environment);
const [model, phonetics] = [await loadAcousticModel(settings), await loadPhonetics(settings)];
const grammars = await loadGrammars(environment.GRAMMAR_DIR);
const [small, large] = await Promise.all(files.map(readDirectoryFile));
const listed = await readManifest(manifest, new Set(small.map(({ id }) => id)));
const isAnswer = ({ value }) => value === 'yes' || value === 'no';
const clips = await Promise.all(
  listed
    .filter(({ expected }) => expected.kind === 'listed' || isAnswer(expected))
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

const graphsOf = (source) => buildGraphs({ ...source, grammars }, phonetics, settings);

/** As on a call: every turn that the clip gives is interpreted. The result is that of the last. */
async function liveWith(recognizer, entries, urgent) {
  const builder = { build: async (spokenForms) => graphsOf({ spokenForms }) };
  const decoders = {
    recognizeClip: (graphs, ...clip) => new Recognizer(model, graphs, settings).recognizeClip(...clip),
  };
  const phrases = new PhraseGraphs(builder);
  const interpreter = new TurnInterpreter({ entries }, { urgent }, { builder, phrases, decoders });
  await phrases.extensionsOf(entries).graphs;
  const [asking, confirming] = [{ name: 'asking' }, { name: 'confirming', entry: entries[0], group: [entries[0]] }];

  return async ({ samples, expected }) => {
    const session = new DecoderSession(recognizer);
    const events = [];
    const push = async (frame) => events.push(...(await session.push(frame, -Infinity, isAnswer(expected))));
    const isOver = () => ['heard', 'noise'].includes(events.at(-1)?.type);
    for (const frame of [...Array(QUIET_FRAMES_BEFORE).fill(QUIET), ...new Framer().push(samples)]) await push(frame);
    for (let frame = 0; !isOver() && frame < MAX_QUIET_FRAMES_AFTER; frame++) await push(QUIET);
    let heard;
    for (const event of events.filter(({ type }) => type === 'heard')) {
      const turn = { ...event, recognition: withEntries(event.recognition, entries) };
      heard = await interpreter.interpret(turn, isAnswer(expected) ? confirming : asking);
    }
    return heard?.recognition;
  };
}

async function unpruned(recognize) {
  const { pruning } = PROFILES[settings.model];
  const { spotting } = pruning;
  pruning.spotting = UNPRUNED;
  return recognize().finally(() => (pruning.spotting = spotting));
}

/** The ways take each clip in turn, so that other work on the machine slows them all alike. */
async function compare(ways, some) {
  const totals = Object.keys(ways).map((way) => ({ way, cpuUs: 0, errors: 0, unlike: 0 }));
  for (const clip of some) {
    let first;
    for (const total of totals) {
      const before = process.cpuUsage();
      const recognition = await ways[total.way](clip);
      const { user, system } = process.cpuUsage(before);
      const best = (isAnswer(clip.expected) ? recognition?.command : recognition?.candidates[0]?.entry.id) ?? '';
      total.cpuUs += user + system;
      if (best !== clip.expected.value) total.errors++;
      if (best !== (first ??= best)) total.unlike++;
    }
  }
  const audioMs = some.reduce((sum, { samples }) => sum + samples.length / SAMPLES_PER_MS, 0);
  return totals.map(({ way, cpuUs, errors, unlike }) => ({
    way,
    errors: `${errors} of ${some.length}`,
    'result unlike "once"': unlike,
    'ms of CPU a second': Number((cpuUs / audioMs).toFixed(2)),
    'times "once"': Number((cpuUs / totals[0].cpuUs).toFixed(2)),
  }));
}

for (const entries of [small, filledUp(large)]) {
  const recognizer = new Recognizer(model, graphsOf(await vocabularyOf(entries)), settings);
  const once = async ({ samples }) => withEntries(await recognizer.recognizeClip(samples), entries);
  const ways = {
    once,
    live: await liveWith(recognizer, entries, []),
    'live, urgent phrases': await liveWith(recognizer, entries, [URGENT]),
  };
  await compare(ways, clips.slice(-WARM_UP_CLIPS).concat(clips.slice(0, WARM_UP_CLIPS)));
  const withUnpruned = { ...ways, unpruned: (clip) => unpruned(() => once(clip)) };
  const rows = [];
  for (const said of ['names', 'yes or no']) {
    for (const condition of new Set(clips.map((clip) => clip.condition))) {
      const some = clips.filter(
        (clip) => clip.condition === condition && isAnswer(clip.expected) !== (said === 'names'),
      );
      const compared = await compare(values.unpruned && said === 'names' ? withUnpruned : ways, some);
      rows.push(...compared.map((row) => ({ said, condition, ...row })));
    }
  }
  console.log(`${entries.length} names`);
  console.table(rows);
}
