import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { staffCsv } from '../support/directory.js';
import { scratchFile, stopProcess } from '../support/environment.js';
import { openMediaStream } from '../support/media-stream.js';
import { spawnCommand, startAttendant } from '../support/server.js';

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 4);
const ROWS = 2500;
const MAX_KILL_DELAY_MS = 2500;

/** Each generation of a list gives all its rows the same extension, so half an import would show as two. */
const generationOf = (source, number) => staffCsv(ROWS, () => number).replace(/^s(?=\d)/gm, source);

test(
  'after kill -9 at random moments, what was acknowledged is there, no import is half applied, and calls are interrupted',
  { timeout: ROUNDS * 30_000 },
  async () => {
    let server = await startAttendant();
    onTestFinished(() => server.stop());
    const acknowledged = { ids: [], rest: 0, command: 0 };
    let counter = 0;

    for (const delaysMs of fc.sample(
      fc.noBias(fc.tuple(fc.nat(MAX_KILL_DELAY_MS), fc.nat(MAX_KILL_DELAY_MS))),
      ROUNDS,
    )) {
      const call = await openMediaStream(server);
      call.socket.on('error', () => undefined);
      await call.press('9#');
      let isKilled = false;
      const untilKilled = async (step) => {
        while (!isKilled) await step(++counter).catch((error) => isKilled || Promise.reject(error));
      };
      const adding = untilKilled(async (number) => {
        const { status } = await server.request('entries', 'POST', {
          id: `m${number}`,
          name: 'Ann Lee',
          extension: '1',
        });
        if (status === 201) acknowledged.ids.push(`m${number}`);
        else throw new Error(`HTTP ${status}`);
      });
      const importing = untilKilled(async (number) => {
        const { status } = await server.request('imports?source=rest', 'POST', generationOf('rest', number));
        if (status === 200) acknowledged.rest = number;
        else throw new Error(`HTTP ${status}`);
      });
      const generation = ++counter;
      const { child } = spawnCommand(
        ['import', scratchFile('staff.csv', generationOf('command', generation)), '--source', 'command'],
        server.settings,
      );
      const exited = once(child, 'exit');
      await Promise.all([
        sleep(delaysMs[0]).then(() => ((isKilled = true), server.kill())),
        sleep(500 + delaysMs[1]).then(() => stopProcess(child, 'SIGKILL')),
        adding,
        importing,
      ]);
      const [code] = await exited;
      expect(code).toBeOneOf([0, null]);
      if (code === 0) acknowledged.command = generation;

      server = await startAttendant(server.settings);
      const { entries } = await server.api('entries?limit=20000');
      const ids = new Set(entries.map(({ id }) => id));
      expect(acknowledged.ids.filter((id) => !ids.has(id))).toEqual([]);
      for (const source of ['rest', 'command']) {
        const generations = entries
          .filter((entry) => entry.source === source)
          .map(({ extension }) => Number(extension));
        expect([generations.length, new Set(generations).size]).toBeOneOf([
          [0, 0],
          [ROWS, 1],
        ]);
        expect(generations[0] ?? 0).toBeGreaterThanOrEqual(acknowledged[source]);
      }
      expect(await server.api(`calls/${call.id}`)).toMatchObject({ outcome: 'interrupted', turns: [{ keys: '9#' }] });
    }
    expect(acknowledged.ids.length).toBeGreaterThan(0);
  },
);
