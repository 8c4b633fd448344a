import type { NameFit } from '../acoustic/model.js';

/** A directory with more entries than this matches much speech by chance. */
const UNCROWDED_ENTRY_COUNT = 240;
const MAX_LEAD = 10;

export interface Match extends NameFit {
  entry: number;
  /** The part of its gain that it has for fitting the grammar. */
  grammarGain: number;
  /** If its gain counts a department too: that of the name alone. */
  nameGain?: number;
}

/** All that says whether the best of some matches, which come best first, was really said. */
export function evidenceOf([best, ...rivals]: Match[], entryCount: number) {
  const { gain, misfit, weakerHalfGain, worseHalfMisfit, doubt, grammarGain } = best!;
  // Entries that sound just the same are no sign of a poor match.
  const rival = rivals.find((match) => match.gain < gain);
  return {
    constant: 1,
    gain,
    misfit,
    weakerHalfGain,
    worseHalfMisfit,
    doubt,
    grammarGain,
    lead: Math.min(MAX_LEAD, gain - (rival?.gain ?? -Infinity)),
    logEntryCount: Math.log(entryCount),
    crowding: Math.log(Math.max(1, entryCount / UNCROWDED_ENTRY_COUNT)),
  };
}

export type Evidence = ReturnType<typeof evidenceOf>;

/** A multinomial logistic model, as `putthrough train confidence` fits it. */
export interface Calibration {
  /** From a lead in gain to log-odds between two names. */
  rivalScale: number;
  /** The weights that give the log-odds against a listed name: of an unlisted one like it, and of any other speech. */
  alternatives: { lookAlike?: Partial<Evidence>; other: Partial<Evidence> };
}

export function oddsOf(weights: Partial<Evidence> | undefined, evidence: Evidence): number {
  if (!weights) return 0;
  const terms = Object.entries(weights).map(([key, weight]) => weight * evidence[key as keyof Evidence]);
  return Math.exp(terms.reduce((sum, term) => sum + term));
}
