import type { FrameScores, ScoredFrame } from '../model.js';
import { BLANK_UNIT, UNIT_COUNT } from './ctc-topology.js';

/** The network's log-probabilities for one stretch of speech. */
export class Posteriors implements FrameScores {
  readonly frameCount: number;
  readonly #frames: ScoredFrame[];

  constructor(logProbabilities: Float32Array) {
    this.frameCount = logProbabilities.length / UNIT_COUNT;
    this.#frames = Array.from({ length: this.frameCount }, (_, frame) => {
      const units = logProbabilities.subarray(frame * UNIT_COUNT, (frame + 1) * UNIT_COUNT);
      return { units, best: () => anynodeScore(units, 1), anynode: (topN) => anynodeScore(units, topN) };
    });
  }

  /** The network scores every unit at once, so all count as active. */
  at(frame: number): ScoredFrame {
    return this.#frames[frame]!;
  }
}

/** Posteriors fall off so steeply that the mean is taken of probabilities, not of their logarithms. */
function anynodeScore(units: Float32Array, topN: number): number {
  const blank = units[BLANK_UNIT]!;
  // No mean can beat a blank that holds most of the probability, as it does in most frames.
  if (blank > -Math.LN2) return blank;
  const best = units.toSorted().subarray(-topN);
  return Math.max(blank, Math.log(best.reduce((sum, score) => sum + Math.exp(score), 0) / best.length));
}
