import { expect, onTestFinished, test, vi } from 'vitest';
import { Voice } from '../../server/voice/voice.js';

const nextThread = () => new Promise((resolve) => process.once('worker', resolve));

test("Flite's thread stops when idle, is woken ahead of need, and speaks as before", async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const voice = new Voice();
  onTestFinished(() => voice.close());
  const [first, before] = await Promise.all([nextThread(), voice.speak('Ann Lee')]);

  const stopped = new Promise((resolve) => first.once('exit', resolve));
  await vi.advanceTimersByTimeAsync(60_000);
  await stopped;

  voice.wake();
  expect(await nextThread()).not.toBe(first);
  // Other text than is in the cache, with the same sound.
  expect((await voice.speak('Ann  Lee')).length).toBe(before.length);
});

test('what Flite has said before makes no difference to a name', async () => {
  const voice = new Voice();
  onTestFinished(() => voice.close());
  const [first, , again] = await Promise.all(
    ['Ann Lee', 'Sorry, nobody can take your call just now.', 'Ann  Lee'].map((text) => voice.speak(text)),
  );
  expect(Buffer.from(again.buffer).equals(Buffer.from(first.buffer))).toBe(true);
});
