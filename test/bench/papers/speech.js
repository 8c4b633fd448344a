// The speech that the tables are made from. A clip is { samples, set, speaker?, text?, entry? }.
import { join } from 'node:path';
import { readWav } from '../../../dist/audio/wav.js';
import { readDirectoryFile } from '../../../dist/directory/directory-file.js';
import { shippedPath } from '../../../dist/shipped.js';
import { readManifest } from '../../../dist/tuning/manifest.js';
import {
  IN_GRAMMAR,
  OUT_OF_GRAMMAR,
  seededRandom,
  synthesize,
  TEST_VOICES,
  TRAINING_VOICES,
  WITHOUT_NAME,
} from './synthetic.js';

const random = seededRandom(1);
const pick = (list) => list[Math.floor(random() * list.length)];
const repeat = (count, make) => Array.from({ length: count }, make);
const withSamples = (clips) => Promise.all(clips.map(async (clip) => ({ ...clip, samples: await readWav(clip.path) })));

export async function loadSpeech(options) {
  const names = (await readDirectoryFile(shippedPath('directory/sample.csv'))).map(({ name }) => name);
  const asking = (set, count, carriers) =>
    repeat(count, () => {
      const entry = Math.floor(random() * names.length);
      return { set, entry, text: pick(carriers).replace('#', names[entry]) };
    });
  const scripts = [
    ...asking('name', 602, ['#']),
    ...asking('in grammar', 298, IN_GRAMMAR),
    ...asking('sentence', 880, OUT_OF_GRAMMAR),
    ...WITHOUT_NAME.map((text) => ({ set: 'no-name', text })),
  ];
  const synthetic = { title: 'Synthetic speech', names, clips: await synthesize(scripts, TEST_VOICES) };

  // As in the paper, the task is names in general: these are new pairs of the directory's words.
  const word = (end) => pick(names).split(' ').at(end);
  const otherNames = repeat(600, () => `${word(0)} ${word(-1)}`).filter((name) => !names.includes(name));
  const spoken = async (texts) => ({
    title: 'synthetic',
    clips: await synthesize(
      texts.map((text) => ({ text })),
      TRAINING_VOICES,
    ),
  });
  const recorded = async (manifest) => ({
    title: 'real',
    clips: await withSamples(await readManifest(manifest, new Set(), 'text')),
  });
  const training = {
    names: await spoken(otherNames),
    words: options.words
      ? await recorded(options.words)
      : await spoken([...new Set(names.flatMap((name) => name.split(' ')))]),
    sentences: options.sentences
      ? await recorded(options.sentences)
      : await spoken(
          otherNames.slice(0, 300).map((name) => pick([...IN_GRAMMAR, ...OUT_OF_GRAMMAR]).replace('#', name)),
        ),
  };
  return { training, tests: [synthetic, ...(options.recordings ? [await readRecordings(options.recordings)] : [])] };
}

async function readRecordings(folder) {
  const entries = await readDirectoryFile(join(folder, 'directory.csv'));
  const ids = entries.map(({ id }) => id);
  const clips = (await readManifest(join(folder, 'manifest.tsv'), new Set(ids)))
    .filter(({ condition, expected }) => condition !== 'noisy' && expected.kind !== 'command')
    .map((clip) => (clip.expected.kind === 'listed' ? { ...clip, entry: ids.indexOf(clip.expected.value) } : clip));
  return { title: 'Real speech', names: entries.map(({ name }) => name), clips: await withSamples(clips) };
}
