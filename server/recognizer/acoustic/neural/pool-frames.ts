import { BLANK_UNIT, OUTPUT_COUNT } from './units.js';

export const OUTPUT_FRAME_MS = 24;
const MAX_JOINED_FRAMES = 3;
const MAX_JOINED_SPEECH = 0.08;

/** One or more of the network's frames. */
export interface PooledFrame {
  endMs: number;
  probabilities: Float32Array;
  /** That a phone here is the first of a word. */
  wordStart: number;
}

/**
 * Most frames are nearly all blank. A few such are joined into one, which halves the search. They are not dropped,
 * because what little they have of a phone may be all that noise has left of it.
 */
export function poolFrames(logProbabilities: Float32Array, wordStartLogOdds: Float32Array): PooledFrame[] {
  const all = new Float32Array(logProbabilities.length);
  for (let index = 0; index < all.length; index++) all[index] = Math.exp(logProbabilities[index]!);
  const pooled: PooledFrame[] = [];
  let joinedCount = 0;
  for (const [frame, logOdds] of wordStartLogOdds.entries()) {
    const probabilities = all.subarray(frame * OUTPUT_COUNT, (frame + 1) * OUTPUT_COUNT);
    const next = { endMs: (frame + 1) * OUTPUT_FRAME_MS, probabilities, wordStart: 1 / (1 + Math.exp(-logOdds)) };
    const last = pooled.at(-1);
    if (last && ++joinedCount < MAX_JOINED_FRAMES && phoneShareOf(last) + phoneShareOf(next) < MAX_JOINED_SPEECH)
      join(last, next);
    else {
      pooled.push(next);
      joinedCount = 0;
    }
  }
  return pooled;
}

export function phoneShareOf({ probabilities }: PooledFrame): number {
  return 1 - probabilities[BLANK_UNIT]!;
}

function join(frame: PooledFrame, next: PooledFrame): void {
  const nextShare = phoneShareOf(next) / (phoneShareOf(frame) + phoneShareOf(next)) || 0;
  frame.endMs = next.endMs;
  frame.wordStart += nextShare * (next.wordStart - frame.wordStart);
  frame.probabilities[BLANK_UNIT]! -= phoneShareOf(next);
  for (let output = 1; output < OUTPUT_COUNT; output++) frame.probabilities[output]! += next.probabilities[output]!;
}
