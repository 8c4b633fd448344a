import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { searchCalls } from '../../server/calls/call-search.js';
import { changePrivacy, eraseCaller, expire } from '../../server/calls/privacy.js';
import { buildReport } from '../../server/calls/reports.js';
import { tone } from '../support/audio.js';
import { beginCall, scratchCallLog, scratchDatabase } from '../support/directory.js';

const named = (id) => id && { id, name: `Name of ${id}` };

/** Writes a call as the attendant does. Without an outcome, it is left in progress. */
async function logCall(
  log,
  { id, startedAt, from = null, to = null, outcome, heard, confidence = 0.5, fsg = heard, reached, audio },
) {
  const call = beginCall(log, id, { from, to, startedAt });
  if (heard) {
    const speech = {
      decision: 'confirm',
      command: null,
      candidates: [{ ...named(heard), confidence }],
      anynode: named(heard),
      fsg: named(fsg),
    };
    call.turns.push({ at: startedAt, speech, replyMs: 400 });
    log.addTurn(call, audio);
  }
  const transfers = reached ? [{ entry: named(reached), result: 'answered' }] : [];
  if (outcome) log.update({ ...call, outcome, transfers });
  await log.flush();
}

test('any mix of filters, read page by page, gives just the calls that match, newest first', async () => {
  const database = await scratchDatabase();
  const log = await scratchCallLog(database);
  const time = fc.integer({ min: 1, max: 9 }).map((day) => `2027-01-0${day}T09:00:00.000Z`);
  const [party, entry, share] = [
    fc.constantFrom('1', '2'),
    fc.constantFrom('a', 'b'),
    fc.constantFrom(0, 0.25, 0.3, 0.35, 0.99, 1),
  ];
  const outcome = fc.constantFrom('transferred', 'hung-up', 'operator');
  const made = fc.record({
    startedAt: time,
    from: party,
    to: party,
    outcome,
    heard: fc.option(entry),
    confidence: share,
    labelled: fc.boolean(),
  });
  const calls = fc.sample(made, 80).map((call, index) => ({ ...call, id: `c${100 + index}` }));
  calls.push({ ...calls[0], id: 'live', outcome: undefined, heard: 'a', labelled: false });
  for (const call of calls) {
    await logCall(log, call);
    if (call.labelled) await log.label(call.id, 'test', { meant: 'nobody', entryId: null, name: null });
  }

  const tests = {
    since: (call, since) => call.startedAt >= since,
    until: (call, until) => call.startedAt < until,
    from: (call, from) => from.includes(call.from),
    to: (call, to) => to.includes(call.to),
    entryId: (call, id) => call.heard === id,
    outcome: (call, wanted) => (call.outcome ?? 'in-progress') === wanted,
    minConfidence: (call, least) => call.heard && call.confidence >= least,
    maxConfidence: (call, most) => call.heard && call.confidence <= most,
    labelled: (call, wanted) => call.labelled === wanted,
  };
  const values = {
    since: time,
    until: time,
    from: fc.tuple(party),
    to: fc.tuple(party),
    entryId: entry,
    outcome: fc.oneof(outcome, fc.constant('in-progress')),
    minConfidence: share,
    maxConfidence: share,
    labelled: fc.boolean(),
  };
  const filters = fc
    .subarray(Object.entries(values), { maxLength: 4 })
    .chain((chosen) => fc.record(Object.fromEntries(chosen)));
  const check = async (filter) => {
    const ids = [];
    let cursor;
    do {
      const page = await searchCalls(database, filter, { limit: 7, cursor });
      ids.push(...page.calls.map(({ id }) => id));
      cursor = page.next;
    } while (cursor);
    const matching = calls.filter((call) => Object.entries(filter).every(([name, value]) => tests[name](call, value)));
    expect(ids).toEqual(
      matching.sort((a, b) => (a.startedAt + a.id < b.startedAt + b.id ? 1 : -1)).map(({ id }) => id),
    );
  };
  await fc.assert(fc.asyncProperty(filters, check), { numRuns: 500 });
});

