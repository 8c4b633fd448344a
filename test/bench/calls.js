// Times the call log's filters and reports over a million made-up calls.
// Usage: npm run bench:calls -- [DAYS that the calls are spread over, by default 365]
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { digest, entryRows } from '../../dist/calls/call-digest.js';
import { openDatabase } from '../../dist/store/database.js';
import { DAY_MS } from '../../dist/time.js';
import { api, seededRandom, time, withServer } from './harness.js';

const CALLS = 1_000_000;
const days = Number(process.argv[2] ?? 365);
const endMs = Date.now();
const daysBack = (count) => new Date(endMs - count * DAY_MS).toISOString();
const random = seededRandom();
const skewed = (count) => Math.floor(random() ** 3 * count);

function makeCall(index) {
  const startedAt = daysBack((days - 0.1) * (1 - index / CALLS));
  const number = skewed(2000);
  const entry = { id: `e${number}`, name: `Person ${number}` };
  const luck = random();
  const outcome = luck < 0.75 ? 'transferred' : luck < 0.88 ? 'operator' : luck < 0.999 ? 'hung-up' : 'failed';
  const confidence = outcome === 'transferred' ? 1 - 0.7 * random() ** 4 : random();
  const speech = {
    decision: 'confirm',
    command: null,
    candidates: [{ ...entry, confidence }],
    anynode: entry,
    fsg: entry,
  };
  const transfer = {
    entry: outcome === 'transferred' ? entry : null,
    extension: '2001',
    result: 'answered',
    method: 'refer',
    sipStatus: 200,
  };
  const label =
    random() < 0.02
      ? { meant: 'entry', entryId: entry.id, name: entry.name, turn: 1, by: 'bench', at: startedAt }
      : null;
  const turns = [{ at: startedAt, prompt: 'Hello. Who would you like to speak to?', speech, keys: null, replyMs: 400 }];
  return {
    id: randomUUID(),
    startedAt,
    outcome,
    transfers: luck < 0.88 ? [transfer] : [],
    undialled: [],
    label,
    turns,
  };
}

/** Straight into the tables, in one transaction: one call at a time would take an hour. */
async function fill(folder) {
  const path = join(folder, 'putthrough.db');
  await (await openDatabase(path)).destroy();
  const sqlite = new Libsql(path);
  sqlite.exec('PRAGMA synchronous = OFF; PRAGMA cache_size = -2000000; BEGIN');
  const statements = {};
  const insert = (table, row) => {
    statements[table] ??= sqlite.prepare(
      `insert into ${table} (${Object.keys(row)}) values (${Object.keys(row).fill('?')})`,
    );
    statements[table].run(Object.values(row));
  };
  for (let index = 0; index < CALLS; index++) {
    const call = makeCall(index);
    const { id, startedAt: started_at, outcome } = call;
    const parties = {
      sip_call_id: `sip-${index}`,
      caller: `+1212${5_000_000 + skewed(200_000)}`,
      dialled: `${500 + skewed(5)}`,
    };
    const lists = {
      transfers_json: JSON.stringify(call.transfers),
      label_json: call.label && JSON.stringify(call.label),
    };
    insert('calls', { id, started_at, outcome, concurrent: 1 + skewed(20), ...parties, ...lists, ...digest(call) });
    insert('turns', { call_id: id, number: 1, turn_json: JSON.stringify(call.turns[0]) });
    for (const row of entryRows(call, digest(call).confidence)) insert('call_entries', row);
  }
  sqlite.exec('COMMIT; PRAGMA wal_checkpoint(truncate)');
  sqlite.close();
  console.log(`${CALLS} calls over ${days} days, in ${Math.round(statSync(path).size / 1e6)} MB`);
}

const FILTERS = [
  '',
  `since=${daysBack(days / 2)}&until=${daysBack(days / 2 - 7)}`,
  'from=2125000000',
  'from=2125190000',
  'to=504',
  'entryId=e0',
  'entryId=e1999',
  'outcome=transferred',
  'outcome=failed',
  'maxConfidence=0.5',
  'labelled=true',
  'labelled=false&outcome=hung-up&minConfidence=0.2&maxConfidence=0.8',
  'to=504&outcome=failed',
  'entryId=e0&outcome=hung-up&maxConfidence=0.5',
  'labelled=true&outcome=failed',
  // Nothing matches these, so no page fills early.
  'outcome=transferred&maxConfidence=0.2',
  'to=999&outcome=transferred',
  'to=500&outcome=interrupted',
  'to=999&minConfidence=0.9',
  'entryId=e0&outcome=interrupted',
  'from=2125000000&outcome=interrupted',
];

await withServer(
  {},
  async () => {
    for (const filter of FILTERS) {
      const { calls } = await api(`calls?${filter}`);
      await time(`${calls.length} calls for "${filter}"`, 11, () => api(`calls?${filter}`));
    }
    const month = `report?since=${daysBack(31)}&timeZone=America/New_York`;
    await time(`A month's report, of ${(await api(month)).calls} calls`, 11, () => api(month));
  },
  fill,
);
