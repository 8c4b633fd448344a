import { defineConfig } from 'vitest/config';

/** These use no clock, so they can take whatever CPU is left over. */
const OFFLINE = [
  'test/{audio,cli,fuzz,lines,recognizer,tuning}/*.test.ts',
  'test/attendant/{dialogue,prompt-set}.test.ts',
  'test/directory/{formats,import,names}.test.ts',
];

// `.ci/run` runs the two projects side by side, with the offline one at low priority.
export default defineConfig({
  test: {
    setupFiles: ['test/support/setup.ts'],
    // Calls run in real time, and mostly wait. More files at once could make them late on two cores.
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 10_000, interval: 20 } },
    reporters: ['verbose'],
    projects: [
      { extends: true, test: { name: 'offline', include: OFFLINE, testTimeout: 300_000, hookTimeout: 300_000 } },
      { extends: true, test: { name: 'live', include: ['test/**/*.test.ts'], exclude: OFFLINE } },
    ],
  },
});
