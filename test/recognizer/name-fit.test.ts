import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ctcTopology } from '../../server/recognizer/acoustic/neural/ctc-topology.js';
import { gainOf, rewardOf } from '../../server/recognizer/acoustic/neural/name-fit.js';
import { Posteriors } from '../../server/recognizer/acoustic/neural/posteriors.js';
import { OUTPUT_COUNT, unitOf } from '../../server/recognizer/acoustic/neural/units.js';

/** One frame for each phone and for each "_", a blank. A phone after "|" starts a word. */
function posteriorsOf(said) {
  const symbols = said.split(' ');
  const outputs = symbols.map((symbol) => (symbol === '_' ? 0 : unitOf(symbol.replace('|', ''))));
  return new Posteriors({
    logProbabilities: Float32Array.from(
      outputs.flatMap((best) => Array.from({ length: OUTPUT_COUNT }, (_, n) => (n === best ? 0 : -14))),
    ),
    wordStartLogOdds: Float32Array.from(symbols, (symbol) => (symbol.startsWith('|') ? 5 : -5)),
  });
}

function fit(name, said) {
  const scores = posteriorsOf(said);
  const states = ctcTopology.statesOf(name.split(' / ').map((word) => word.split(' ')));
  return scores.fit(
    states.map(({ unit }) => unit),
    0,
    scores.frameCount,
  );
}

test('words end at the last phone but one, and a lone phone is no word', () => {
  expect([posteriorsOf('|N OW T _ _ _').wordsEndMs, posteriorsOf('_ T _').wordsEndMs]).toEqual([48, -Infinity]);
});

const MARY_STONE = 'M EH R IY / S T OW N';

test('a name with the wrong surname gains from its first half only', () => {
  const right = fit(MARY_STONE, '|M EH R IY _ |S _ T OW N');
  const wrong = fit(MARY_STONE, '|M EH R IY _ |JH _ OW N Z');
  expect(right.weakerHalfGain).toBeGreaterThan(10);
  expect(wrong.weakerHalfGain).toBeLessThan(0);
});

test('a near phone costs less than a far one', () => {
  const [near, far] = ['D', 'L'].map((phone) => fit(MARY_STONE, `|M EH R IY |S ${phone} OW N`).gain);
  expect(near).toBeGreaterThan(far + 5);
});

test('a name inside other words fits worse than one that stands apart', () => {
  const [apart, inside] = ['|JH OW |AE N |L IY |S AH N', '|JH OW AE N |L IY S AH N'].map((said) =>
    fit('AE N / L IY', said),
  );
  expect(apart.gain).toBeGreaterThan(inside.gain + 5);
});

test('blank frames are joined without losing the time', () => {
  const scores = posteriorsOf('_ _ _ _ _ _ |M _ _');
  expect([scores.frameCount, scores.msAt(2), scores.msAt(3), scores.msAt(4)]).toEqual([4, 144, 168, 216]);
});

test('the forward pass is the sum over every alignment', () => {
  const odds = fc.array(
    fc.integer({ min: 1, max: 100 }).map((n) => n / 100),
    { minLength: 3, maxLength: 3 },
  );
  const check = (phones, rows) => {
    const frames = rows.map((row) => ({ odds: row, wordEndOdds: 1, otherSpeechOdds: 1 }));
    // The paths on from one that is in phone `at`, or in the gap after it, before `frame`.
    const onFrom = (frame, at, isInGap) => {
      const ending = !isInGap && at === phones.length - 1 ? 1 : 0;
      if (frame === rows.length) return ending;
      const stay = isInGap ? 0 : rows[frame][phones[at]] * onFrom(frame + 1, at, false);
      const gap = (isInGap ? 0.9 : 1) * rows[frame][0] * onFrom(frame + 1, at, true);
      const mayGoOn = at + 1 < phones.length && (isInGap || phones[at + 1] !== phones[at]);
      return ending + stay + gap + (mayGoOn ? rows[frame][phones[at + 1]] * onFrom(frame + 1, at + 1, false) : 0);
    };
    const total = rows.reduce((sum, row, start) => sum + row[phones[0]] * onFrom(start + 1, 0, false), 0);
    expect(gainOf(phones, frames)).toBeCloseTo(Math.log(total) + rewardOf(phones));
  };
  const phones = fc.array(fc.constantFrom(1, 2), { minLength: 1, maxLength: 3 });
  fc.assert(fc.property(phones, fc.array(odds, { minLength: 5, maxLength: 7 }), check));
});

test('an anynode scores the mean probability of the best N outputs, or the blank if that is better', () => {
  const frame = (...probabilities) => {
    const outputs = Float32Array.from({ length: OUTPUT_COUNT }, (_, n) => Math.log(probabilities[n] ?? 1e-9));
    return new Posteriors({ logProbabilities: outputs, wordStartLogOdds: new Float32Array(1) }).at(0);
  };
  expect(frame(0.1, 0.6, 0.3).anynode(2)).toBeCloseTo(Math.log(0.45));
  expect(frame(0.4, 0.5, 0.1).anynode(3)).toBeCloseTo(Math.log(0.4));
});
