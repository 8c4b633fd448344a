import { readFileSync } from 'node:fs';
import { shippedPath } from '../shipped.js';
import type { Calibration } from './confidence/calibration.js';
import type { Thresholds } from './confidence/decide.js';
import type { Pruning } from './search/decoder.js';

/** How far a path falls short of others over the same frames, in a model's own units. */
export interface Shortfall {
  /** Of the best unit at each frame. */
  belowBest: number;
  frameCount: number;
}

/** All that has to be tuned anew for a kind of acoustic model, because it depends on the scale of its scores. */
export interface Profile {
  leadingTopN: number;
  trailingTopN: number;
  entrancePenalty: number;
  /** With more, a name would be pruned as it began. */
  maxEntrancePenalty: number;
  entryEmphasis: number;
  /** What each word of the grammar costs. Were they free, "um" and "hello" would take the start of a name for their own. */
  carrierWordPenalty: number;
  pruning: {
    /** For the searches that spot a name among other speech. */
    spotting: Pruning;
    /** For the grammar, when it is the one that answers. */
    grammar: Pruning;
    /** For the searches that only matter when they fit well. */
    narrow: Pruning;
    /** For a second name, or part of one. */
    plain: Pruning;
    /** For speech so unlike any name that none survives the usual beam. */
    widest?: Pruning;
  };
  /** The tolerance d of the degree of match. */
  matchTolerance: number;
  /** Where the two kinds of error are equal on the development split of `npm run bench:papers`. */
  thresholds: Record<'alone' | 'together', { match: number; stability: number }>;
  /** How much the words around a name may add to its gain over the anynodes. */
  maxGainAroundName: number;
  /** This and the next two bring scores to the scale that confidence is reckoned on, which is the neural model's. */
  gainScale: number;
  /** For a model that takes no second look at a name. */
  nameMisfit?(shortfall: Shortfall): number;
  /** `belowSpotted` is counted from the best path of the anynode search, through a name or not. */
  commandMisfit(shortfall: Shortfall & { belowSpotted: number }): number;
  calibration: Calibration;
  decisions: Thresholds;
  /** A name in noise, or one such as "Payroll", is not far from "no"; a real command is far from every name. */
  nameBeatsCommandConfidence: number;
  /** A sentence that fits the grammar is more likely to hold a name, and cannot hide one inside other words. */
  grammarBonus: number;
  /** "This is" need not be heard well, since all it causes is a question. */
  minUnwantedGain: number;
}

export const PROFILES = {
  neural: {
    leadingTopN: 2,
    trailingTopN: 2,
    entrancePenalty: 4,
    maxEntrancePenalty: 12,
    entryEmphasis: 0,
    carrierWordPenalty: 0,
    pruning: {
      spotting: { beam: 20, unitBeam: 10, maxTokens: 1200, maxLag: 9, slack: 0 },
      grammar: { beam: 25, unitBeam: 12, maxTokens: 1000, maxLag: Infinity },
      narrow: { beam: 22, unitBeam: 9, maxTokens: 120, maxLag: 14 },
      plain: { beam: 14, unitBeam: 7, maxTokens: 70, maxLag: 5 },
      widest: { beam: 40, unitBeam: Infinity, maxTokens: 800, maxLag: Infinity },
    },
    matchTolerance: 1,
    thresholds: { alone: { match: 0.25, stability: 0.17 }, together: { match: 0.58, stability: 0.17 } },
    maxGainAroundName: Infinity,
    gainScale: 1,
    commandMisfit: ({ belowBest }) => belowBest,
    calibration: JSON.parse(readFileSync(shippedPath('models/confidence.json'), 'utf8')) as Calibration,
    decisions: {
      minPlausibility: 0.42,
      // Among thousands, some name fits a misheard one well, and more often than the calibration's trials show.
      isSure: ({ confidence }, entryCount) => 1 - confidence <= 0.1 / Math.max(1, Math.sqrt(entryCount / 500)),
    },
    nameBeatsCommandConfidence: 0.1,
    grammarBonus: 4,
    minUnwantedGain: 2,
  },
  gmm: {
    leadingTopN: 18,
    trailingTopN: 18,
    entrancePenalty: 0,
    maxEntrancePenalty: 200,
    entryEmphasis: 1.2,
    carrierWordPenalty: 55,
    pruning: {
      spotting: { beam: 450, unitBeam: 25, maxTokens: 2500, maxLag: 70 },
      grammar: { beam: 400, unitBeam: 25, maxTokens: 1200, maxLag: Infinity },
      narrow: { beam: 130, unitBeam: 20, maxTokens: 120, maxLag: 130 },
      plain: { beam: 130, unitBeam: 20, maxTokens: 120, maxLag: 70 },
      widest: { beam: 400, unitBeam: Infinity, maxTokens: 1500, maxLag: Infinity },
    },
    matchTolerance: 3,
    thresholds: { alone: { match: 0.52, stability: -17 }, together: { match: 0.58, stability: -31 } },
    maxGainAroundName: 0,
    gainScale: 0.035,
    // Even the right state trails the best by about 3 a frame, and a short name is easily matched by chance.
    nameMisfit: ({ belowBest, frameCount }) => 13 + 0.04 * (belowBest - 3 * frameCount),
    commandMisfit: ({ belowSpotted, belowBest, frameCount }) =>
      belowBest > 3.2 * frameCount ? Infinity : 8 + belowSpotted / 10,
    // Set by hand, so this confidence orders results but is no probability.
    calibration: { rivalScale: 0.45, alternatives: { other: { gain: -0.3, misfit: 0.3, crowding: 0.5 } } },
    decisions: {
      minPlausibility: 0.03,
      // The usual doubt, which a long name gathers more of, and about one phone wrong.
      isSure: ({ confidence, misfit, gain }) => confidence >= 0.95 && misfit <= Math.max(11, 0.45 * gain),
    },
    nameBeatsCommandConfidence: 0.5,
    grammarBonus: 1,
    minUnwantedGain: 0,
  },
} satisfies Record<string, Profile>;

/** Most turns hold none of the phrases that a second hearing is for, and then no best guess is wanted. */
export function forSecondHearing(profile: Profile): Profile {
  const { spotting, grammar, narrow, plain } = profile.pruning;
  return { ...profile, pruning: { spotting, grammar, narrow, plain } };
}
