import { collectGarbage } from '../collect-garbage.js';
import type { Schedule } from './schedule.js';

const LOOK_MS = 15_000;
/** More than the young generation holds. */
const MIN_GROWTH_BYTES = 3e6;

/**
 * V8 collects as its heap grows, so a quiet thread keeps its garbage. That includes old graphs, whose shared memory it
 * does not count. Collecting holds up the event loop, and so waits for a time without calls.
 */
export function collectWhenIdle(schedule: Schedule, isIdle: () => boolean): void {
  let leastBytes = process.memoryUsage().heapUsed;
  schedule.every(LOOK_MS, 'Collecting garbage', () => {
    const { heapUsed } = process.memoryUsage();
    leastBytes = Math.min(leastBytes, heapUsed);
    if (heapUsed - leastBytes > MIN_GROWTH_BYTES && isIdle()) {
      collectGarbage();
      leastBytes = process.memoryUsage().heapUsed;
    }
    return Promise.resolve();
  });
}
