import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SILENT_ROUNDS } from '../../server/calls/open-calls.js';
import { eraseCaller } from '../../server/calls/privacy.js';
import { connectDatabase } from '../../server/store/database.js';
import { tone } from '../support/audio.js';
import { beginCall, scratchCallLog, scratchDatabase } from '../support/directory.js';
import { scratchFolder } from '../support/environment.js';

const idsIn = async (database) =>
  (await database.selectFrom('calls').select('id').orderBy('id').execute()).map(({ id }) => id);

function absentDatabase() {
  const database = connectDatabase(join(scratchFolder(), 'no-such-folder', 'putthrough.db'));
  onTestFinished(() => database.destroy());
  return database;
}

test('calls that waited on disk outlast a crash, and a damaged file holds up no other', async () => {
  const folder = scratchFolder();
  const cutOff = await scratchCallLog(absentDatabase(), { folder });
  const call = beginCall(cutOff, 'a');
  await expect(cutOff.flush()).rejects.toThrow('Unable to open');
  call.turns.push({ at: call.startedAt, keys: '12#', speech: null });
  cutOff.addTurn(call, tone(300, 100));
  cutOff.update({ ...call, outcome: 'hung-up' });
  await expect.poll(() => readdirSync(folder)).toEqual(['1.json', '2.json']);
  writeFileSync(join(folder, '0.json'), '[{"call":');

  const log = await scratchCallLog(await scratchDatabase(), { folder });
  await log.flush();
  expect(await log.get('a')).toMatchObject({ from: '5550100', outcome: 'hung-up', turns: [{ hasAudio: true }] });
  expect([readdirSync(folder), log.backlogBytes, log.lostCount]).toEqual([[], 0, 1]);
});

test('the backlog is bounded: the oldest calls are kept, and the rest are counted', async () => {
  const folder = scratchFolder();
  const cutOff = await scratchCallLog(absentDatabase(), { folder, limits: { totalBytes: 10_000, memoryBytes: 1e6 } });
  for (const id of 'abcde') {
    beginCall(cutOff, id);
    await cutOff.flushIfQuick();
  }
  await cutOff.writer.close();
  const database = await scratchDatabase();
  await (await scratchCallLog(database, { folder })).flush();
  expect([await idsIn(database), cutOff.lostCount]).toEqual([['a', 'b'], 3]);
});

test("a late step undoes no end, label or erasure, and a taken id or an odd number harms no other call's record", async () => {
  const database = await scratchDatabase();
  const log = await scratchCallLog(database);
  const [labelled, erased] = [beginCall(log, 'labelled'), beginCall(log, 'erased', { from: '5550199' })];
  log.update({ ...labelled, outcome: 'hung-up' });
  await log.label('labelled', 'test', { meant: 'nobody', entryId: null, name: null });
  await eraseCaller(database, 'test', ['5550199']);

  for (const call of [labelled, erased]) log.update({ ...call, outcome: 'hung-up' });
  await log.flush();
  log.update(labelled);
  await log.flush();
  log.update({ ...beginCall(log, 'labelled', { startedAt: '2020-01-01T00:00:00.000Z' }), outcome: 'failed' });
  beginCall(log, 'odd', { from: `\0${Array.from({ length: 500 }, () => crypto.randomUUID()).join()}` });
  log.addTurn({ ...beginCall(log, 'unstorable'), turns: [{ at: null }] }, tone(300, 100));
  await log.flush();
  expect([await idsIn(database), log.lostCount]).toEqual([['labelled', 'odd'], 1]);
  expect(await log.get('labelled')).toMatchObject({ outcome: 'hung-up', label: { meant: 'nobody' } });
});

test('calls that are stored together are counted as under way only while they were', async () => {
  const database = await scratchDatabase();
  const log = await scratchCallLog(database);
  const soon = new Date(Date.now() + 60_000).toISOString();
  const [a] = ['a', 'b'].map((id) => beginCall(log, id));
  await log.flush();
  const c = beginCall(log, 'c', { startedAt: a.startedAt.replace(/^\d{4}/, '2020') });
  for (const call of [a, c]) log.update({ ...call, outcome: 'hung-up' });
  for (const id of ['d', 'e']) beginCall(log, id, { startedAt: soon });
  await log.flush();
  const rows = await database.selectFrom('calls').select('concurrent').orderBy('id').execute();
  expect(rows.map(({ concurrent }) => concurrent)).toEqual([1, 2, 3, 2, 3]);
});

test("a silent node's calls are ended and a live one's are not, and a node that comes back puts that right", async () => {
  const database = await scratchDatabase();
  const [watcher, live, silent] = await Promise.all([1, 2, 3].map(() => scratchCallLog(database)));
  beginCall(live, 'live');
  const call = beginCall(silent, 'silent');
  await silent.flush();
  const outcomes = () => Promise.all(['live', 'silent'].map(async (id) => (await watcher.get(id)).outcome));
  for (let round = 0; round <= SILENT_ROUNDS; round++) {
    await live.interruptAbandonedCalls(Infinity);
    expect(await outcomes()).toEqual([null, null]);
    await watcher.interruptAbandonedCalls();
  }
  expect(await outcomes()).toEqual([null, 'interrupted']);
  silent.update({ ...call, outcome: 'transferred' });
  await silent.flush();
  expect(await outcomes()).toEqual([null, 'transferred']);
});
