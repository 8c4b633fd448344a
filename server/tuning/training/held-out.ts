import { hashOf } from '../../access/tokens.js';
import { InputError } from '../../errors.js';
import type { Clip } from '../manifest.js';

const HELD_OUT_SHARE = 1 / 4;

/** Sets a quarter of the speakers aside. Which ones depends on their names alone, so that runs can be compared. */
export function holdOutSpeakers(clips: Clip[]): { training: Clip[]; heldOut: Clip[]; heldOutSpeakers: string[] } {
  const unnamed = clips.find(({ speaker }) => !speaker);
  if (unnamed)
    throw new InputError(
      `${unnamed.place}: speaker is empty, and is needed to test on other voices than are trained on`,
    );
  const speakers = [
    ...new Set(clips.filter(({ expected }) => expected.kind === 'listed').map(({ speaker }) => speaker)),
  ];
  if (speakers.length < 2) throw new InputError('The manifest needs listed names from at least two speakers');
  const heldOutSpeakers = speakers
    .sort((a, b) => hashOf(a).localeCompare(hashOf(b)))
    .slice(0, Math.ceil(HELD_OUT_SHARE * speakers.length));
  const heldOut = new Set(heldOutSpeakers);
  return {
    training: clips.filter(({ speaker }) => !heldOut.has(speaker)),
    heldOut: clips.filter(({ speaker }) => heldOut.has(speaker)),
    heldOutSpeakers,
  };
}
