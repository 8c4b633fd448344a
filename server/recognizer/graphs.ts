import type { Phonetics } from './acoustic/load.js';
import type { Grammars, ShortTurn } from './grammar/load-grammars.js';
import { PROFILES } from './profiles.js';
import { compileNetwork } from './search/compile-network.js';
import type { Network } from './search/network.js';
import { anynodeGraph, fillerGraph, withWordPenalty, type WordGraph } from './search/word-graph.js';
import { usesFillers, type RecognizerSettings } from './settings.js';

export interface GraphSource {
  /** For each entry, the texts that callers may say for it. Results name an entry by its index here. */
  spokenForms: string[][];
  grammars: Grammars;
}

/** Every network that a turn is decoded with, for one version of the directory. */
export interface Graphs {
  entryCount: number;
  phoneReward: number;
  silenceUnit: number;
  anynode: Network;
  fsg: Network;
  /** Of the fillers or the garbage model, if that is the search which answers. */
  filler: Network | undefined;
  commands: Record<ShortTurn, Network>;
  unwanted: Record<'before' | 'after', Network>;
}

export function buildGraphs(
  { spokenForms, grammars }: GraphSource,
  { lexicon: { pronounce }, topology }: Phonetics,
  { model, search, entrancePenalty, wordPenalty }: RecognizerSettings,
): Graphs {
  const entries = spokenForms.map((forms) => forms.flatMap(pronounce));
  const compile = (graph: WordGraph, names: typeof entries = []) =>
    compileNetwork(graph, { topology, names, pronounce });
  const { yes, no, operator, hesitation } = grammars.commands;
  return {
    entryCount: entries.length,
    phoneReward: topology.phoneReward,
    silenceUnit: topology.silence.unit,
    anynode: compile(anynodeGraph(entrancePenalty), entries),
    fsg: compile(withWordPenalty(grammars.request, PROFILES[model].carrierWordPenalty), entries),
    filler: usesFillers(search) ? compile(fillerGraph(entrancePenalty, wordPenalty), entries) : undefined,
    commands: { yes: compile(yes), no: compile(no), operator: compile(operator), hesitation: compile(hesitation) },
    unwanted: { before: compile(grammars.unwanted.before), after: compile(grammars.unwanted.after) },
  };
}
