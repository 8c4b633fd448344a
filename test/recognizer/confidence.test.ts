import { expect, test } from 'vitest';
import { decide } from '../../server/recognizer/confidence/decide.js';
import { rank } from '../../server/recognizer/confidence/rank.js';

const NO_DOUBT = { isOnlyFromFallback: false, isUnwanted: false };
const match = (entry, gain, misfit = 3) => ({ entry, gain, misfit });
const confidenceOf = (anynode, grammar, entryCount = 240) =>
  rank(anynode, grammar, entryCount, 4).find(({ entry }) => entry === 0).confidence;

test('the grammar raises confidence by agreeing, and lowers it by disagreeing', () => {
  const alone = confidenceOf([match(0, 12)], []);
  expect(confidenceOf([match(0, 12)], [match(0, 12)])).toBeGreaterThan(alone);
  expect(confidenceOf([match(0, 12)], [match(1, 7)])).toBeLessThan(alone * 0.8);
});

test('the same match counts for less in a large directory', () => {
  expect(confidenceOf([match(0, 8)], [], 20_000)).toBeLessThan(confidenceOf([match(0, 8)], []));
});

test.each([
  ['a clear name', [match(0, 25)], NO_DOUBT, 'transfer'],
  ['a weak name', [match(0, 5)], NO_DOUBT, 'confirm'],
  ['a name with a word wrong', [match(0, 28, 14)], NO_DOUBT, 'confirm'],
  ['sound-alikes', [match(0, 25), match(1, 25)], NO_DOUBT, 'clarify'],
  ['no name', [match(0, -10, 20)], NO_DOUBT, 'reject'],
  ["the caller's own name", [match(0, 25)], { ...NO_DOUBT, isUnwanted: true }, 'confirm'],
])('%s', (_, matches, doubts, decision) => {
  expect(decide(rank(matches, [], 240, 4), doubts)).toBe(decision);
});

test('where only the grammar has a good answer, it leads and is confirmed', () => {
  const ranked = rank([match(0, -10, 20)], [match(1, 30)], 240, 4);
  expect(ranked[0].entry).toBe(1);
  expect(decide(ranked, { ...NO_DOUBT, isOnlyFromFallback: true })).toBe('confirm');
});
