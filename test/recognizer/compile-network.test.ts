import { expect, test } from 'vitest';
import { pronounce } from '../../server/lexicon/pronounce.js';
import { ctcTopology } from '../../server/recognizer/acoustic/neural/ctc-topology.js';
import { compileNetworks } from '../../server/recognizer/search/compile-network.js';

const names = Array.from({ length: 2000 }, (_, index) => pronounce(`room ${index}`));
const compile = (...graphs) => compileNetworks(graphs, { topology: ctcTopology, names, pronounce });
const withUses = (count) => ({
  start: 0,
  end: 1,
  arcs: Array.from({ length: count }, (_, use) => ({ from: 0, to: use + 1, speech: { kind: 'name' }, score: 0 })),
});

test('more networks, and more uses of the names, add no second copy of their states', () => {
  const [alone] = compile(withUses(1));
  const [one, eight] = compile(withUses(1), withUses(8));
  expect(eight.unit).toBe(one.unit);
  expect(eight.unit.length).toBeLessThan(1.01 * alone.unit.length);
  expect(new Set(eight.afterName).size).toBe(8);
});

test('a grammar that uses the names too often to be searched is refused', () => {
  expect(() => compile(withUses(2000))).toThrow('use <name> in fewer places');
});
