import type { Pronunciation } from '../../lexicon/phones.js';

/** The boundary between scoring and search. All scores are natural logarithms; higher is better. */
export interface FrameScores {
  readonly frameCount: number;
  /** From a model that scores a turn without regard to what is searched for. */
  readonly output?: ModelOutput;
  /** From a model that can tell words from noise: when the last of them ended, or -Infinity. */
  readonly wordsEndMs?: number;
  /** When a frame starts. A model may leave out frames that hold nothing. */
  msAt(frame: number): number;
  /** A model whose units are costly scores only those that the search has active. */
  at(frame: number, activeUnits: () => Int32Array): ScoredFrame;
  /** Where scores are cheap to go over again: how well a chain of units fits somewhere in these frames. */
  fit?(units: number[], startFrame: number, endFrame: number): NameFit;
}

/** What a model made of a turn, as plain data, from which any thread can have the same scores at little cost. */
export interface ModelOutput {
  logProbabilities: Float32Array;
  wordStartLogOdds: Float32Array;
}

/** From `startFrame` up to, not including, `endFrame`. */
export interface Span {
  startFrame: number;
  endFrame: number;
}

/** How well one name explains its stretch of a turn. */
export interface NameFit {
  /** Its lead over any other speech. It grows with every phone that is heard. */
  gain: number;
  /** How far it falls short of a perfect match. It grows with every phone that is not. */
  misfit: number;
  weakerHalfGain: number;
  worseHalfMisfit: number;
  /** How unsure the model is of the stretch, whatever the name. */
  doubt: number;
}

/** Holds until the next frame is asked for. */
export interface ScoredFrame {
  readonly units: Float32Array;
  best(): number;
  /** The score of speech that is no name: the mean of the best `topN` active units, or silence if that is better. */
  anynode(topN: number): number;
}

export interface HmmState {
  readonly unit: number;
  /** Earned once by each path through the state, where it is part of a name. */
  readonly nameReward: number;
  /** Paid once by each path through the state. */
  readonly passScore: number;
  readonly loopScore: number;
  /** May be skipped. Never true of a chain's first or last state, or of two in a row. */
  readonly isOptional: boolean;
}

/** How phones become states. Equal states must be the same object, so that the prefix tree can share them. */
export interface Topology {
  readonly silence: HmmState;
  /** The chains that stand for other speech in the filler and garbage searches. */
  readonly fillers: readonly (readonly HmmState[])[];
  statesOf(pronunciation: Pronunciation): HmmState[];
}

/** Scores one turn. */
export interface TurnScorer {
  /** A model that works frame by frame returns the scores so far, always as the same object. */
  push(samples: Int16Array): FrameScores | undefined;
  /** The scores of all the audio so far. More may be pushed afterwards. */
  settle(): Promise<FrameScores>;
}

export interface AcousticModel {
  /** `known` is its output for the audio that will be pushed, if it has had that before. */
  startTurn(known?: ModelOutput): TurnScorer;
}
