import type { Command, ShortTurn } from '../grammar/load-grammars.js';
import type { RankedMatch } from './rank.js';

/** "Yes" leads to a transfer, so it has to fit best. */
const MAX_MISFIT: Record<Command, number> = { yes: 9, no: 10, operator: 10 };
const MIN_LEAD: Record<Command, number> = { yes: 6, no: 2, operator: 4 };
/** A name in noise, or one such as "Payroll", is not far from "no"; a real command is far from every name. */
const NAME_BEATS_COMMAND_CONFIDENCE = 0.1;

/** The command that the whole turn was, if one clearly fits. */
export function chooseCommand(fits: { command: ShortTurn; misfit: number }[], name?: RankedMatch): Command | null {
  const [best, ...others] = fits.toSorted((a, b) => a.misfit - b.misfit);
  if (!best || best.command === 'hesitation' || best.misfit > MAX_MISFIT[best.command]) return null;
  if (name && name.confidence >= NAME_BEATS_COMMAND_CONFIDENCE) return null;
  const rival = others.find(({ command }) => command !== 'hesitation');
  return !rival || rival.misfit - best.misfit >= MIN_LEAD[best.command] ? best.command : null;
}
