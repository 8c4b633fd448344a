import { groupBy } from '../../group-by.js';

/** What a caller says along an arc. */
export type Speech =
  | { kind: 'nothing' }
  | { kind: 'words'; text: string }
  | { kind: 'name' }
  | { kind: 'filler' }
  | { kind: 'anynode'; side: 'leading' | 'trailing' };

export interface WordArc {
  from: number;
  to: number;
  speech: Speech;
  /** Never above zero. */
  score: number;
}

/** The sentences of a network, as arcs between numbered junctions. Silence is allowed at every junction. */
export interface WordGraph {
  start: number;
  end: number;
  arcs: WordArc[];
}

/** Silence, leading anynode, at most one name, trailing anynode, silence. */
export function anynodeGraph(entrancePenalty: number): WordGraph {
  const optional = (from: number, speech: Speech, score = 0): WordArc[] => [
    { from, to: from + 1, speech, score },
    { from, to: from + 1, speech: { kind: 'nothing' }, score: 0 },
  ];
  return {
    start: 0,
    end: 3,
    arcs: [
      ...optional(0, { kind: 'anynode', side: 'leading' }),
      ...optional(1, { kind: 'name' }, -entrancePenalty),
      ...optional(2, { kind: 'anynode', side: 'trailing' }),
    ],
  };
}

/** At most one name, between loops over the fillers. Each filler that a path passes costs it the word penalty. */
export function fillerGraph(entrancePenalty: number, wordPenalty: number): WordGraph {
  const loop = (junction: number): WordArc => ({
    from: junction,
    to: junction,
    speech: { kind: 'filler' },
    score: -wordPenalty,
  });
  return {
    start: 0,
    end: 2,
    arcs: [
      loop(0),
      { from: 0, to: 1, speech: { kind: 'name' }, score: -entrancePenalty },
      loop(1),
      ...[0, 1].map((from): WordArc => ({ from, to: 2, speech: { kind: 'nothing' }, score: 0 })),
    ],
  };
}

/** What the sentences of a graph have before their name, and what they have after it. */
export function aroundName({ start, end, arcs }: WordGraph): Record<'before' | 'after', WordGraph> {
  const edge = -1;
  const cut = (link: Partial<WordArc>) =>
    arcs.map((arc): WordArc => (arc.speech.kind === 'name' ? { ...arc, ...link, speech: { kind: 'nothing' } } : arc));
  return {
    before: { start, end: edge, arcs: cut({ to: edge }) },
    after: { start: edge, end, arcs: cut({ from: edge }) },
  };
}

export function withWordPenalty(graph: WordGraph, penalty: number): WordGraph {
  const arcs = graph.arcs.map((arc) => (arc.speech.kind === 'words' ? { ...arc, score: arc.score - penalty } : arc));
  return { ...graph, arcs };
}

export function arcsByJunction(arcs: readonly WordArc[]): Map<number, WordArc[]> {
  return groupBy(arcs, ({ from }) => from);
}

/** Every junction that the given arcs lead to from `origin`, itself included, with the best score of getting there. */
export function reachableFrom(origin: number, arcs: Map<number, WordArc[]>): Map<number, number> {
  const scores = new Map([[origin, 0]]);
  const pending = [origin];
  for (const junction of pending) {
    for (const arc of arcs.get(junction) ?? []) {
      const score = scores.get(junction)! + arc.score;
      if (score <= (scores.get(arc.to) ?? -Infinity)) continue;
      scores.set(arc.to, score);
      pending.push(arc.to);
    }
  }
  return scores;
}
