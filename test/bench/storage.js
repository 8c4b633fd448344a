// The call log's cost at 15 calls a second and, on PostgreSQL, how soon one node knows a name that another was given.
// Usage: npm run bench:storage [-- URL_OF_AN_EMPTY_POSTGRESQL_DATABASE]
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CallLog } from '../../dist/calls/call-log.js';
import { StepWriter } from '../../dist/calls/step-writer.js';
import { closingAfter, openDatabase } from '../../dist/store/database.js';
import { admission, api, log, SIP, time, token, url, withServer } from './harness.js';

const [DATABASE_URL] = process.argv.slice(2);
const CALLS_A_SECOND = 15;
const CALLS = 450;
const STEP_MS = 2000;
const NEW_NAMES = ['Barnaby', 'Cordelia', 'Horace', 'Imogen', 'Jasper', 'Matilda', 'Percy', 'Rosalind', 'Tobias'];

/** One spoken turn, a transfer and eight SIP messages. */
async function logCall(callLog, index) {
  await sleep((index * 1000) / CALLS_A_SECOND);
  const at = new Date().toISOString();
  const entry = { id: `p${index % 240}`, name: 'Gordon Smith' };
  const call = { id: `c${index}`, to: '100', startedAt: at, outcome: null, label: null };
  Object.assign(call, { transfers: [], undialled: [], turns: [] });
  callLog.start({ ...call, sipCallId: `sip${index}`, from: `+1212555${1000 + index}` });
  await sleep(STEP_MS);
  const speech = { decision: 'transfer', command: null, candidates: Array(5).fill({ ...entry, confidence: 0.9 }) };
  call.turns.push({ at, prompt: 'Who would you like?', reply: 'Putting you through.', replyMs: 500, speech });
  callLog.addTurn(call, undefined);
  await sleep(STEP_MS);
  call.transfers.push({ entry, extension: '2009', result: 'answered' });
  callLog.update(call);
  const sip = Array(8).fill({ direction: 'sent', atMs: 0, text: 'x'.repeat(600) });
  callLog.update({ ...call, outcome: 'transferred', sip });
}

async function measureCallLog(database, folder) {
  const writer = await StepWriter.open(database, folder, log);
  const callLog = new CallLog(database, writer);
  const before = process.cpuUsage();
  await Promise.all(Array.from({ length: CALLS }, (_, index) => logCall(callLog, index)));
  await writer.close();
  const { user, system } = process.cpuUsage(before);
  assert.equal((await database.selectFrom('call_sip').select('call_id').execute()).length, CALLS);
  console.log(`Logging a call: ${((user + system) / 1000 / CALLS).toFixed(2)} ms of this process's CPU`);
}

async function measureAnnouncement(otherPort) {
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  const entryCount = async () =>
    /^putthrough_directory_entries (\d+)/m.exec(await (await fetch(`${url}/metrics`)).text())[1];
  await time(
    'From adding a name on one node until a call on the other can ask for it',
    NEW_NAMES.length,
    async (run) => {
      const before = await entryCount();
      const body = JSON.stringify({ id: `new${run}`, name: `${NEW_NAMES[run]} Quill`, extension: `${7000 + run}` });
      await fetch(`http://127.0.0.1:${otherPort}/api/v1/entries`, { method: 'POST', headers, body });
      // Unlike a call or a request, reading the metrics does not make the node ask the database.
      while ((await entryCount()) === before) await sleep(5);
      await admission();
    },
  );
  const { candidates } = await api('trials/text', 'POST', { text: `can I talk to ${NEW_NAMES.at(-1)} Quill` });
  assert.equal(candidates[0].id, `new${NEW_NAMES.length - 1}`);
}

const folder = mkdtempSync(join(tmpdir(), 'putthrough-bench-'));
const database = await openDatabase(DATABASE_URL ?? join(folder, 'putthrough.db'));
await closingAfter(database, () => measureCallLog(database, folder));
rmSync(folder, { recursive: true });
if (DATABASE_URL) {
  const other = { DATABASE_URL, SIP_PORT: SIP.port + 1, HTTP_PORT: SIP.port + 2 };
  await withServer({ DATABASE_URL }, () => withServer(other, () => measureAnnouncement(other.HTTP_PORT)));
}
