// The recordings of a manifest, in which each name comes alone and then in its sentence, clean and then noisy.
import { FRAME_MS, frameLevelsDb } from '../../../dist/audio/samples.js';
import { readWav } from '../../../dist/audio/wav.js';
import { readDirectoryFile } from '../../../dist/directory/directory-file.js';
import { readManifest } from '../../../dist/tuning/manifest.js';

export const WORD_DB = -45;
export const PROMPT_OVER_MS = 700;
/** The quiet that every clip has at either end. */
export const PADDING_MS = 300;
const PADDING_SAMPLES = 8 * PADDING_MS;
/** Names were cut from their sentences at multiples of 10 ms. */
const CUT_STEP_SAMPLES = 80;
const SOUND_RANGE_DB = 35;

export async function readRecordings(manifest, directoryFile) {
  const entries = await readDirectoryFile(directoryFile);
  const clips = await readManifest(manifest, new Set(entries.map(({ id }) => id)));
  for (const clip of clips) clip.samples = await readWav(clip.path);
  const of = (condition, set) => clips.filter((clip) => clip.condition === condition && clip.set === set);
  for (const set of new Set(clips.map((clip) => clip.set))) {
    of('noisy', set).forEach((clip, index) => {
      const clean = of('clean', set)[index].samples;
      clip.noise = clip.samples.map((sample, at) => sample - clean[at]);
    });
  }
  const nameEndsMs = of('clean', 'name').map(({ samples }, index) =>
    findEndMs(samples, of('clean', 'sentence')[index].samples),
  );

  /** One for each clip that asks for someone: whom, where the name ends, and the speaker's other recording. */
  const requests = (condition) =>
    of(condition, 'name').flatMap((name, index) => {
      const sentence = of(condition, 'sentence')[index];
      const wanted = entries.find(({ id }) => id === name.expected.value);
      return [
        { clip: name, other: sentence, wanted, nameEndMs: lastSoundMs(of('clean', 'name')[index].samples) },
        { clip: sentence, other: name, wanted, nameEndMs: nameEndsMs[index] },
      ];
    });
  return { entries, of, requests };
}

/** The cut leaves a little quiet after a name, which would flatter the time to reply. */
export function lastSoundMs(samples) {
  const levelsDb = frameLevelsDb(samples);
  const floorDb = Math.max(...levelsDb) - SOUND_RANGE_DB;
  return FRAME_MS * (levelsDb.findLastIndex((db) => db > floorDb) + 1);
}

function findEndMs(padded, sentence) {
  const name = padded.subarray(PADDING_SAMPLES, -PADDING_SAMPLES);
  let best = { likeness: -1 };
  for (let start = 0; start + name.length <= sentence.length; start += CUT_STEP_SAMPLES) {
    let [product, energy] = [0, 1];
    for (let index = 0; index < name.length; index += 4) {
      product += name[index] * sentence[start + index];
      energy += sentence[start + index] ** 2;
    }
    if (product / Math.sqrt(energy) > best.likeness) best = { likeness: product / Math.sqrt(energy), start };
  }
  return best.start / 8 + lastSoundMs(padded) - PADDING_MS;
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
export const outOf = (count, total) => `${count}/${total} (${((100 * count) / total).toFixed(1)}%)`;
