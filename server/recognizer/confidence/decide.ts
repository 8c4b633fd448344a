import type { Decision } from '../recognition.js';
import type { RankedMatch } from './rank.js';

const TRANSFER_CONFIDENCE = 0.95;
/** A question costs the caller less than starting again, so even a long shot is worth one. */
export const ASK_CONFIDENCE = 0.015;
/** The usual doubt, and about one phone wrong. With more, an unlisted name that shares a word may be wanted. */
const MAX_TRANSFER_MISFIT = 11;
/** A long name gathers more of the usual doubt. */
const MAX_MISFIT_PER_GAIN = 0.45;
/** A rival with this share of the best name's confidence could as well be the one. */
const CLOSE_RIVAL_RATIO = 0.3;

export interface Doubts {
  /** The network that is meant to answer did not put this name first. */
  isOnlyFromFallback: boolean;
  /** As in "this is Ann Lee" or "not Ann Lee". */
  isUnwanted: boolean;
}

export function isSure(best: RankedMatch): boolean {
  const maxMisfit = Math.max(MAX_TRANSFER_MISFIT, MAX_MISFIT_PER_GAIN * best.gain);
  return best.confidence >= TRANSFER_CONFIDENCE && best.misfit <= maxMisfit;
}

export function decide([best, rival]: RankedMatch[], doubts: Doubts): Decision {
  if (!best || best.confidence < ASK_CONFIDENCE) return 'reject';
  if (rival && rival.confidence >= Math.max(ASK_CONFIDENCE, CLOSE_RIVAL_RATIO * best.confidence)) return 'clarify';
  return isSure(best) && !doubts.isOnlyFromFallback && !doubts.isUnwanted ? 'transfer' : 'confirm';
}
