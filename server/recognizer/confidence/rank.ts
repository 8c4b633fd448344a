import { evidenceOf, oddsOf, type Calibration, type Match } from './calibration.js';

export type Ranked<Kind extends Match = Match> = Kind & {
  confidence: number;
  /** The chance that one of the matches was said, rather than something that is not even like them. */
  plausibility: number;
};

/** The best match of each entry, best first. */
export function bestOfEach<Kind extends Match>(matches: Kind[]): Kind[] {
  const listed = new Set<number>();
  return matches.toSorted((a, b) => b.gain - a.gain).filter(({ entry }) => !listed.has(entry) && listed.add(entry));
}

/**
 * A name's confidence is its share among its rivals, times the chance that one of them was said. So a good grammar
 * result strengthens the same name, and weakens a different one.
 */
export function rank<Kind extends Match>(all: Kind[], entryCount: number, calibration: Calibration): Ranked<Kind>[] {
  const matches = bestOfEach(all);
  const [best] = matches;
  if (!best) return [];
  const evidence = evidenceOf(matches, entryCount);
  const otherOdds = oddsOf(calibration.alternatives.other, evidence);
  const plausibility = 1 / (1 + otherOdds);
  // A department says nothing, for or against, about a look-alike name.
  const ofName = { ...evidence, gain: best.nameGain ?? best.gain };
  const listed = 1 / (1 + otherOdds + oddsOf(calibration.alternatives.lookAlike, ofName));
  const weightOf = ({ gain }: Match) => Math.exp(calibration.rivalScale * (gain - best.gain));
  const totalWeight = matches.reduce((sum, match) => sum + weightOf(match), 0);
  return matches.map((match) => ({ ...match, plausibility, confidence: (listed * weightOf(match)) / totalWeight }));
}
