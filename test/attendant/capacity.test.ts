import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Capacity } from '../../server/attendant/capacity.js';
import { WorkMeter } from '../../server/attendant/work-meter.js';

// A simulated machine on a fake clock. A call lasts 13 s, and needs one decode 4 to 6 s after it is admitted.

const STEP_MS = 25;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function machine({ workMs, threadCount = 1 }) {
  const decoders = { backlogMs: 0, busyMs: 0, threadCount };
  let [calls, queuedMs] = [0, 0];
  const voice = new WorkMeter();
  const capacity = new Capacity({ decoders, voice, countCalls: () => calls, loopBusyMs: () => 0 });
  let waitsMs, admitted;
  let seed = 2027;
  const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  // Thousands of fake timers would be slow.
  const agenda = [];
  let step = 0;
  const later = (action, delayMs) => (agenda[step + Math.ceil(delayMs / STEP_MS)] ??= []).push(action);
  function offer() {
    const waitMs = capacity.reserve();
    if (waitMs === undefined) return;
    calls++;
    admitted++;
    const decode = () => waitsMs.push((queuedMs += workMs / threadCount));
    later(decode, waitMs + 4000 + 2000 * random());
    later(() => calls--, waitMs + 13_000);
  }
  function run(callsPerSecond, seconds) {
    [waitsMs, admitted] = [[], 0];
    for (let atMs = 0, offered = 0; atMs < 1000 * seconds; atMs += STEP_MS) {
      for (; offered < (callsPerSecond * (atMs + STEP_MS)) / 1000; offered++) offer();
      const doneMs = Math.min(STEP_MS, queuedMs);
      queuedMs -= doneMs;
      decoders.backlogMs += 0.05 * (queuedMs - decoders.backlogMs);
      decoders.busyMs += doneMs * threadCount;
      vi.advanceTimersByTime(STEP_MS);
      for (const action of agenda[++step] ?? []) action();
    }
    return { admitted, p95Ms: waitsMs.sort((a, b) => a - b)[Math.floor(0.95 * waitsMs.length)] };
  }
  return { capacity, decoders, voice, run };
}

test.each([
  [35, 1, 15],
  [10, 1, 40],
  [35, 4, 60],
])('at %i ms a call on %i threads, none of %i calls a second is refused', (workMs, threadCount, rate) => {
  const { run } = machine({ workMs, threadCount });
  run(rate / 3, 15);
  expect(run(rate, 60).admitted).toBe(60 * rate);
});

test('a server that has just started takes 15 calls a second', () => {
  expect(machine({ workMs: 35 }).run(15, 30).admitted).toBe(450);
});

test.each([20, 40, 100])('at %i ms a call and twice the capacity, decodes stay prompt, and it recovers', (workMs) => {
  const { run, capacity } = machine({ workMs });
  const most = 1000 / workMs;
  run(2 * most, 30);
  const { admitted, p95Ms } = run(2 * most, 60);
  expect(admitted / 60 / most).toBeGreaterThan(0.7);
  expect(p95Ms).toBeLessThan(200 + 3 * workMs);
  run(most / 2, 15);
  expect([run(most / 2, 20).admitted, capacity.isOverloaded]).toEqual([10 * most, false]);
});

test('of 200 calls in one second, no more are admitted than can be decoded in time', () => {
  const { run } = machine({ workMs: 35 });
  const { admitted } = run(200, 1);
  expect(admitted).toBeGreaterThan(50);
  expect(admitted).toBeLessThan(120);
  expect(run(0, 15).p95Ms).toBeLessThan(500);
});

test('a lasting backlog or a lagging loop refuses calls, unless there are hardly any', () => {
  const { capacity, decoders, run } = machine({ workMs: 0 });
  const reserveAfter = (durationMs, backlogMs) => {
    decoders.backlogMs = backlogMs;
    vi.advanceTimersByTime(durationMs);
    return capacity.reserve();
  };
  expect(reserveAfter(2000, 1200)).toBe(0);
  run(5, 6);
  expect([reserveAfter(500, 1200), reserveAfter(1000, 1200), reserveAfter(250, 0)]).toEqual([0, undefined, 0]);

  const late = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 1500);
  vi.advanceTimersByTime(250);
  expect(capacity.reserve()).toBeUndefined();
  late.mockRestore();
});

test('a voice that is behind refuses calls until it catches up, and its time counts in what a call costs', async () => {
  const { capacity, voice, run } = machine({ workMs: 0 });
  run(5, 4);
  const costMs = capacity.callCostMs;
  let finish;
  voice.track(new Promise((resolve) => (finish = resolve)));
  expect(run(5, 3).admitted).toBe(15);
  run(5, 1);
  expect(run(5, 1).admitted).toBe(0);
  expect(capacity.callCostMs).toBeGreaterThan(2 * costMs);
  finish();
  await vi.advanceTimersByTimeAsync(0);
  run(5, 1);
  expect([run(5, 1).admitted, voice.busyMs]).toEqual([5, 5000]);
});
