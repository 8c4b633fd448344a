// A thread that fills a new database with a million made-up calls.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import Libsql from 'libsql';
import { digest, entryRows } from '../../dist/calls/call-digest.js';
import { openDatabase } from '../../dist/store/database.js';
import { daysAgo } from '../../dist/time.js';
import { seededRandom } from './harness.js';

const CALLS = 1_000_000;
const { days } = workerData;
const random = seededRandom();
const skewed = (count) => Math.floor(random() ** 3 * count);

function makeCall(index) {
  const startedAt = daysAgo((days - 0.1) * (1 - index / CALLS));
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
    to: `${500 + skewed(5)}`,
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
      dialled: call.to,
    };
    const lists = {
      transfers_json: JSON.stringify(call.transfers),
      label_json: call.label && JSON.stringify(call.label),
    };
    insert('calls', { id, started_at, outcome, concurrent: 1 + skewed(20), ...parties, ...lists, ...digest(call) });
    insert('turns', { call_id: id, number: 1, turn_json: JSON.stringify(call.turns[0]) });
    for (const row of entryRows(call)) insert('call_entries', row);
  }
  sqlite.exec('COMMIT; PRAGMA wal_checkpoint(truncate)');
  sqlite.close();
  console.log(`${CALLS} calls over ${days} days, in ${Math.round(statSync(path).size / 1e6)} MB`);
}

await fill(workerData.folder);
