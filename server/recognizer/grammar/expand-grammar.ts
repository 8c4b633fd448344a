import { arcsByJunction, reachableFrom, type Speech, type WordArc, type WordGraph } from '../search/word-graph.js';
import type { Expansion, Grammar } from './jsgf-parser.js';
import { GrammarError } from './jsgf-tokens.js';

const MAX_JUNCTIONS = 10_000;
/** Those that share a rule's copy, or have no weight, add no junction, and so need a limit of their own. */
const MAX_ALTERNATIVES = 100_000;
const MAX_RULE_DEPTH = 20;
/** Of brackets and rules together: well within what the stack holds. */
const MAX_LEVELS = 1000;
const END = 0;
const NOTHING: Speech = { kind: 'nothing' };

/**
 * The sentences of some rules, as one word graph. It is built from the end backwards, so that all uses of a rule that
 * go on alike share one copy. That matters most for <name>, whose every copy is a search of the whole directory.
 */
export function expandGrammar({ path, rules }: Grammar, ruleNames: string[]): WordGraph {
  const arcs: WordArc[] = [];
  const nameLines = new Map<WordArc, number>();
  const startsByUse = new Map<string, number>();
  const openRules: string[] = [];
  let junctionCount = 1;
  let alternativeCount = 0;
  let level = 0;

  function refuseSize(limit: string): never {
    throw new GrammarError(path, rules.get(openRules[0] ?? '')?.line ?? 1, `the grammar expands to more than ${limit}`);
  }

  function addJunction(): number {
    return junctionCount < MAX_JUNCTIONS ? junctionCount++ : refuseSize(`${MAX_JUNCTIONS} words and branches`);
  }

  function addArc(from: number, to: number, speech = NOTHING, score = 0): number {
    arcs.push({ from, to, speech, score });
    return from;
  }

  /** Returns a junction from which `expansion` leads to `next`. */
  function expand(expansion: Expansion, next: number): number {
    if (++level > MAX_LEVELS) refuseSize(`${MAX_LEVELS} levels of brackets and rules`);
    const start = expandByKind(expansion, next);
    level--;
    return start;
  }

  function expandByKind(expansion: Expansion, next: number): number {
    switch (expansion.kind) {
      case 'words':
        return addArc(addJunction(), next, expansion);
      case 'reference':
        return expandRule(expansion.rule, expansion.line, next);
      case 'sequence':
        return expansion.parts.reduceRight((after, part) => expand(part, after), next);
      case 'optional':
        return addArc(addArc(addJunction(), next), expand(expansion.expansion, next));
      case 'repeat': {
        const afterOnce = addArc(addJunction(), next);
        const start = expand(expansion.expansion, afterOnce);
        addArc(afterOnce, start);
        return start;
      }
      case 'alternatives': {
        alternativeCount += expansion.options.length;
        if (alternativeCount > MAX_ALTERNATIVES) refuseSize(`${MAX_ALTERNATIVES} alternatives`);
        const start = addJunction();
        // Weights count against the heaviest, so that adding alternatives does not weaken the others.
        const heaviest = expansion.options.reduce((most, { weight }) => Math.max(most, weight), 0);
        for (const { weight, expansion: option } of expansion.options) {
          const share = weight / heaviest;
          if (share > 0) addArc(start, expand(option, next), NOTHING, Math.log(share));
        }
        return start;
      }
    }
  }

  function expandRule(rule: string, line: number, next: number): number {
    const use = `${rule} ${next}`;
    // A rule that ends in itself is found here too, and becomes a loop.
    if (startsByUse.has(use)) return startsByUse.get(use)!;
    if (openRules.includes(rule)) throw new GrammarError(path, line, `<${rule}> may refer to itself only at its end`);
    if (openRules.length > MAX_RULE_DEPTH) throw new GrammarError(path, line, `rules nest over ${MAX_RULE_DEPTH} deep`);
    const start = addJunction();
    startsByUse.set(use, start);
    if (rule === 'VOID') return start;
    if (rule === 'NULL') return addArc(start, next);
    if (rule === 'anynode') return addArc(start, next, { kind: 'anynode', side: 'leading' });
    if (rule === 'name') {
      addArc(start, next, { kind: 'name' });
      nameLines.set(arcs.at(-1)!, line);
      return start;
    }
    openRules.push(rule);
    addArc(start, expand(rules.get(rule)!.expansion, next));
    openRules.pop();
    return start;
  }

  const start = addJunction();
  for (const rule of ruleNames) {
    if (!rules.has(rule)) throw new GrammarError(path, 1, `the rule <${rule}> is missing`);
    addArc(start, expandRule(rule, 1, END));
  }

  const outgoing = arcsByJunction(arcs);
  for (const firstName of nameLines.keys()) {
    const later = reachableFrom(firstName.to, outgoing);
    for (const [secondName, line] of nameLines) {
      if (later.has(secondName.from)) throw new GrammarError(path, line, 'a sentence may hold <name> only once');
    }
  }
  return { start, end: END, arcs };
}
