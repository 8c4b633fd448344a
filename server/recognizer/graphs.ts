import type { Phonetics } from './acoustic/load.js';
import type { Grammars, ShortTurn } from './grammar/load-grammars.js';
import { tabulateParts, type NamePart, type PartTable } from './meaning/part-table.js';
import { PROFILES } from './profiles.js';
import { compileNetwork, compileNetworks } from './search/compile-network.js';
import type { Network } from './search/network.js';
import { anynodeGraph, aroundName, fillerGraph, withWordPenalty, type WordGraph } from './search/word-graph.js';
import { usesFillers, type RecognizerSettings } from './settings.js';

/** The lexicon is surer of its best guess than callers bear out. */
const PRONUNCIATION_SCALE = 0.3;

export interface GraphSource {
  /** For each entry, the texts that callers may say for it. Results name an entry by its index here. */
  spokenForms: string[][];
  parts?: NamePart[];
  /** The entries whose whole name sounds like ordinary words. */
  ordinaryNames?: number[];
  grammars: Grammars;
}

type Sides = Record<'before' | 'after', Network>;

/** Every network that a turn is decoded with, for one version of the directory. */
export interface Graphs {
  entryCount: number;
  ordinaryNames: number[];
  silenceUnit: number;
  anynode: Network;
  fsg: Network;
  /** Of the fillers or the garbage model, if that is the search which answers. */
  filler: Network | undefined;
  /** The same two networks, with parts of names in place of entries. */
  parts: { anynode: Network; fsg: Network; table: PartTable; hasDepartments: boolean };
  commands: Record<ShortTurn, Network>;
  /** The words on each side of a name that is asked for, and of one that is not. */
  wanted: Sides;
  unwanted: Sides;
}

export function buildGraphs(
  { spokenForms, parts = [], ordinaryNames = [], grammars }: GraphSource,
  { lexicon: { pronounce }, topology }: Phonetics,
  { model, search, entrancePenalty, wordPenalty }: RecognizerSettings,
): Graphs {
  const { gainScale, carrierWordPenalty } = PROFILES[model];
  function* waysToSay(names: string[][]) {
    for (const forms of names)
      yield forms
        .flatMap(pronounce)
        .map(({ words, score }) => ({ words, score: (PRONUNCIATION_SCALE * score) / gainScale }));
  }
  const compile = (graph: WordGraph) => compileNetwork(graph, { topology, pronounce });
  const marker = (graph: WordGraph) => compileNetwork(graph, { topology, pronounce, rewardsWords: true });
  const sides = ({ before, after }: Grammars['unwanted']) => ({ before: marker(before), after: marker(after) });
  const request = withWordPenalty(grammars.request, carrierWordPenalty);
  const networksOf = (names: string[][], ...more: WordGraph[]) =>
    compileNetworks([anynodeGraph(entrancePenalty), request, ...more], {
      topology,
      pronounce,
      names: waysToSay(names),
    });
  const fillerGraphs = usesFillers(search) ? [fillerGraph(entrancePenalty, wordPenalty)] : [];
  const [anynode, fsg, filler] = networksOf(spokenForms, ...fillerGraphs);
  const [partsAnynode, partsFsg] = networksOf(parts.map((part) => part.spokenForms));
  const { yes, no, operator, hesitation } = grammars.commands;
  return {
    entryCount: spokenForms.length,
    ordinaryNames,
    silenceUnit: topology.silence.unit,
    anynode,
    fsg,
    filler,
    parts: {
      anynode: partsAnynode,
      fsg: partsFsg,
      table: tabulateParts(parts),
      hasDepartments: parts.some(({ kind }) => kind === 'department'),
    },
    commands: { yes: compile(yes), no: compile(no), operator: compile(operator), hesitation: compile(hesitation) },
    wanted: sides(aroundName(request)),
    unwanted: sides(grammars.unwanted),
  };
}
