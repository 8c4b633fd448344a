import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PHONES } from '../../server/lexicon/phones.js';
import { ctcTopology } from '../../server/recognizer/acoustic/neural/ctc-topology.js';
import { OUTPUTS } from '../../server/recognizer/acoustic/neural/units.js';
import { DegreeWatcher } from '../../server/recognizer/confidence/degrees.js';
import { expandGrammar } from '../../server/recognizer/grammar/expand-grammar.js';
import { parseJsgf } from '../../server/recognizer/grammar/jsgf-parser.js';
import { AnynodeScores } from '../../server/recognizer/search/anynode-scores.js';
import { Backtrace } from '../../server/recognizer/search/backtrace.js';
import { compileNetwork } from '../../server/recognizer/search/compile-network.js';
import { Decoder } from '../../server/recognizer/search/decoder.js';
import { TRAILING_ANYNODE, unitsUpTo } from '../../server/recognizer/search/network.js';
import { anynodeGraph, fillerGraph } from '../../server/recognizer/search/word-graph.js';

const FEW_PHONES = PHONES.slice(0, 3);
const OPEN_BEAM = { beam: Infinity, unitBeam: Infinity, maxTokens: Infinity, maxLag: Infinity };
const WORDS = { a: [[['AA']]], b: [[['AE', 'AH']], [['AH']]] };

const list = (item, maxLength) => fc.array(item, { minLength: 1, maxLength });
const names = list(list(list(list(fc.constantFrom(...FEW_PHONES), 2), 2), 2), 6);
const weighted = (pronunciations) => pronunciations.map((words, index) => ({ words, score: -0.7 * index }));

/** Frames in each of which the given outputs have the given scores, and all others -20. */
function framesOf(...rows) {
  const scored = rows.map((row) => {
    const sorted = [...Object.values(row), -20, -20, -20].sort((a, b) => b - a);
    const mean = (count) => sorted.slice(0, count).reduce((sum, score) => sum + Math.exp(score), 0) / count;
    return {
      units: Float32Array.from(OUTPUTS, (output) => row[output] ?? -20),
      best: () => sorted[0],
      anynode: (topN) => Math.max(row[0] ?? -20, Math.log(mean(topN))),
    };
  });
  return { frameCount: rows.length, at: (frame) => scored[frame] };
}

const score = fc.integer({ min: -9000, max: 0 }).map((n) => n / 1000);
const frames = list(fc.array(score, { minLength: 4, maxLength: 4 }), 14).map((rows) => framesOf(...rows));