test('a report counts by local day, and believes only labels about who was right', async () => {
  const database = await scratchDatabase();
  const log = await scratchCallLog(database);
  const [early, late] = ['2027-01-01T18:20:00.000Z', '2027-01-01T18:40:00.000Z'];
  await logCall(log, { id: 'right', startedAt: early, outcome: 'transferred', heard: 'a', reached: 'a' });
  await logCall(log, { id: 'open', startedAt: late });
  await logCall(log, { id: 'wrong', startedAt: late, outcome: 'transferred', heard: 'a', fsg: 'b', reached: 'a' });
  await logCall(log, { id: 'unlabelled', startedAt: late, outcome: 'transferred', heard: 'a', reached: 'a' });
  await logCall(log, { id: 'gave up', startedAt: late, outcome: 'hung-up', heard: 'b' });
  await logCall(log, { id: 'unlisted', startedAt: late, outcome: 'operator', heard: 'a' });
  await logCall(log, {
    id: 'grammar lost',
    startedAt: late,
    outcome: 'transferred',
    heard: 'a',
    fsg: null,
    reached: 'a',
  });
  await logCall(log, {
    id: 'grammar lost too',
    startedAt: late,
    outcome: 'handed-off',
    heard: 'a',
    fsg: 'b',
    reached: 'a',
  });
  await logCall(log, { id: 'outside', startedAt: '2027-02-01T00:00:00.000Z', outcome: 'failed' });
  const label = (id, entryId) => log.label(id, 'test', { meant: 'entry', entryId, name: named(entryId).name });
  for (const id of ['right', 'grammar lost', 'grammar lost too', 'unlabelled']) await label(id, 'a');
  await label('wrong', 'b');
  await log.label('unlabelled', 'test', null);
  await log.label('unlisted', 'test', { meant: 'unlisted', entryId: null, name: 'New Starter' });
  await expect(label('open', 'a')).rejects.toThrow('only when it has ended');

  const range = {
    sinceMs: Date.parse('2027-01-01'),
    untilMs: Date.parse('2027-01-03'),
    interval: 'day',
    timeZone: 'Asia/Kolkata',
  };
  expect(await buildReport(database, range)).toMatchObject({
    ...{
      calls: 8,
      peakConcurrentCalls: 2,
      meanReplyMs: 400,
      outcomes: { transferred: 4, failed: 0, 'in-progress': 1 },
    },
    periods: [
      { start: '2027-01-01', calls: 1, peakConcurrentCalls: 1 },
      { start: '2027-01-02', calls: 7 },
      { start: '2027-01-03', calls: 0 },
    ],
    mostMissed: [
      { id: 'b', calls: 2, labelledCalls: 1 },
      { id: null, name: 'New Starter', calls: 1 },
    ],
    labelled: {
      calls: 5,
      putThrough: 4,
      wrongPerson: 1,
      wrongPersonRate: 0.25,
      namedEntry: 4,
      anynodeRightRate: 0.75,
      grammarRightRate: 0.5,
      bothRight: 1,
    },
  });
});

test('audio expires after 30 days and calls after a year, unless an admin says otherwise', async () => {
  const database = await scratchDatabase();
  const log = await scratchCallLog(database);
  await logCall(log, {
    id: 'c',
    startedAt: new Date().toISOString(),
    outcome: 'hung-up',
    heard: 'a',
    audio: tone(300, 100),
  });
  const startMs = Date.now();
  onTestFinished(() => vi.useRealTimers());
  const after = async (days) => {
    vi.setSystemTime(startMs + days * 86_400_000);
    await expire(database, 'test');
    return log.get('c').then(
      ({ turns }) => (turns[0].hasAudio ? 'call and audio' : 'call'),
      () => 'nothing',
    );
  };
  expect([await after(29), await after(31), await after(364)]).toEqual(['call and audio', 'call', 'call']);
  await changePrivacy(database, 'test', { callDays: null });
  expect(await after(999)).toBe('call');
  await changePrivacy(database, 'test', { callDays: 365 });
  expect(await after(366)).toBe('nothing');
  expect(await database.selectFrom('turns').selectAll().execute()).toEqual([]);
});

test("a call's SIP messages are kept within bounds, and are erased with the caller", async () => {
  const database = await scratchDatabase();
  const log = await scratchCallLog(database);
  const messages = (count, text) => Array.from({ length: count }, (_, atMs) => ({ direction: 'sent', atMs, text }));
  const timesKept = async (id, sip) => {
    log.update({ ...beginCall(log, id), outcome: 'hung-up', sip });
    return (await log.get(id)).sip?.map(({ atMs }) => atMs);
  };
  expect(await timesKept('none', [])).toBeUndefined();
  expect(await timesKept('few', messages(3, 'BYE'))).toEqual([0, 1, 2]);
  expect(await timesKept('many', messages(500, 'INFO'))).toHaveLength(60);
  expect(await timesKept('long', messages(50, 'x'.repeat(8000)))).toEqual([0, 1, 2, 3, 4, 5, 48, 49]);
  await eraseCaller(database, 'test', ['5550100']);
  expect(await database.selectFrom('call_sip').selectAll().execute()).toEqual([]);
});
