import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scrubDeletedRows } from '../../server/store/database.js';
import { scratchDatabase, staffCsv } from '../support/directory.js';
import { scratchFile, stopProcess } from '../support/environment.js';
import { openMediaStream } from '../support/media-stream.js';
import { spawnCommand, startAttendant } from '../support/server.js';

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 3);
const ROWS = 1500;

/** Each generation of a list gives all its rows the same extension, so half an import would show as two. */
const generationOf = (source, number) => staffCsv(ROWS, () => number).replace(/^s(?=\d)/gm, source);

/** The one generation that a source's entries are all of. */
function wholeGeneration(entries, source) {
  const generations = entries.filter((entry) => entry.source === source).map(({ extension }) => Number(extension));
  expect([generations.length, new Set(generations).size]).toEqual([ROWS, 1]);
  return generations[0];
}

/** Changes the directory in every way at once, and notes what was acknowledged. */
function writersTo(server, acknowledged) {
  const send = async (...request) => expect((await server.request(...request)).ok).toBe(true);
  return {
    async add(number) {
      await send('entries', 'POST', { id: `m${number}`, name: 'Ann Lee', extension: '1' });
      acknowledged.ids.push(`m${number}`);
    },
    async importOverRest(number) {
      await send('imports?source=rest', 'POST', generationOf('rest', number));
      acknowledged.rest = number;
    },
    async importByCommand(number, killWhen) {
      const file = scratchFile('staff.csv', generationOf('command', number));
      const { child } = spawnCommand(['import', file, '--source', 'command'], server.settings);
      void killWhen?.then(() => stopProcess(child, 'SIGKILL'));
      const [code] = await once(child, 'exit');
      expect(code).toBeOneOf([0, null]);
      if (code === 0) acknowledged.command = number;
    },
  };
}

test(
  'kill -9 loses nothing acknowledged, halves no import, and leaves calls logged as interrupted',
  { timeout: (ROUNDS + 1) * 30_000 },
  async () => {
    let server = await startAttendant();
    onTestFinished(() => server.stop());
    const acknowledged = { ids: [], rest: 0, command: 0 };
    let counter = 0;
    // Moments are drawn against how long an import takes here, so that they fall on its writing and not on its start-up.
    const startMs = performance.now();
    await writersTo(server, acknowledged).importByCommand(++counter);
    const importMs = performance.now() - startMs;
    const moment = fc.integer({ min: 70, max: 200 }).map((percent) => (importMs * percent) / 100);

    for (const [serverKillMs, commandKillMs] of fc.sample(fc.noBias(fc.tuple(moment, moment)), ROUNDS)) {
      const writers = writersTo(server, acknowledged);
      const call = await openMediaStream(server);
      call.socket.on('error', () => undefined);
      await Promise.all([call.press('9#'), writers.importOverRest(++counter)]);
      let isKilled = false;
      const untilKilled = async (write) => {
        while (!isKilled) await write(++counter).catch((error) => isKilled || Promise.reject(error));
      };
      await Promise.all([
        untilKilled(writers.add),
        untilKilled(writers.importOverRest),
        writers.importByCommand(++counter, sleep(commandKillMs)),
        sleep(serverKillMs).then(() => ((isKilled = true), server.kill())),
      ]);

      server = await startAttendant(server.settings);
      const { entries } = await server.api('entries?limit=20000');
      const ids = new Set(entries.map(({ id }) => id));
      expect(acknowledged.ids.filter((id) => !ids.has(id))).toEqual([]);
      for (const source of ['rest', 'command']) {
        expect(wholeGeneration(entries, source)).toBeGreaterThanOrEqual(acknowledged[source]);
      }
      expect(await server.api(`calls/${call.id}`)).toMatchObject({ outcome: 'interrupted', turns: [{ keys: '9#' }] });
    }
    expect(acknowledged.ids.length).toBeGreaterThan(0);
  },
);

test(
  'the command line, killed beside a running server while it writes, leaves its import whole or absent',
  { timeout: (ROUNDS + 1) * 30_000 },
  async () => {
    const server = await startAttendant();
    onTestFinished(() => server.stop());
    const path = join(server.settings.DATA_DIR, 'putthrough.db');
    const database = await scratchDatabase(path);
    const { importByCommand } = writersTo(server, {});
    let generation = 1;
    await importByCommand(generation);

    // The journal's size tells how far the writing has got, which no clock could.
    for (const journalBytes of fc.sample(fc.noBias(fc.integer({ min: 50_000, max: 700_000 })), ROUNDS)) {
      await scrubDeletedRows(database);
      const isThere = vi.waitUntil(() => statSync(`${path}-wal`).size > journalBytes, { interval: 1, timeout: 20_000 });
      await importByCommand(generation + 1, isThere);
      const found = wholeGeneration((await server.api('entries?limit=20000')).entries, 'command');
      expect(found).toBeOneOf([generation, generation + 1]);
      generation = found;
    }
  },
);
