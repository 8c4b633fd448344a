import type { Grammars } from '../recognizer/grammar/load-grammars.js';
import { arcsByJunction, reachableFrom, type WordGraph } from '../recognizer/search/word-graph.js';

/** The commands' bare wordings, such as "yes" and "operator", which a short name could be taken for. */
export function commandPhrases({ commands: { yes, no, operator } }: Grammars): string[] {
  return [...new Set([yes, no, operator].flatMap(oneStepSentences))];
}

function oneStepSentences({ start, end, arcs }: WordGraph): string[] {
  const emptyArcs = arcsByJunction(arcs.filter(({ speech }) => speech.kind === 'nothing'));
  const opening = reachableFrom(start, emptyArcs);
  return arcs.flatMap(({ from, to, speech }) =>
    speech.kind === 'words' && opening.has(from) && reachableFrom(to, emptyArcs).has(end) ? speech.text : [],
  );
}
