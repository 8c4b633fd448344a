import { expect, onTestFinished, test } from 'vitest';
import { loadGrammars } from '../../server/recognizer/grammar/load-grammars.js';
import { withDefaults } from '../../server/recognizer/settings.js';
import { GraphBuilder } from '../../server/recognizer/workers/graph-builder.js';
import { shippedPath } from '../../server/shipped.js';

test("a caller's small graph does not wait for a large directory's, and both outlive their threads", async () => {
  const builder = new GraphBuilder(await loadGrammars(shippedPath('grammars')), withDefaults({}));
  onTestFinished(() => builder.close());
  await builder.build([]);
  const large = builder.build(Array.from({ length: 5000 }, (_, index) => [`room ${index}`]));
  const small = builder.build([['Ann'], ['Anna']]);
  expect((await Promise.race([large, small])).entryCount).toBe(2);

  const graphs = await Promise.all([large, small]);
  await builder.close();
  expect(graphs.map(({ anynode }) => new Set(anynode.exits.name.filter((name) => name >= 0)).size)).toEqual([5000, 2]);
});
