import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { Tickets } from '../../server/access/tickets.js';
import { readRetentionClock, trustClock } from '../../server/calls/retention-clock.js';
import { Schedule } from '../../server/cli/schedule.js';
import { startChores } from '../../server/cli/start-chores.js';
import { DAY_MS } from '../../server/time.js';
import { beginCall, scratchCallLog, scratchDatabase } from '../support/directory.js';
import { silentLog } from '../support/environment.js';

const TODAY_MS = Date.parse('2027-01-04');
const setDay = (day) => vi.setSystemTime(TODAY_MS + day * DAY_MS);
afterEach(() => vi.useRealTimers());

test('a clock that leaps years ahead expires no call, until an admin says that it is right', async () => {
  const database = await scratchDatabase();
  const callLog = await scratchCallLog(database);
  const log = { warn: vi.fn(), error: vi.fn() };
  const callsAfterTidying = async () => {
    const lastChore = vi.spyOn(callLog, 'digestOldCalls').mockClear();
    const chores = await startChores({ callLog, database }, {}, log);
    await expect.poll(() => lastChore.mock.settledResults).toMatchObject([{ type: 'fulfilled' }]);
    chores.close();
    return (await database.selectFrom('calls').select('id').execute()).map(({ id }) => id);
  };
  for (const [id, day] of Object.entries({ old: -400, recent: -1 })) {
    setDay(day);
    callLog.update({ ...beginCall(callLog, id), outcome: 'hung-up' });
  }
  setDay(0);
  expect(await callsAfterTidying()).toEqual(['recent']);
  setDay(3650);
  expect([await callsAfterTidying(), await callsAfterTidying()]).toEqual([['recent'], ['recent']]);
  expect(log.warn).toHaveBeenCalledWith(expect.stringContaining('The clock has leapt'));
  await trustClock(database);
  expect(await callsAfterTidying()).toEqual([]);
  expect(log.error).not.toHaveBeenCalled();
});

test("retention's clock follows a weekend, makes up a leap gradually, and is not thrown by a step back", async () => {
  const database = await scratchDatabase();
  const dayAt = async (day, daysRun = 0) => {
    setDay(day);
    return ((await readRetentionClock(database, daysRun * DAY_MS)).timeMs - TODAY_MS) / DAY_MS;
  };
  expect([await dayAt(0), await dayAt(3), await dayAt(-9000), await dayAt(4)]).toEqual([0, 3, -9000, 4]);
  expect([await dayAt(14), await dayAt(17, 3), await dayAt(20, 3), await dayAt(20)]).toEqual([4, 10, 16, 20]);
});

test('chores keep their pace through leaps either way', async () => {
  const schedule = new Schedule(silentLog);
  onTestFinished(() => schedule.close());
  const [often, hourly] = [vi.fn(async () => undefined), vi.fn(async () => undefined)];
  schedule.every(10, 'Often', often);
  schedule.every(3_600_000, 'Hourly', hourly);
  for (const day of [-3650, 3650]) {
    setDay(day);
    often.mockClear();
    await expect.poll(() => often.mock.calls.length).toBeGreaterThan(2);
  }
  expect(hourly).toHaveBeenCalledOnce();
});

test('with the clock set back, no call ends before it began and no ticket lives on', async () => {
  const database = await scratchDatabase();
  const [log, tickets] = [await scratchCallLog(database), new Tickets(database)];
  setDay(0);
  const call = beginCall(log, 'a');
  const { ticket } = await tickets.issue('token');
  setDay(-1);
  log.update({ ...call, outcome: 'hung-up' });
  expect([(await log.get('a')).endedAt, await tickets.redeem(ticket)]).toEqual([call.startedAt, undefined]);
});