function decode(graph, pronunciations, scores, settings) {
  const {
    maxNames,
    leadingTopN,
    trailingTopN,
    topology = ctcTopology,
    entryEmphasis = 0,
    watch,
    ...pruning
  } = settings;
  const network = compileNetwork(graph, {
    topology,
    names: pronunciations.map(weighted),
    pronounce: (word) => WORDS[word].map((words) => ({ words, score: 0 })),
  });
  const anynodes = new AnynodeScores({ leadingTopN, trailingTopN });
  const watcher = watch?.(network);
  const decoder = new Decoder({ network, scores, anynodes, pruning, maxNames, entryEmphasis, watcher });
  return { ...decoder.advanceTo(scores.frameCount).result(), watcher, network };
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
      state(ends, (frame) => scores.at(frame).units[0]),
    );
  const chain = (ends, pronunciation, isName) =>
    ctcTopology.statesOf(pronunciation).reduce((before, { unit, loopScore, nameReward, isOptional }) => {
      const after = state(plus(before, isName ? nameReward : 0), (frame) => scores.at(frame).units[unit], loopScore);
      return isOptional ? best(before, after) : after;
    }, ends);
  const say = (isName) => (ends, pronunciations) =>
    silence(
      best(...weighted(pronunciations).map(({ words, score }) => plus(chain(ends, words, isName), isName ? score : 0))),
    );
  return {
    start: silence([0, ...Array(scores.frameCount).fill(-Infinity)]),
    anynode: (ends, topN) =>
      silence(
        best(
          ends,
          state(ends, (frame) => scores.at(frame).anynode(topN)),
        ),
      ),
    name: say(true),
    word: say(false),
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

test('with the beam open, a filler search with emphasized first frames agrees with a plain exhaustive Viterbi', () => {
  const hmm = (...units) =>
    units.map((unit) => ({ unit, nameReward: 0, passScore: -0.3, loopScore: -0.1, isOptional: false }));
  const chains = { AA: hmm(1, 2), AE: hmm(2), AH: hmm(3, 1) };
  const statesOf = (words) => words.flat().flatMap((phone) => chains[phone]);
  const topology = { ...ctcTopology, fillers: [hmm(1), hmm(3, 2)], statesOf };
  const check = (pronunciations, scores, entrancePenalty, wordPenalty, entryEmphasis, maxNames) => {
    const settings = { ...OPEN_BEAM, leadingTopN: 2, trailingTopN: 2, maxNames, topology, entryEmphasis };
    const found = decode(fillerGraph(entrancePenalty, wordPenalty), pronunciations, scores, settings);
    const through = (ends, states) =>
      states.reduce((before, { unit, passScore, loopScore }) => {
        const heard = (frame) => scores.at(frame).units[unit];
        const emphasis = (frame) => (frame < scores.frameCount ? heard(frame) - scores.at(frame).anynode(2) : 0);
        const entering = before.map((score, frame) => score + passScore + entryEmphasis * emphasis(frame));
        return state(entering, heard, loopScore);
      }, ends);
    const loop = (ends) => {
      for (let pass = 0; pass < scores.frameCount; pass++) {
        const fillers = topology.fillers.map((chain) => through(plus(ends, -wordPenalty), chain));
        ends = best(ends, through(ends, [topology.silence]), ...fillers);
      }
      return ends;
    };
    const lead = loop([0, ...Array(scores.frameCount).fill(-Infinity)]);
    const said = (forms) =>
      best(...weighted(forms).map(({ words, score }) => through(plus(lead, score - entrancePenalty), statesOf(words))));
    expectSameRanking(
      found.names,
      pronunciations.map((forms) => loop(said(forms)).at(-1)),
      maxNames,
    );
    expect(found.noNameScore).toBeCloseTo(lead.at(-1), 3);
  };
  fc.assert(fc.property(names, frames, fc.nat(6), fc.nat(6), fc.constantFrom(0, 1.2), small, check), { numRuns: 500 });
});

test('a backtrace gives the unit of every frame', () => {
  const scores = framesOf({ 0: 0 }, { 1: 0 }, { 1: 0 }, { 0: 0 }, { 2: 0 }, { 9: 0 });
  const settings = {
    ...OPEN_BEAM,
    leadingTopN: 2,
    trailingTopN: 2,
    maxNames: 1,
    watch: (network) => new Backtrace(network),
  };
  const { names: found, watcher } = decode(anynodeGraph(0), [[[['AA', 'AE']]]], scores, settings);
  const first = OUTPUTS.lastIndexOf(1);
  expect([...watcher.unitsOf(found[0].token)].slice(1)).toEqual([first, first, 0, 2, TRAILING_ANYNODE]);
});

const unrewarded = new Map();
/** Equal states must stay the same object. */
const withoutReward = (state) => unrewarded.get(state) ?? unrewarded.set(state, { ...state, nameReward: 0 }).get(state);

test('the degrees are taken over the frames of the name that are not blank, against other entries only', () => {
  const alone = { start: 0, end: 1, arcs: [{ from: 0, to: 1, speech: { kind: 'name' }, score: 0 }] };
  const [AA, AE, AH, AO] = [1, 2, 3, 4];
  // The first two entries begin alike, and the first has a second pronunciation that must not count as its rival.
  const entries = [[[['AA', 'AE', 'AO']], [['AA', 'AE', 'AO', 'B']]], [[['AA', 'AH', 'AO']]]];
  const scores = framesOf({ 0: 0 }, { [AA]: 0 }, { [AE]: 0, [AH]: -4 }, { 0: 0 }, { [AO]: -3, 9: 0 }, { 0: 0 });
  const watch = (network) => new DegreeWatcher(network, { entryCount: 2, silenceUnit: 0, tolerance: 1 });
  const statesOf = (words) => ctcTopology.statesOf(words).map(withoutReward);
  const { names: found, watcher } = decode(alone, entries, scores, {
    topology: { ...ctcTopology, statesOf },
    ...OPEN_BEAM,
    leadingTopN: 2,
    trailingTopN: 2,
    maxNames: 2,
    watch,
  });
  // Three frames count. The lead is 0 in the shared phone and then 4; the last phone is 3 under the best unit.
  const degrees = (match, stability) => ({
    match: expect.closeTo(match),
    stability: expect.closeTo(stability),
    unsignedStability: expect.closeTo(Math.abs(stability)),
  });
  expect(found.map(({ token }) => watcher.degreesOf(token))).toEqual([degrees(1 / 3, 8 / 3), degrees(2 / 3, -8 / 3)]);
});

test('it reports the frames that the name lay in, even with a tight beam', () => {
  const spoken = [0, 9, 0, 1, 0, 2, 0, 9, 0];
  const scores = framesOf(...spoken.map((output) => ({ [output]: 0 })));
  const settings = { beam: 5, unitBeam: 5, maxTokens: 20, maxLag: 5, leadingTopN: 2, trailingTopN: 2, maxNames: 2 };
  const { names: found, network } = decode(anynodeGraph(4), [[[['AE', 'AA']]], [[['AA', 'AE']]]], scores, settings);
  expect(found).toMatchObject([{ name: 1, startFrame: 3, endFrame: 6 }]);
  expect(unitsUpTo(network, found[0].lastNode).map((unit) => OUTPUTS[unit])).toEqual([1, 0, 2]);
});
