import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { meanOfBest } from '../../server/recognizer/acoustic/gmm/best-scores.js';
import { CepstrumAnalyser } from '../../server/recognizer/acoustic/gmm/cepstra.js';
import { GmmModel } from '../../server/recognizer/acoustic/gmm/gmm-model.js';
import { NoiseSuppressor } from '../../server/recognizer/acoustic/gmm/noise-suppression.js';
import { WEIGHT_STEP } from '../../server/recognizer/acoustic/gmm/sphinx/mixture-weights.js';
import { triphoneKey, statesOfHmm } from '../../server/recognizer/acoustic/gmm/sphinx/model-definition.js';
import { StateScorer } from '../../server/recognizer/acoustic/gmm/state-scorer.js';
import { TriphoneTopology } from '../../server/recognizer/acoustic/gmm/triphone-topology.js';
import { shippedPath } from '../../server/shipped.js';
import { scratchFolder } from '../support/environment.js';
import { REFERENCE_CASES, referenceAudio } from '../support/pocketsphinx-cases.js';

const reference = JSON.parse(readFileSync(shippedPath('test/fixtures/pocketsphinx-5.1.1.json'), 'utf8'));
const upTo = (length) => Int32Array.from({ length }, (_, index) => index);
let audio, english;

beforeAll(async () => {
  audio = await referenceAudio();
  english = await REFERENCE_CASES['tied mixtures'].load();
});

describe.each(Object.entries(REFERENCE_CASES))('beside PocketSphinx: %s', (name, { load, stateStep }) => {
  let model;
  beforeAll(async () => (model = await load(scratchFolder())));

  test('the cepstra are the same', () => {
    const { features } = model;
    const [analyser, noise] = [
      new CepstrumAnalyser(features),
      features.suppressesNoise ? new NoiseSuppressor() : undefined,
    ];
    const cepstra = Array.from({ length: 100 }, (_, frame) =>
      analyser.analyse(audio, frame * features.stepSamples, noise),
    );
    for (const [frame, theirs] of Object.entries(reference[name].cepstra)) {
      expect([...cepstra[frame]]).toEqual(theirs.map((value) => expect.closeTo(value, 2)));
    }
  });

  // PocketSphinx rounds to steps of 0.1, and puts a floor under Gaussians that are far behind.
  test('the states near the best score the same', async () => {
    const turn = await new GmmModel({ model }).startTurn().push(audio).settle();
    const gaps = Object.entries(reference[name].states).flatMap(([frame, theirs]) => {
      const { units, best } = turn.at(Number(frame), () => upTo(model.definition.stateCount));
      const bestScore = Math.max(best(), ...units);
      return theirs.flatMap((score, index) =>
        score > -9 ? Math.abs(units[index * stateStep] - bestScore - score) : [],
      );
    });
    expect(gaps.length).toBeGreaterThan(10);
    expect(gaps.reduce((sum, gap) => sum + gap) / gaps.length).toBeLessThan(0.25);
  });
});

