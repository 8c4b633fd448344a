import { chooseCommand } from '../confidence/choose-command.js';
import { decide } from '../confidence/decide.js';
import { passesChecks } from '../confidence/degrees.js';
import { rank, type Ranked } from '../confidence/rank.js';
import type { Command, ShortTurn } from '../grammar/load-grammars.js';
import type { Recognition } from '../recognition.js';
import type { LocatedMatch } from '../match-reader.js';
import type { TurnSearch } from '../turn-search.js';
import { ShortForms, type Request } from './short-forms.js';
import { isUnwanted, weighTwoNames } from './wanted-name.js';

const MAX_CANDIDATES = 5;
const MAX_COMMAND_MS = 4000;

/** What the caller wants, from the searches over their turn. */
export function interpret(search: TurnSearch, speechMs: number): Recognition {
  const { graphs, settings, profile } = search;
  const answering = search.names(settings.search);
  const written = rank<Request>(search.writtenNames(), graphs.entryCount, profile.calibration);
  const command = speechMs <= MAX_COMMAND_MS ? findCommand(search, written[0]) : null;
  const { ranked, needsQuestion } = command ? { ranked: written, needsQuestion: true } : findRequests(search, written);

  const [best] = ranked;
  const isOnlyFromFallback = !answering.some(({ entry }) => entry === best?.entry);
  const isRefused = command !== null || !passesChecks(answering[0]?.degrees, settings);
  const decision = isRefused ? 'reject' : decide(ranked, needsQuestion || isOnlyFromFallback, profile.decisions);
  const summary = ([match]: LocatedMatch[]) => (match ? { entry: match.entry, score: round(match.gain) } : null);
  return {
    decision,
    candidates: ranked
      .slice(0, MAX_CANDIDATES)
      .map(({ entry, confidence }) => ({ entry, confidence: round(confidence) })),
    namesakes: (decision !== 'reject' && best?.namesakes) || [],
    isInferred: best?.isInferred ?? false,
    anynode: summary(search.names('anynode')),
    fsg: summary(search.names('fsg')),
    command,
    speechMs,
    nameSpan: best ? { startMs: search.scores.msAt(best.startFrame), endMs: search.scores.msAt(best.endFrame) } : null,
  };
}

function findCommand(search: TurnSearch, name: Ranked | undefined): Command | null {
  const { graphs, profile } = search;
  if ((name?.confidence ?? 0) >= profile.nameBeatsCommandConfidence) return null;
  const commands = Object.entries(graphs.commands);
  return chooseCommand(
    commands.map(([kind, network]) => ({ command: kind as ShortTurn, misfit: search.misfitOf(network) })),
  );
}

/** The search spots one written name, but a caller may give part of one, add a department, or give their own too. */
function findRequests(
  search: TurnSearch,
  written: Ranked<LocatedMatch>[],
): { ranked: Ranked<Request>[]; needsQuestion: boolean } {
  const { graphs, profile } = search;
  const ranking = (requests: Request[]) => rank(requests, graphs.entryCount, profile.calibration);
  const isPlausible = (match?: Ranked): match is Ranked =>
    match !== undefined && match.plausibility >= profile.decisions.minPlausibility;
  const isSure = (match: Ranked) => profile.decisions.isSure(match, graphs.entryCount);
  const namesAround = (match: LocatedMatch) =>
    Object.values(search.around(match)).flatMap((span) => search.namesIn(span));

  const [first] = written;
  const others = isPlausible(first) ? namesAround(first) : [];
  const shortForms = new ShortForms(search);
  const hasParts = graphs.parts.table.kind.length > 0;
  const ranked = ranking([
    ...written,
    ...(graphs.parts.hasDepartments && isPlausible(first) ? shortForms.withDepartment(written, others) : []),
    ...((first && isSure(first)) || !hasParts ? [] : [...shortForms.alone(), ...shortForms.inPairs()]),
  ]);
  const [best] = ranked;
  if (!isPlausible(best)) return { ranked, needsQuestion: true };

  const isSameStretch = best.startFrame === first?.startFrame && best.endFrame === first.endFrame && isPlausible(first);
  const [second] = ranking((isSameStretch ? others : namesAround(best)).filter(({ entry }) => entry !== best.entry));
  const both = weighTwoNames(best, second, search);
  if (both) return { ranked: both, needsQuestion: true };
  // "Will Yu" is in "will you send it".
  const mayBeWords = graphs.ordinaryNames.includes(best.entry) && best.grammarGain <= 0;
  return { ranked, needsQuestion: !isSure(best) || best.isInferred === true || mayBeWords || isUnwanted(best, search) };
}

function round(value: number): number {
  return Math.round(value * 1e4) / 1e4;
}
