import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PHONES } from '../../server/lexicon/phones.js';
import { ctcTopology, UNIT_COUNT } from '../../server/recognizer/acoustic/neural/ctc-topology.js';
import { Posteriors } from '../../server/recognizer/acoustic/neural/posteriors.js';
import { expandGrammar } from '../../server/recognizer/grammar/expand-grammar.js';
import { parseJsgf } from '../../server/recognizer/grammar/jsgf-parser.js';
import { compileNetwork } from '../../server/recognizer/search/compile-network.js';
import { Decoder } from '../../server/recognizer/search/decoder.js';
import { anynodeGraph } from '../../server/recognizer/search/word-graph.js';

const FEW_PHONES = PHONES.slice(0, 3);
const OPEN_BEAM = { beam: Infinity, unitBeam: Infinity, maxTokens: Infinity, maxLag: Infinity };
const WORDS = { a: [[['AA']]], b: [[['AE', 'AH']], [['AH']]] };
const decoder = new Decoder();

const list = (item, maxLength) => fc.array(item, { minLength: 1, maxLength });
const names = list(list(list(list(fc.constantFrom(...FEW_PHONES), 2), 2), 2), 6);
const frames = list(fc.array(fc.integer({ min: -9000, max: 0 }), { minLength: 4, maxLength: 4 }), 14).map(
  (rows) =>
    new Posteriors(
      Float32Array.from(rows.flatMap((row) => [...row.map((n) => n / 1000), ...Array(UNIT_COUNT - 4).fill(-20)])),
    ),
);

function decode(graph, pronunciations, scores, settings) {
  const network = compileNetwork(graph, {
    topology: ctcTopology,
    names: pronunciations,
    pronounce: (word) => WORDS[word],
  });
  return decoder.decode(network, scores, { startFrame: 0, endFrame: scores.frameCount }, settings);
}

/*
 * The plain Viterbi, with no tree, tokens or pruning. `ends[t]` is the best score of explaining the first t frames,
 * and each function below extends it by one more part of a sentence.
 */
const best = (...options) => options[0].map((_, time) => Math.max(...options.map((ends) => ends[time])));
const plus = (ends, score) => ends.map((end) => end + score);

function state(ends, scoreAt, loopScore = 0) {
  const next = [-Infinity];
  for (let frame = 0; frame + 1 < ends.length; frame++)
    next.push(Math.max(ends[frame], next[frame] + loopScore) + scoreAt(frame));
  return next;
}

function plainViterbi(scores) {
  const silence = (ends) =>
    best(
      ends,
      state(ends, (frame) => scores.units(frame)[0]),
    );
  const chain = (ends, pronunciation, reward) =>
    ctcTopology.statesOf(pronunciation).reduce((before, { unit, loopScore, startsPhone, isOptional }) => {
      const after = state(plus(before, startsPhone ? reward : 0), (frame) => scores.units(frame)[unit], loopScore);
      return isOptional ? best(before, after) : after;
    }, ends);
  const say = (reward) => (ends, pronunciations) =>
    silence(best(...pronunciations.map((one) => chain(ends, one, reward))));
  return {
    start: silence([0, ...Array(scores.frameCount).fill(-Infinity)]),
    anynode: (ends, topN) =>
      silence(
        best(
          ends,
          state(ends, (frame) => scores.anynode(frame, topN)),
        ),
      ),
    name: say(ctcTopology.phoneReward),
    word: say(0),
  };
}

function expectSameRanking(found, exactScores, maxNames) {
  const expected = exactScores
    .filter(Number.isFinite)
    .sort((a, b) => b - a)
    .slice(0, maxNames);
  expect(found.map(({ score }) => score)).toEqual(expected.map((score) => expect.closeTo(score, 3)));
  for (const { name, score } of found) expect(score).toBeCloseTo(exactScores[name], 3);
}

const small = fc.integer({ min: 1, max: 4 });

test('with the beam open, the anynode search agrees with a plain exhaustive Viterbi', () => {
  const check = (pronunciations, scores, leadingTopN, trailingTopN, penalty, maxNames) => {
    const found = decode(anynodeGraph(penalty), pronunciations, scores, {
      ...OPEN_BEAM,
      leadingTopN,
      trailingTopN,
      maxNames,
    });
    const { start, anynode, name } = plainViterbi(scores);
    const lead = anynode(start, leadingTopN);
    const exact = pronunciations.map((forms) => anynode(name(plus(lead, -penalty), forms), trailingTopN).at(-1));
    expectSameRanking(found.names, exact, maxNames);
    expect(found.noNameScore).toBeCloseTo(anynode(lead, trailingTopN).at(-1), 3);
  };
  fc.assert(fc.property(names, frames, small, small, fc.nat(6), small, check), { numRuns: 1000 });
});

test('with the beam open, a grammar search agrees with a plain exhaustive Viterbi', () => {
  const source = 'public <s> = (/4/ a | /1/ b a) <name> b* | [a] <name> a;';
  const graph = expandGrammar(parseJsgf(source, 'test'), ['s']);
  const check = (pronunciations, scores, maxNames) => {
    const found = decode(graph, pronunciations, scores, { ...OPEN_BEAM, leadingTopN: 1, trailingTopN: 1, maxNames });
    const { start, name, word } = plainViterbi(scores);
    const exact = pronunciations.map((forms) => {
      let first = name(best(word(start, WORDS.a), plus(word(word(start, WORDS.b), WORDS.a), Math.log(1 / 4))), forms);
      for (let repeat = 0; repeat < scores.frameCount; repeat++) first = best(first, word(first, WORDS.b));
      return best(first, word(name(best(start, word(start, WORDS.a)), forms), WORDS.a)).at(-1);
    });
    expectSameRanking(found.names, exact, maxNames);
  };
  fc.assert(fc.property(names, frames, small, check), { numRuns: 1000 });
});

test('it reports the frames that the name lay in, even with a tight beam', () => {
  const spoken = [0, 9, 0, 1, 0, 2, 0, 9, 0];
  const scores = new Posteriors(
    Float32Array.from(spoken.flatMap((unit) => Array.from({ length: UNIT_COUNT }, (_, n) => (n === unit ? 0 : -20)))),
  );
  const settings = { beam: 5, unitBeam: 5, maxTokens: 20, maxLag: 5, leadingTopN: 2, trailingTopN: 2, maxNames: 2 };
  const { names: found } = decode(anynodeGraph(4), [[[['AE', 'AA']]], [[['AA', 'AE']]]], scores, settings);
  expect(found).toMatchObject([{ name: 1, startFrame: 3, endFrame: 6, phoneCount: 2 }]);
});

test('an anynode scores the mean probability of the best N units, or the blank if that is better', () => {
  const frame = (...probabilities) =>
    new Posteriors(Float32Array.from({ length: UNIT_COUNT }, (_, n) => Math.log(probabilities[n] ?? 1e-9)));
  expect(frame(0.1, 0.6, 0.3).anynode(0, 2)).toBeCloseTo(Math.log(0.45));
  expect(frame(0.4, 0.5, 0.1).anynode(0, 3)).toBeCloseTo(Math.log(0.4));
});
