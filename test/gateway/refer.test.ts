import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { refer, RING_LIMIT_MS } from '../../server/gateway/refer.js';

test('a REFER that is accepted and never reported on ends as no answer, and frees its listeners', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const leg = Object.assign(new EventEmitter(), { request: async () => 202 });
  const result = refer(leg, 'sip:1@host');
  await vi.advanceTimersByTimeAsync(RING_LIMIT_MS);
  expect(await result).toEqual({ result: 'no-answer', method: 'refer', sipStatus: null });
  expect(leg.eventNames()).toEqual([]);
});
