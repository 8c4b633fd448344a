import type { Command, ShortTurn } from '../grammar/load-grammars.js';

/** "Yes" leads to a transfer, so it has to fit best. */
const MAX_MISFIT: Record<Command, number> = { yes: 9, no: 10, operator: 10 };
const MIN_LEAD: Record<Command, number> = { yes: 6, no: 2, operator: 4 };

/** The command that the whole turn was, if one clearly fits. */
export function chooseCommand(fits: { command: ShortTurn; misfit: number }[]): Command | null {
  const [best, ...others] = fits.toSorted((a, b) => a.misfit - b.misfit);
  if (!best || best.command === 'hesitation' || best.misfit > MAX_MISFIT[best.command]) return null;
  const rival = others.find(({ command }) => command !== 'hesitation');
  return !rival || rival.misfit - best.misfit >= MIN_LEAD[best.command] ? best.command : null;
}
