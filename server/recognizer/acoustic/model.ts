import type { Pronunciation } from '../../lexicon/phones.js';

/** The boundary between scoring and search. All scores are natural logarithms; higher is better. */
export interface FrameScores {
  readonly frameCount: number;
  /** A score for each of the model's units. */
  units(frame: number): Float32Array;
  /** The score of speech that is no name: the mean of the best `topN` units. */
  anynode(frame: number, topN: number): number;
}

export interface HmmState {
  readonly unit: number;
  readonly startsPhone: boolean;
  readonly loopScore: number;
  /** May be skipped. Never true of a chain's first or last state, or of two in a row. */
  readonly isOptional: boolean;
}

/** How phones become states. Equal states must be the same object, so that the prefix tree can share them. */
export interface Topology {
  readonly silence: HmmState;
  /** What each phone of a name adds to its path, whatever the audio. */
  readonly phoneReward: number;
  statesOf(pronunciation: Pronunciation): HmmState[];
}

export interface AcousticModel {
  readonly topology: Topology;
  score(samples: Int16Array): Promise<FrameScores>;
}
