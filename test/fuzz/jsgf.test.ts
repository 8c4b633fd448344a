import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pronounce } from '../../server/lexicon/pronounce.js';
import { ctcTopology } from '../../server/recognizer/acoustic/neural/ctc-topology.js';
import { parseJsgf } from '../../server/recognizer/grammar/jsgf-parser.js';
import { GrammarError } from '../../server/recognizer/grammar/jsgf-tokens.js';
import { expandRequests } from '../../server/recognizer/grammar/load-grammars.js';
import { compileNetwork } from '../../server/recognizer/search/compile-network.js';
import { NO_NAME } from '../../server/recognizer/search/network.js';
import { shippedPath } from '../../server/shipped.js';
import { damaged, runs } from '../support/fuzz.js';

const names = [pronounce('Ann Lee')];
const expand = (source) => expandRequests(parseJsgf(source, 'fuzz.jsgf'));

/** A grammar is refused at one of its lines, or else makes a network that the decoder can walk. */
function isUsable(source) {
  let graph;
  try {
    graph = expand(source);
  } catch (error) {
    if (!(error instanceof GrammarError)) throw error;
    expect(error.line).toBeLessThanOrEqual(source.split(/\r\n?|\n/).length);
    return false;
  }
  const { unit, steps, exits, afterName } = compileNetwork(graph, { topology: ctcTopology, names, pronounce });
  expect(graph.arcs.every(({ score }) => score <= 0 && Number.isFinite(score))).toBe(true);
  for (const targets of [steps.target, exits.target.filter((_, exit) => exits.name[exit] === NO_NAME), afterName])
    expect(targets.every((node) => node >= 0 && node < unit.length)).toBe(true);
  expect([steps, exits].every(({ score }) => score.every(Number.isFinite))).toBe(true);
  return true;
}

test('grammars of every shape, with rules that refer to one another', () => {
  const leaf = fc.constantFrom(...'to please "Dr. Ng" 007 王 <a> <b> <b> <NULL> <VOID> <anynode>'.match(/".*"|\S+/g));
  const weight = fc.constantFrom('0', '1', '0.5', '3f', '1e-320', '1e308');
  const { expansion } = fc.letrec((tie) => ({
    expansion: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie('expansion'), { minLength: 2, maxLength: 3 }).map((parts) => parts.join(' ')),
      fc.tuple(tie('expansion'), fc.constantFrom('[#]', '(#)*', '(#)+')).map(([part, form]) => form.replace('#', part)),
      fc
        .array(fc.tuple(weight, tie('expansion')), { minLength: 1, maxLength: 3 })
        .map((options) => `(${options.map(([share, option]) => `/${share}/ ${option}`).join(' | ')})`),
    ),
  }));
  let usable = 0;
  const check = (before, after, a, b) => {
    usable += isUsable(`public <r> = ${before} <name> ${after};\n<a> = ${a};\n<b> = ${b};`);
  };
  fc.assert(fc.property(expansion, expansion, expansion, expansion, check), runs(600));
  expect(usable).toBeGreaterThan(100);
});

test('the shipped grammar, damaged', () => {
  const check = (bytes) => void isUsable(bytes.toString());
  fc.assert(fc.property(damaged(readFileSync(shippedPath('grammars/request.jsgf'))), check), runs(150));
});

const many = (count, text, between = ' ') => Array(count).fill(text).join(between);
const chain = (depth, bodyOf) =>
  Array.from({ length: depth }, (_, level) => `<r${level}> = ${bodyOf(`<r${level + 1}>`)};`).join('\n') +
  `<r${depth}> = hello; public <r> = <r0> <name>;`;

test.each([
  ['rules that double at each level', chain(19, (next) => `${next} ${next}`), 'expands to more than'],
  [
    'a wide rule in many places',
    `<e> = hello; <w> = ${many(50_000, '<e>', '|')}; public <r> = ${many(2000, '<w>')} <name>;`,
    'expands to more than',
  ],
  [
    'a wide rule of weightless alternatives in many places',
    `<w> = /1/ a ${many(100_000, '|/0/a', '')}; public <r> = ${many(2000, '<w>')} <name>;`,
    'expands to more than',
  ],
  [
    'deep brackets within deep rules',
    chain(19, (next) => `${many(50, '(b | ', '')}${next}${many(50, ')*', '')}`),
    'levels of brackets',
  ],
  ['brackets without end', `public <r> = ${many(100_000, '(', '')}`, 'nested more than'],
  ['one endless word', `public <r> = "${many(100_000, 'a')}" <name>;`, 'longer than'],
  ['a tag of 20 MB', `public <r> = <name> {${'a'.repeat(20e6)}};`, 'longer than'],
])('%s: refused', (_, source, reason) => {
  expect(() => expand(source)).toThrow(GrammarError);
  expect(() => expand(source)).toThrow(reason);
});
