import { readWav } from '../../audio/wav.js';
import type { Entry } from '../../directory/entry.js';
import { spokenForms } from '../../directory/spoken-forms.js';
import type { Clip } from '../manifest.js';
import type { AlignedFrame, Aligner } from './aligner.js';

export interface TrainingSpeech {
  frames: AlignedFrame[];
  usedClips: number;
  /** Those with neither a text nor a listed name, and those that do not fit what they are said to hold. */
  skippedClips: number;
}

/** A clip with a text is used whole. One that only names an entry gives the frames of that name. */
export async function alignClips(clips: Clip[], entries: Entry[], aligner: Aligner): Promise<TrainingSpeech> {
  const entriesById = new Map(entries.map((entry) => [entry.id, entry]));
  const aligned: AlignedFrame[][] = [];
  for (const { path, text, expected } of clips) {
    const entry = expected.kind === 'listed' ? entriesById.get(expected.value) : undefined;
    if (text) aligned.push(await aligner.alignText(await readWav(path), text));
    else if (entry) aligned.push(await aligner.alignName(await readWav(path), spokenForms(entry)));
  }
  const usedClips = aligned.filter((frames) => frames.length > 0).length;
  return { frames: aligned.flat(), usedClips, skippedClips: clips.length - usedClips };
}
