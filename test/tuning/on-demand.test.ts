import { expect, onTestFinished, test, vi } from 'vitest';
import { OnDemand } from '../../server/tuning/on-demand.js';

test('a resource is shared while in use, closed when idle, and started again', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const events = [];
  const held = new OnDemand(() => (events.push('start'), { close: async () => events.push('close') }));
  const work = (minutes) => held.use(() => new Promise((done) => setTimeout(done, minutes * 60_000)));
  const after = async (minutes) => (await vi.advanceTimersByTimeAsync(minutes * 60_000), events.join());
  void Promise.all([work(1), work(20)]);
  expect([await after(24), await after(2)]).toEqual(['start', 'start,close']);
  void work(1);
  expect(await after(1)).toBe('start,close,start');
});
