import { afterEach, expect, test, vi } from 'vitest';
import { collectWhenIdle } from '../../server/cli/collect-when-idle.js';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test('garbage is collected once the calls have ended, and not again until there is more', async () => {
  const state = { heapUsed: 50e6, isIdle: true, look: undefined };
  const gc = vi.fn(() => (state.heapUsed = 55e6));
  vi.stubGlobal('gc', gc);
  vi.spyOn(process, 'memoryUsage').mockImplementation(() => state);
  collectWhenIdle({ every: (_, __, chore) => (state.look = chore) }, () => state.isIdle);
  const collectsAfter = async (change) => {
    gc.mockClear();
    await Object.assign(state, change).look();
    return gc.mock.calls.length > 0;
  };

  expect(await collectsAfter({ heapUsed: 51e6 })).toBe(false);
  expect(await collectsAfter({ heapUsed: 70e6, isIdle: false })).toBe(false);
  expect(await collectsAfter({ isIdle: true })).toBe(true);
  expect(await collectsAfter({})).toBe(false);
});
