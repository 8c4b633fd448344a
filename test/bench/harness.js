// What the benchmarks share: a server of their own on loopback, its API, and a stopwatch.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { pino } from 'pino';
import { newToken } from '../../dist/access/tokens.js';
import { CallStream } from '../../dist/gateway/call-stream.js';
import { shippedPath } from '../../dist/shipped.js';

// A benchmark's threads must find the ports that its first one chose.
const [HTTP_PORT, SIP_PORT] = getEnvironmentData('ports') ?? (await Promise.all([freePort(), freePort()]));
setEnvironmentData('ports', [HTTP_PORT, SIP_PORT]);
export const SIP = { address: '127.0.0.1', port: SIP_PORT };
export const url = `http://127.0.0.1:${HTTP_PORT}`;
export const log = pino({ level: 'error' });
export const token = newToken();

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

export async function time(what, runs, action) {
  const durationsMs = [];
  for (let run = 0; run < runs; run++) {
    const startMs = performance.now();
    await action(run);
    durationsMs.push(performance.now() - startMs);
  }
  const [median, slowest] = [runs >> 1, runs - 1].map((rank) => durationsMs.sort((a, b) => a - b)[rank].toFixed(1));
  console.log(`${what}: ${median} ms${runs > 1 ? ` (median of ${runs}; slowest ${slowest})` : ''}`);
}

/** Bytes are sent as they are, and anything else as JSON. */
export function request(path, method = 'GET', body) {
  const isJson = body !== undefined && !ArrayBuffer.isView(body);
  const headers = { Authorization: `Bearer ${token}`, ...(isJson && { 'Content-Type': 'application/json' }) };
  return fetch(`${url}/api/v1/${path}`, { method, headers, body: isJson ? JSON.stringify(body) : body });
}

export async function api(path, method = 'GET', body) {
  const response = await request(path, method, body);
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return response.json();
}

/** A call is admitted only once the recognizer holds every change made so far, or after 4 s. */
export async function admission() {
  const stream = new CallStream({ url, token }, newToken(), {}, log);
  await once(stream, 'message');
  stream.stop();
}

/** `prepare` may fill the data folder before the server starts. `measure` is given the server's process. */
export async function withServer(ownSettings, measure, prepare) {
  const DATA_DIR = mkdtempSync(join(tmpdir(), 'putthrough-bench-'));
  const settings = {
    DATA_DIR,
    SIP_PORT,
    HTTP_PORT,
    LOG_LEVEL: 'warn',
    ADMIN_TOKEN: token,
    GATEWAY_TOKEN: token,
  };
  const variables = Object.entries({ ...settings, ...ownSettings }).map(([name, value]) => [
    `PUTTHROUGH_${name}`,
    value,
  ]);
  const env = { ...process.env, ...Object.fromEntries(variables) };
  let server;
  try {
    await prepare?.(DATA_DIR);
    server = spawn(process.execPath, [shippedPath('bin/putthrough.js'), 'serve'], { env, stdio: [0, 'pipe', 2] });
    process.once('exit', () => server.kill());
    const lines = createInterface(server.stdout).on('line', (line) => line.startsWith('{') && console.error(line));
    const ready = new Promise((resolve, reject) => {
      lines.on('line', (line) => line.startsWith('putthrough is') && resolve());
      server.once('exit', () => reject(new Error('The server did not start')));
    });
    await time('First start', 1, () => ready);
    await measure(server);
    console.log(`Load average: ${loadavg()[0].toFixed(2)}`);
  } finally {
    if (server?.kill()) await once(server, 'exit');
    rmSync(DATA_DIR, { recursive: true });
  }
}

/** The same numbers from 0 to 1 on every run (Park and Miller's generator). */
export function seededRandom() {
  let state = 2027;
  return () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
}
