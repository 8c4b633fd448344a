import { InputError } from '../../errors.js';
import type { WeightedPronunciation } from '../../lexicon/phones.js';
import type { Topology } from '../acoustic/model.js';
import { NetworkBuilder } from './network-builder.js';
import { LEADING_ANYNODE, NO_NAME, NO_NODE, TRAILING_ANYNODE, type Network } from './network.js';
import { PrefixTree, type Entrance } from './prefix-tree.js';
import { arcsByJunction, reachableFrom, type WordArc, type WordGraph } from './word-graph.js';

/** A search keeps track of every node once for each use of the names. */
const MAX_NODES_TIMES_USES = 20_000_000;

export interface Vocabulary {
  topology: Topology;
  /** The ways to say each name. The decoder reports a name by its index here. */
  names?: Iterable<readonly WeightedPronunciation[]>;
  /** For words that are spotted as a name is, and so earn what it would. */
  rewardsWords?: boolean;
  pronounce(text: string): WeightedPronunciation[];
}

export function compileNetwork(graph: WordGraph, vocabulary: Vocabulary): Network {
  return compileNetworks([graph], vocabulary)[0];
}

/** The names are most of a network, so these all lie in the same arrays, with one tree of names between them. */
export function compileNetworks<const Graphs extends readonly WordGraph[]>(graphs: Graphs, vocabulary: Vocabulary) {
  const builder = new NetworkBuilder();
  const nameEntrances = addNames(builder, vocabulary);
  const outlines = graphs.map((graph) => addGraph(builder, graph, nameEntrances, vocabulary));
  const nodes = builder.build();
  if (outlines.some(({ afterName }) => afterName.length * nodes.unit.length > MAX_NODES_TIMES_USES)) {
    throw new InputError('The search network is too large: use <name> in fewer places in the grammar');
  }
  return outlines.map((outline): Network => ({ ...nodes, ...outline })) as { [Index in keyof Graphs]: Network };
}

function addNames(builder: NetworkBuilder, { names = [], topology }: Vocabulary): Entrance[] {
  const tree = new PrefixTree(builder, { isRewarded: true });
  let name = 0;
  for (const pronunciations of names) {
    for (const { words, score } of pronunciations) tree.add(topology.statesOf(words), { to: NO_NODE, score, name });
    name++;
  }
  return tree.entrances;
}

/** Turns the words of a graph into states. Arcs that say nothing are folded away, so the decoder meets none. */
function addGraph(builder: NetworkBuilder, graph: WordGraph, nameEntrances: Entrance[], vocabulary: Vocabulary) {
  const { topology } = vocabulary;
  const emptyArcs = arcsByJunction(graph.arcs.filter((arc) => arc.speech.kind === 'nothing'));
  const spokenArcs = graph.arcs.filter((arc) => arc.speech.kind !== 'nothing');

  const pinned = new Set(
    spokenArcs.flatMap(({ speech, to }) => (['anynode', 'filler'].includes(speech.kind) ? [to] : [])),
  );
  const junctions = new Set([graph.start, ...spokenArcs.map((arc) => arc.to)]);
  const nodeOf = new Map([...junctions].map((junction) => [junction, builder.addJunction(pinned.has(junction))]));
  const afterName: number[] = [];

  function addSpeech({ speech, to, score }: WordArc, wordTree: PrefixTree): Entrance[] {
    const exit = { to: nodeOf.get(to)!, score: 0, name: NO_NAME };
    if (speech.kind === 'anynode') {
      const unit = speech.side === 'leading' ? LEADING_ANYNODE : TRAILING_ANYNODE;
      const node = builder.addState({ unit, loopScore: 0 }, true);
      builder.addExit(node, exit);
      return [{ node, score }];
    }
    if (speech.kind === 'filler') {
      const fillerTree = new PrefixTree(builder, { entranceScore: score, isPinned: true });
      for (const chain of topology.fillers) fillerTree.add(chain, exit);
      return fillerTree.entrances;
    }
    if (speech.kind === 'words') {
      for (const { words } of vocabulary.pronounce(speech.text))
        wordTree.add(topology.statesOf(words), { ...exit, score });
      return [];
    }
    const use = afterName.push(exit.to) - 1;
    return nameEntrances.map((entrance) => ({ node: entrance.node, score: score + entrance.score, use }));
  }

  const entrancesAt = new Map<number, Entrance[]>();
  for (const [junction, arcs] of arcsByJunction(spokenArcs)) {
    const wordTree = new PrefixTree(builder, { isRewarded: vocabulary.rewardsWords });
    entrancesAt.set(junction, [...arcs.flatMap((arc) => addSpeech(arc, wordTree)), ...wordTree.entrances]);
  }

  const endScores = new Map<number, number>();
  for (const [junction, node] of nodeOf) {
    const silence = builder.addState(topology.silence);
    builder.addStep(node, silence, 0);
    builder.addExit(silence, { to: node, score: 0, name: NO_NAME });
    for (const [reached, score] of reachableFrom(junction, emptyArcs)) {
      if (reached === graph.end) endScores.set(node, score);
      for (const entrance of entrancesAt.get(reached) ?? [])
        builder.addStep(node, entrance.node, score + entrance.score, entrance.use);
    }
  }
  return { start: nodeOf.get(graph.start)!, endScores, afterName };
}
