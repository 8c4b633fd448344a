import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandGrammar } from '../../server/recognizer/grammar/expand-grammar.js';
import { parseJsgf } from '../../server/recognizer/grammar/jsgf-parser.js';
import { GrammarError } from '../../server/recognizer/grammar/jsgf-tokens.js';

const expand = (source) => expandGrammar(parseJsgf(source, 'g.jsgf'), ['s']);

/** Every sentence of up to three words, with its weight. */
function sentencesOf(source) {
  const { start, end, arcs } = expand(source);
  const sentences = {};
  const walk = (junction, words, score) => {
    if (words.length > 3) return;
    if (junction === end) sentences[words.join(' ')] = Number(Math.exp(score).toFixed(2));
    for (const { from, to, speech, score: arcScore } of arcs) {
      if (from === junction)
        walk(to, speech.kind === 'nothing' ? words : [...words, speech.text ?? `<${speech.kind}>`], score + arcScore);
    }
  };
  walk(start, [], 0);
  return sentences;
}

test.each([
  ['<s> = a (b | c);', { 'a b': 1, 'a c': 1 }],
  ['<s> = [a] <name>;', { '<name>': 1, 'a <name>': 1 }],
  ['<s> = a+;', { a: 1, 'a a': 1, 'a a a': 1 }],
  ['<s> = a* b;', { b: 1, 'a b': 1, 'a a b': 1 }],
  ['<s> = /4/ a | /1/ b | /0/ c;', { a: 1, b: 0.25 }],
  ['<s> = <t> <t>; <t> = a | b <VOID> | <NULL>;', { '': 1, a: 1, 'a a': 1 }],
  ['<s> = b | a <s>;', { b: 1, 'a b': 1, 'a a b': 1 }],
  ['#JSGF V1.0 UTF-8 en;\r\ngrammar x; /* c */ public <s> = "New York" {tag} // c\r\n;', { 'New York': 1 }],
])('%s', (source, sentences) => {
  expect(sentencesOf(source)).toEqual(sentences);
});

test('uses of <name> that go on alike share one copy of the directory', () => {
  expect(
    expand('<s> = a <name> | b <name> | <name>;').arcs.filter(({ speech }) => speech.kind === 'name'),
  ).toHaveLength(1);
});

test.each([
  ['\n<s> = <nothing>;', ':2: <nothing> is not defined'],
  ['<s> = a\n<t> = b;', ':2: a rule starts here, but the one before it does not end in ";"'],
  ['<s> = a\n(b\n| c;', ':2: "(" is not closed'],
  ['/* a\nb */\n<s> = a | ;', ':3: expected a word'],
  ['<s> = a;\r\n<s> = b;', ':2: <s> is defined twice'],
  ['<s> = /1/ a |\nb;', ':2: give every alternative a weight'],
  ['<s> = /x/ a | /1/ b;', ':1: the weight /x/'],
  ['<s> = a |\n<s> a;', ':2: <s> may refer to itself only at its end'],
  ['<s> = <name> and\n<name>;', ':2: a sentence may hold <name> only once'],
  ['<s> = "a;', ':1: ""a;" is never closed'],
  ['import <x.*>;', ':1: import is not supported'],
  [`<s> = ${'('.repeat(9999)}`, ':1: brackets are nested'],
  [
    `<s> = <0>; ${[...Array(15).keys()].map((n) => `<${n}> = <${n + 1}> <${n + 1}>;`).join('')} <15> = a;`,
    ':1: the grammar expands',
  ],
])('a mistake is reported with its line (%#)', (source, message) => {
  expect(() => expand(source)).toThrow(`g.jsgf${message}`);
});

test('any text gives a graph or a GrammarError', () => {
  const piece = fc.constantFrom(
    ...'<s> <t> <name> = ; | ( ) [ ] * + /2/ / a b " { } /* */ //'.split(' '),
    '\n',
    '; <t> =',
  );
  const check = (pieces) => {
    try {
      expect(expand(`<s> = ${pieces.join(' ')};`).arcs.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(GrammarError);
    }
  };
  fc.assert(fc.property(fc.array(piece), check), { numRuns: 3000 });
});
