import { defineConfig } from 'vitest/config';

const ALL = ['test/**/*.test.ts'];
/** These use no clock, so they can take whatever CPU is left over. */
const OFFLINE = [
  'test/{audio,cli,fuzz,lines,recognizer,tuning}/*.test.ts',
  'test/attendant/{dialogue,prompt-set}.test.ts',
  'test/directory/{export,formats,import,names}.test.ts',
];
/** These mostly wait for SIP's timers, or for an outage to end. */
const SIGNALLING = ['test/gateway/*.test.ts', 'test/calls/drachtio-outage.test.ts', 'test/deploy/two-nodes.test.ts'];

// `npm test` runs one project after another. `.ci/run` runs them side by side, with the offline one at low priority.
export default defineConfig({
  test: {
    setupFiles: ['test/support/setup.ts'],
    // Calls run in real time, and must not compete with one another for two cores.
    fileParallelism: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 10_000, interval: 20 } },
    reporters: ['verbose'],
    projects: [
      { extends: true, test: { name: 'offline', include: OFFLINE, testTimeout: 300_000, hookTimeout: 300_000 } },
      { extends: true, test: { name: 'signalling', include: SIGNALLING } },
      { extends: true, test: { name: 'servers', include: ALL, exclude: [...OFFLINE, ...SIGNALLING] } },
    ],
  },
});
