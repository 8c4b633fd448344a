import { expect, test, vi } from 'vitest';
import { OnDemand } from '../../server/tuning/on-demand.js';

test('what failed to start is started again at the next use, and then kept', async () => {
  const start = vi.fn().mockRejectedValueOnce(new Error('Out of memory')).mockResolvedValue({ close: vi.fn() });
  const resource = new OnDemand(start);
  const use = () => resource.use(async () => 'done');
  await expect(use()).rejects.toThrow('Out of memory');
  expect([await use(), await use(), start.mock.calls.length]).toEqual(['done', 'done', 2]);
  await resource.close();
});
