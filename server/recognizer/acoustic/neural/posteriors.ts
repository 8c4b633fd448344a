import type { FrameScores, ModelOutput, NameFit, ScoredFrame } from '../model.js';
import { hearFrames, type HeardFrame } from './heard-frames.js';
import { fitName } from './name-fit.js';
import { phoneShareOf, poolFrames } from './pool-frames.js';
import { BLANK_UNIT, UNIT_COUNT } from './units.js';

/** What the network makes of one stretch of speech. */
export class Posteriors implements FrameScores {
  readonly frameCount: number;
  readonly output: ModelOutput;
  readonly heard: HeardFrame[];
  readonly #frames: ScoredFrame[];

  constructor(output: ModelOutput) {
    this.output = output;
    this.heard = hearFrames(poolFrames(output.logProbabilities, output.wordStartLogOdds));
    this.frameCount = this.heard.length;
    const allUnits = new Float32Array(this.frameCount * UNIT_COUNT);
    this.#frames = this.heard.map(({ probabilities, odds }, frame) => {
      const units = allUnits.subarray(frame * UNIT_COUNT, (frame + 1) * UNIT_COUNT);
      for (let unit = 0; unit < UNIT_COUNT; unit++) units[unit] = Math.log(odds[unit]!);
      return {
        units,
        best: () => anynodeScore(probabilities, 1),
        anynode: (topN) => anynodeScore(probabilities, topN),
      };
    });
  }

  /** Noise may pass for a phone in one frame, so it is the last but one that counts. */
  get wordsEndMs(): number {
    return this.heard.filter((frame) => phoneShareOf(frame) > 0.5).at(-2)?.endMs ?? -Infinity;
  }

  /** The network scores every unit at once, so all count as active. */
  at(frame: number): ScoredFrame {
    return this.#frames[frame]!;
  }

  msAt(frame: number): number {
    return this.heard[frame - 1]?.endMs ?? 0;
  }

  fit(units: number[], startFrame: number, endFrame: number): NameFit {
    return fitName(units, this.heard.slice(startFrame, endFrame));
  }
}

/** Posteriors fall off so steeply that the mean is taken of probabilities, not of their logarithms. */
function anynodeScore(probabilities: Float32Array, topN: number): number {
  const blank = probabilities[BLANK_UNIT]!;
  // No mean can beat a blank that holds most of the probability, as it does in most frames.
  if (blank > 0.5) return Math.log(blank);
  const best = probabilities.toSorted().subarray(-topN);
  return Math.log(Math.max(blank, best.reduce((sum, probability) => sum + probability) / best.length));
}
