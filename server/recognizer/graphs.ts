import { pronounce } from '../lexicon/pronounce.js';
import { ctcTopology } from './acoustic/neural/ctc-topology.js';
import type { Grammars, ShortTurn } from './grammar/load-grammars.js';
import { compileNetwork } from './search/compile-network.js';
import type { Network } from './search/network.js';
import { anynodeGraph, type WordGraph } from './search/word-graph.js';

export interface GraphSource {
  /** For each entry, the texts that callers may say for it. Results name an entry by its index here. */
  spokenForms: string[][];
  grammars: Grammars;
  entrancePenalty: number;
}

/** Every network that a turn is decoded with, for one version of the directory. */
export interface Graphs {
  entryCount: number;
  entrancePenalty: number;
  phoneReward: number;
  anynode: Network;
  fsg: Network;
  commands: Record<ShortTurn, Network>;
  unwanted: Record<'before' | 'after', Network>;
}

export function buildGraphs({ spokenForms, grammars, entrancePenalty }: GraphSource): Graphs {
  const entries = spokenForms.map((forms) => forms.flatMap(pronounce));
  const compile = (graph: WordGraph, names: typeof entries = []) =>
    compileNetwork(graph, { topology: ctcTopology, names, pronounce });
  const { yes, no, operator, hesitation } = grammars.commands;
  return {
    entryCount: entries.length,
    entrancePenalty,
    phoneReward: ctcTopology.phoneReward,
    anynode: compile(anynodeGraph(entrancePenalty), entries),
    fsg: compile(grammars.request, entries),
    commands: { yes: compile(yes), no: compile(no), operator: compile(operator), hesitation: compile(hesitation) },
    unwanted: { before: compile(grammars.unwanted.before), after: compile(grammars.unwanted.after) },
  };
}
