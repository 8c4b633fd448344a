// The filler paper: monophone loops by training data and by mixtures. As there, a search has three keywords.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { trainFillers } from '../../../dist/tuning/training/fillers.js';
import { writeModel } from '../../../dist/tuning/training/write-model.js';
import { alignedFrames, englishModel, makeSystem, printTable, share, smallDirectories } from './systems.js';

const KEYWORD_COUNT = 3;
const MAX_KEYWORD_CLIPS = 450;
// prettier-ignore
const TRAININGS = [['words', 5], ['both', 5], ['sentences', 1], ['sentences', 3], ['sentences', 5], ['sentences', 7]];

export async function fillerTables({ tests, training }) {
  const [words, sentences] = [await alignedFrames(training.words.clips), await alignedFrames(training.sentences.clips)];
  const frames = { words, sentences, both: [...words, ...sentences] };
  const scratch = mkdtempSync(join(tmpdir(), 'putthrough-bench-'));
  const rows = tests.map(() => []);
  for (const [data, gaussianCount] of TRAININGS) {
    const fillerFolder = join(scratch, `${data}-${gaussianCount}`);
    const { files, phones } = trainFillers(frames[data], englishModel, { kind: 'fillers', gaussianCount });
    await writeModel(fillerFolder, files);
    const system = await makeSystem({ search: 'filler', fillerFolder });
    for (const [index, test] of tests.entries())
      rows[index].push([data, phones.length, gaussianCount, ...(await measure(system, test))]);
  }
  rmSync(scratch, { recursive: true });
  const sources = `${training.words.title} words and ${training.sentences.title} sentences`;
  for (const [index, { title }] of tests.entries()) {
    printTable(
      `${title}: fillers trained on ${sources}`,
      ['Data', 'Phones', 'Gaussians', 'CA', 'FAK', 'FR', 'CR', 'FAO'],
      rows[index],
    );
  }
}

/** Every clip is also tried against three names that it does not hold. */
async function measure(system, { names, clips }) {
  const directoriesFor = smallDirectories(names, KEYWORD_COUNT);
  const stride = Math.max(1, Math.floor(clips.length / MAX_KEYWORD_CLIPS));
  const [withKeyword, without] = [[], []];
  for (const [index, clip] of clips.filter((_, index) => index % stride === 0).entries()) {
    const scores = await system.score(clip);
    const spot = (directory) => {
      const [best] = system.search(scores, directory).names('filler');
      return best?.lead > 0 ? directory[best.entry] : undefined;
    };
    const { own, other } = directoriesFor(clip, index);
    if (own) withKeyword.push({ said: names[clip.entry], spotted: spot(own) });
    without.push(spot(other));
  }
  return [
    share(withKeyword, ({ said, spotted }) => spotted === said),
    share(withKeyword, ({ said, spotted }) => spotted && spotted !== said),
    share(withKeyword, ({ spotted }) => !spotted),
    share(without, (spotted) => !spotted),
    share(without, (spotted) => spotted),
  ];
}
