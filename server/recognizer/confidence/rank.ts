/** How well one name explains a turn. Both measures are natural logarithms. */
export interface Match {
  entry: number;
  /** The lead of its path over the anynodes alone. It grows with every phone that is heard. */
  gain: number;
  /** How far its phones fall short of the best ones at each frame. It grows with every phone that is not. */
  misfit: number;
}

export interface RankedMatch extends Match {
  confidence: number;
}

/** Frames are far from independent, so raw score differences overstate the odds. */
const RIVAL_SCALE = 0.45;
const LISTED_SCALE = 0.3;
/** The directory size at which the scales were chosen. A larger one matches more speech by chance. */
const REFERENCE_ENTRY_COUNT = 240;

/**
 * Merges the two networks' names, best first. A name's confidence is its share among its rivals, times the chance that
 * any listed name was said. So a good grammar result strengthens the same name, and weakens a different one.
 */
export function rank(anynode: Match[], grammar: Match[], entryCount: number, grammarBonus: number): RankedMatch[] {
  const favoured = grammar.map((match) => ({ ...match, gain: match.gain + grammarBonus }));
  const matches = [...anynode, ...favoured]
    .sort((a, b) => b.gain - a.gain)
    .filter((match, index, all) => all.findIndex(({ entry }) => entry === match.entry) === index);
  const [best] = matches;
  if (!best) return [];

  const crowding = 0.5 * Math.log(Math.max(1, entryCount / REFERENCE_ENTRY_COUNT));
  const listed = 1 / (1 + Math.exp(crowding - LISTED_SCALE * (best.gain - best.misfit)));
  const weightOf = ({ gain }: Match) => Math.exp(RIVAL_SCALE * (gain - best.gain));
  const totalWeight = matches.reduce((sum, match) => sum + weightOf(match), 0);
  return matches.map((match) => ({ ...match, confidence: (listed * weightOf(match)) / totalWeight }));
}
