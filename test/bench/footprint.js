// Measures the time to start and the memory of all the server's processes, on Linux. The names are made up.
// Usage: npm run bench:footprint -- [ENTRIES...]
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { URL } from 'node:url';
import { newToken } from '../../dist/access/tokens.js';
import { placeTestCall } from '../../dist/gateway/test-caller.js';
import { shippedPath } from '../../dist/shipped.js';
import { Voice } from '../../dist/voice/voice.js';
import { log, SIP, url } from './harness.js';
import { sample, staffList } from './staff-list.js';

const STARTS = 5;
const CALLS = 20;
/** Long enough for idle threads to stop, and for V8 to shrink its heaps. */
const SETTLE_MS = Number(process.env.SETTLE_SECONDS ?? 60) * 1000;
const MS_PER_TICK = 10;

let running;
process.once('exit', () => running?.kill());

async function start(settings) {
  const variables = Object.entries(settings).map(([name, value]) => [`PUTTHROUGH_${name}`, value]);
  const startMs = performance.now();
  const child = spawn(process.execPath, [shippedPath('bin/putthrough.js'), 'serve'], {
    env: { ...process.env, ...Object.fromEntries(variables) },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  running = child;
  for await (const line of createInterface(child.stdout)) {
    if (!line.startsWith('putthrough is ready')) continue;
    child.stdout.resume();
    return { pid: child.pid, readyMs: performance.now() - startMs, stop: () => child.kill() && once(child, 'exit') };
  }
  throw new Error('The server did not get ready');
}

/** The supervisor and its children. RSS counts the pages that they share once for each; PSS divides them. */
function processesOf(supervisor) {
  const read = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  return [supervisor, ...read(supervisor, `task/${supervisor}/children`).trim().split(' ')].map((pid) => {
    const megabytes = (field) => (1024 * RegExp(`^${field}: +(\\d+)`, 'm').exec(read(pid, 'smaps_rollup'))[1]) / 1e6;
    const [userTicks, systemTicks] = read(pid, 'stat').split(') ')[1].split(' ').slice(11).map(Number);
    const role = /--role\0(\w+)/.exec(read(pid, 'cmdline'))?.[1] ?? 'supervisor';
    return { role, rss: megabytes('Rss'), pss: megabytes('Pss'), cpuMs: (userTicks + systemTicks) * MS_PER_TICK };
  });
}

const total = (processes, field) => Math.round(processes.reduce((sum, one) => sum + one[field], 0));

function printMemory(when, { pid }) {
  const processes = processesOf(pid);
  const each = processes.map(({ role, rss }) => `${role} ${rss.toFixed(0)}`).join(', ');
  console.log(`${when}: PSS ${total(processes, 'pss')} MB, RSS ${total(processes, 'rss')} MB (${each})`);
}

async function timeStarts(what, count, settings) {
  const runs = [];
  while (runs.length < count) {
    const server = await start(settings);
    runs.push({ readyMs: Math.round(server.readyMs), cpuMs: total(processesOf(server.pid), 'cpuMs') });
    await server.stop();
  }
  const median = (field) => runs.map((run) => run[field]).sort((a, b) => a - b)[count >> 1];
  console.log(`${what}: ready in ${median('readyMs')} ms, with ${median('cpuMs')} ms of CPU`);
}

/** Each caller asks for someone else, so that the voice has a name to make. */
async function placeCalls({ SIP_PORT }) {
  const voice = new Voice('rms');
  const calls = sample.slice(0, CALLS).map(async ({ name }) => {
    const utterances = await Promise.all([`can I talk to ${name}`, 'yes'].map((text) => voice.speak(text)));
    return placeTestCall({ address: '127.0.0.1', port: SIP_PORT, user: 'attendant' }, utterances, log);
  });
  const transferred = (await Promise.all(calls)).filter(({ extension }) => extension !== undefined);
  assert.ok(transferred.length > CALLS / 2, 'Most of the calls should be put through');
  await voice.close();
}

async function changeName({ HTTP_PORT, ADMIN_TOKEN }) {
  const response = await fetch(`http://127.0.0.1:${HTTP_PORT}/api/v1/entries/${sample[1].id}`, {
    method: 'PATCH',
    headers: { Authorization: `Bearer ${ADMIN_TOKEN}`, 'Content-Type': 'application/json' },
    body: JSON.stringify({ name: 'Frederick Lancastrovu' }),
  });
  assert.ok(response.ok, await response.text());
}

async function measure(entryCount, folder) {
  const settings = {
    DATA_DIR: join(folder, 'data'),
    SEED_FILE: join(folder, 'staff.csv'),
    HTTP_PORT: new URL(url).port,
    SIP_PORT: SIP.port,
    ADMIN_TOKEN: newToken(),
    LOG_LEVEL: 'warn',
  };
  writeFileSync(settings.SEED_FILE, staffList(entryCount));
  await timeStarts('First start', 1, settings);
  await timeStarts(`Later starts, median of ${STARTS}`, STARTS, settings);

  const server = await start(settings);
  printMemory('When ready', server);
  await sleep(SETTLE_MS);
  printMemory('Idle', server);
  await placeCalls(settings);
  await changeName(settings);
  printMemory(`Just after ${CALLS} calls and a changed name`, server);
  await sleep(SETTLE_MS);
  printMemory('Idle again', server);
  await server.stop();
}

for (const entryCount of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [240, 20_000]) {
  console.log(`\n${entryCount} entries`);
  const folder = mkdtempSync(join(tmpdir(), 'putthrough-bench-'));
  await measure(entryCount, folder).finally(() => rmSync(folder, { recursive: true }));
}
console.log(`\nLoad average: ${loadavg()[0].toFixed(2)}`);