test('the kernels give what plain arithmetic does, for any shape of model', () => {
  const shapes = fc.record({
    codebookCount: fc.integer({ min: 1, max: 3 }),
    gaussianCount: fc.constantFrom(1, 3, 4, 7, 32, 256),
    streamLengths: fc.array(fc.integer({ min: 1, max: 14 }), { minLength: 1, maxLength: 4 }),
  });
  const check = (shape, seed) => {
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const { codebookCount, gaussianCount, streamLengths } = shape;
    const [stateCount, vectorLength] = [5, streamLengths.reduce((sum, length) => sum + length)];
    const floats = (length, low) => Float32Array.from({ length }, () => low + 3 * random());
    const size = codebookCount * gaussianCount * vectorLength;
    const codebooks = { ...shape, means: floats(size, -1), variances: floats(size, 0.5) };
    const weights = Uint8Array.from(
      { length: streamLengths.length * gaussianCount * stateCount },
      () => 160 * random(),
    );
    const codebookOfState = upTo(stateCount).map((state) => state % codebookCount);
    const scorer = new StateScorer({ codebooks, weights, codebookOfState, definition: { stateCount } });

    const plainScore = (vector, state) => {
      let [at, offset] = [codebookOfState[state] * gaussianCount * vectorLength, 0];
      return streamLengths.reduce((sum, length, stream) => {
        const gaussians = Array.from({ length: gaussianCount }, (_, gaussian) => {
          let logDensity = 0;
          for (let index = 0; index < length; index++, at++) {
            const variance = codebooks.variances[at];
            logDensity -=
              ((vector[offset + index] - codebooks.means[at]) ** 2 / variance + Math.log(2 * Math.PI * variance)) / 2;
          }
          return {
            logDensity,
            logWeight: -WEIGHT_STEP * weights[(stream * gaussianCount + gaussian) * stateCount + state],
          };
        });
        offset += length;
        const best = gaussians.sort((a, b) => b.logDensity - a.logDensity);
        // The kernel gives up some precision, so a near tie for the fourth place may go either way.
        fc.pre(best.length < 5 || best[3].logDensity - best[4].logDensity > 0.002);
        return (
          sum + Math.log(best.slice(0, 4).reduce((total, one) => total + Math.exp(one.logDensity + one.logWeight), 0))
        );
      }, 0);
    };
    const [first, second] = [floats(vectorLength, -1), floats(vectorLength, -1)];
    // The first frame is come back to, with states that were not asked for before.
    for (const [vector, states] of [
      [first, [1]],
      [second, [0, 2]],
      [first, [4, 3, 2, 1, 0]],
    ]) {
      const scores = new Float32Array(stateCount).fill(NaN);
      scorer.score(vector, Int32Array.from(states), scores);
      const expected = (state) => (states.includes(state) ? expect.closeTo(plainScore(vector, state), 2) : NaN);
      expect([...scores]).toEqual([...upTo(stateCount)].map(expected));
    }
  };
  fc.assert(fc.property(shapes, fc.integer({ min: 1000, max: 2e9 }), check), { numRuns: 60 });
});

test('the mean of the best N is that of a sorted list', () => {
  const check = (values, count) => {
    const best = values.toSorted((a, b) => b - a).slice(0, count);
    expect(meanOfBest(Float32Array.from(values), count)).toBeCloseTo(
      best.reduce((sum, value) => sum + value) / best.length,
    );
  };
  const values = fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 1, maxLength: 60, size: 'max' });
  fc.assert(fc.property(values, fc.integer({ min: 1, max: 70 }), check), { numRuns: 500 });
});

test('an anynode averages the best N in a hundred of the active states, which the monophones always are', async () => {
  const turn = await new GmmModel({ model: english }).startTurn().push(audio).settle();
  const active = upTo(283).map((index) => 1000 + 10 * index);
  const { units, anynode } = turn.at(45, () => active);
  const score = anynode(10);
  const monophones = english.definition.phones.flatMap(({ isNoise }, hmm) =>
    isNoise ? [] : [...statesOfHmm(english.definition, hmm)],
  );
  const best = [...active, ...monophones].map((state) => units[state]).sort((a, b) => b - a);
  expect(best).toHaveLength(400);
  expect(score).toBeCloseTo(best.slice(0, 40).reduce((sum, value) => sum + value) / 40, 3);
});

test('features are made as audio arrives, the same whatever its pieces', async () => {
  const model = new GmmModel({ model: english });
  const long = Int16Array.of(...audio, ...audio);
  const whole = model.startTurn().push(long);
  expect(whole.frameCount).toBeGreaterThan(100);
  const check = (cuts) => {
    const turn = model.startTurn();
    [...cuts.sort((a, b) => a - b), long.length].reduce((start, end) => (turn.push(long.subarray(start, end)), end), 0);
    expect(turn.vectors.map((vector) => vector.join())).toEqual(whole.vectors.map((vector) => vector.join()));
  };
  fc.assert(fc.property(fc.array(fc.nat(long.length), { maxLength: 200, size: 'max' }), check), { numRuns: 10 });
});

test('a triphone takes its context from the next word of the name', () => {
  const { definition } = english;
  const number = (name) => definition.phones.findIndex((phone) => phone.name === name);
  const unitsOf = (position, ...phones) => [
    ...statesOfHmm(definition, definition.triphones.get(triphoneKey(...phones.map(number), position))),
  ];
  const topology = new TriphoneTopology(english);
  expect(
    topology
      .statesOf([
        ['AE', 'N'],
        ['L', 'IY'],
      ])
      .map(({ unit }) => unit),
  ).toEqual([
    ...unitsOf('b', 'AE', 'SIL', 'N'),
    ...unitsOf('e', 'N', 'AE', 'L'),
    topology.silence.unit,
    ...unitsOf('b', 'L', 'N', 'IY'),
    ...unitsOf('e', 'IY', 'L', 'SIL'),
  ]);
});
