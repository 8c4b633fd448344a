// Times a running server through its interfaces, and plays real recordings to it over SIP and RTP.
// Usage: npm run bench:live -- MANIFEST DIRECTORY_CSV
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pino } from 'pino';
import { newToken } from '../../dist/access/tokens.js';
import { readWav } from '../../dist/audio/wav.js';
import { readDirectoryFile } from '../../dist/directory/directory-file.js';
import { CallStream } from '../../dist/gateway/call-stream.js';
import { placeTestCall } from '../../dist/gateway/test-caller.js';
import { shippedPath } from '../../dist/shipped.js';
import { readManifest } from '../../dist/tuning/manifest.js';

const CALLS_AT_ONCE = 50;
const SIP = { address: '127.0.0.1', port: 25060 };
const HTTP_PORT = 28080;

const [manifest, directoryFile] = process.argv.slice(2);
const entries = await readDirectoryFile(directoryFile);
const clips = await readManifest(manifest, new Set(entries.map(({ id }) => id)));
const [url, token, log] = [`http://127.0.0.1:${HTTP_PORT}`, newToken(), pino({ level: 'error' })];
const dataFolder = mkdtempSync(join(tmpdir(), 'putthrough-bench-'));

async function time(what, runs, action) {
  const durationsMs = [];
  for (let run = 0; run < runs; run++) {
    const startMs = performance.now();
    await action(run);
    durationsMs.push(performance.now() - startMs);
  }
  console.log(`${what}: ${durationsMs.sort((a, b) => a - b)[runs >> 1].toFixed(1)} ms (median of ${runs})`);
}

async function api(path, method = 'GET', body) {
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  const response = await fetch(`${url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return response.json();
}

async function admission() {
  const stream = new CallStream({ url, token }, newToken(), {}, log);
  await once(stream, 'message');
  stream.stop();
}

/** The caller says one clip, and hangs up if asked anything. */
async function outcomeOf({ path, expected }) {
  const { sipCallId, extension } = await placeTestCall(SIP, [await readWav(path)], log);
  const wanted = entries.find(({ id }) => id === expected.value);
  if (extension === '0') return 'sent to the operator';
  if (extension !== undefined) return extension === wanted?.extension ? 'put through' : 'put through wrongly';
  const { calls } = await api(`calls?sipCallId=${sipCallId}`);
  const { reply = '' } = (await api(`calls/${calls[0].id}`)).turns.at(-1) ?? {};
  if (!reply.startsWith('Did you say')) return 'asked to repeat';
  return wanted && reply.includes(wanted.name) ? 'offered the right name' : 'offered another name';
}

const settings = { DATA_DIR: dataFolder, SEED_FILE: directoryFile, SIP_PORT: SIP.port, HTTP_PORT, LOG_LEVEL: 'error' };
const variables = Object.entries({ ...settings, ADMIN_TOKEN: token, GATEWAY_TOKEN: token });
const env = { ...process.env, ...Object.fromEntries(variables.map(([name, value]) => [`PUTTHROUGH_${name}`, value])) };
const server = spawn(process.execPath, [shippedPath('bin/putthrough.js'), 'serve'], { env, stdio: [0, 'pipe', 2] });
try {
  await time(`First start with ${entries.length} entries`, 1, () => once(createInterface(server.stdout), 'line'));
  await time('List 500 entries', 51, () => api('entries'));
  await time('Search entries', 51, (run) => api(`entries?q=an${run}`));
  await time('Admit a call', 21, admission);
  const change = (run) => api(`entries/${entries[0].id}`, 'PATCH', { department: `Floor ${run}` });
  await time('Change an entry, and admit a call that knows of it', 11, (run) => change(run).then(admission));

  const queue = clips.filter(({ expected }) => expected.kind !== 'command');
  const outcomes = {};
  const caller = async () => {
    for (let clip; (clip = queue.shift());) {
      const outcome = await outcomeOf(clip);
      const row = (outcomes[`${clip.condition} ${clip.set}`] ??= {});
      row[outcome] = (row[outcome] ?? 0) + 1;
    }
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, caller));
  console.table(outcomes);
  await time('List 500 calls', 51, () => api('calls'));
} finally {
  server.kill();
  await once(server, 'exit');
  rmSync(dataFolder, { recursive: true });
}
