import { expect, test } from 'vitest';
import { PauseFinder } from '../../server/gateway/pause-finder.js';
import { tones } from '../../server/gateway/rtp/tones.js';

/** How much of each stretch of sound, given as its amplitude and length, is taken for a pause. */
function pausesMs(...stretches) {
  const finder = new PauseFinder();
  return stretches.map(([amplitude, lengthMs]) => {
    const packets = Array.from({ length: lengthMs / 20 }, () => tones([400], amplitude, 20, 0));
    return 20 * packets.filter((packet) => (finder.hear(packet), finder.isInPause)).length;
  });
}

test.each([0, 100])('over a line noise of %i, only the second after speech is a pause', (noise) => {
  const found = pausesMs([noise, 3000], [8000, 600], [noise, 100], [4000, 400], [noise, 10_000]);
  expect(found).toEqual([0, 0, 0, 0, 1020]);
});
