import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { shippedPath } from '../../server/shipped.js';
import { freePort, LOOPBACK, scratchFolder, stopProcess } from './environment.js';
import { standInUrl } from './postgres.js';

export const GATEWAY_TOKEN = 'a-gateway-token-for-tests';
export const ADMIN_TOKEN = 'an-admin-token-for-tests';

/** A `launcher` is a command that runs the one after it. */
export function spawnCommand(args, settings, launcher = []) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('PUTTHROUGH_'));
  const all = { DATABASE_URL: standInUrl(settings.DATA_DIR) ?? '', ...settings };
  const own = Object.entries(all).map(([name, value]) => [`PUTTHROUGH_${name}`, String(value)]);
  const [program, ...words] = [...launcher, process.execPath, shippedPath('bin/putthrough.js'), ...args];
  const child = spawn(program, words, {
    env: Object.fromEntries([...inherited, ...own]),
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (output[stream] += text));
  return { child, output };
}

/** Runs the built command line, as a user would. */
export async function putthrough(args, settings = {}) {
  const { child, output } = spawnCommand(args, settings);
  const [code] = await once(child, 'close');
  return { code, ...output };
}

export async function startServer(overrides = {}, role, launcher) {
  const settings = {
    DATA_DIR: scratchFolder(),
    HTTP_PORT: await freePort(),
    SIP_PORT: await freePort(),
    GATEWAY_TOKEN,
    DRAIN_SECONDS: 0,
    ...overrides,
  };
  if (settings.DATABASE_URL ?? standInUrl(settings.DATA_DIR)) settings.ADMIN_TOKEN ??= ADMIN_TOKEN;
  const { child, output } = spawnCommand(role ? ['serve', '--role', role] : ['serve'], settings, launcher);
  const hasExited = () => child.exitCode !== null || child.signalCode !== null;
  await vi.waitUntil(() => output.stdout.includes(role ? 'Attendant started' : 'putthrough is') || hasExited(), 30_000);
  if (child.signalCode) throw new Error(`The server was ended by ${child.signalCode}`);
  if (hasExited()) throw new Error(output.stderr);
  const url = `http://${LOOPBACK}:${settings.HTTP_PORT}`;
  const token = settings.ADMIN_TOKEN ?? readFileSync(join(settings.DATA_DIR, 'admin-token'), 'utf8').trim();
  /** A text or a Buffer is sent as it is, and anything else as JSON. */
  const request = (path, method = 'GET', body, { as = token, headers } = {}) => {
    const isJson = body !== undefined && typeof body !== 'string' && !Buffer.isBuffer(body);
    return fetch(`${url}/api/v1/${path}`, {
      method,
      headers: {
        ...(as && { Authorization: `Bearer ${as}` }),
        ...(isJson && { 'Content-Type': 'application/json' }),
        ...headers,
      },
      body: isJson ? JSON.stringify(body) : body,
    });
  };
  return {
    settings,
    url,
    token,
    output,
    logs: () =>
      output.stdout
        .split('\n')
        .filter((line) => line.endsWith('}'))
        .map((line) => JSON.parse(line)),
    readiness: () =>
      fetch(`${url}/readyz`).then(
        ({ status }) => status,
        () => 0,
      ),
    call: (...args) => putthrough(['call', ...args], settings),
    request,
    async api(path, method = 'GET', body, options) {
      const response = await request(path, method, body, options);
      return response.status === 204 ? undefined : response.json();
    },
    download: async (path, options) =>
      Buffer.from(await (await request(path, 'GET', undefined, options)).arrayBuffer()),
    stop: () => stopProcess(child),
    kill: () => stopProcess(child, 'SIGKILL'),
  };
}

/** The attendant alone, with an empty directory. */
export const startAttendant = (overrides) => startServer({ SEED_FILE: 'none', ...overrides }, 'attendant');
