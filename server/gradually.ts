import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';

const ITEMS_A_TURN = 1000;

/** A map over a whole directory that lets calls be served meanwhile. */
export async function mapGradually<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(work(item)) % ITEMS_A_TURN === 0) await nextTurnOfLoop();
  return results;
}
