import { spawnSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll } from 'vitest';

export const LOOPBACK = '127.0.0.1';
export const silentLog = pino({ level: 'silent' });

const scratch = mkdtempSync(join(tmpdir(), 'putthrough-test-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

export const scratchFolder = () => mkdtempSync(join(scratch, 'f'));

export function scratchFile(name, content, folder = scratchFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

// Below the kernel's ephemeral ports, so that no outgoing socket takes one before it is used.
let nextPort = 10_000 + 10 * (process.pid % 900);

/** Free for both UDP and TCP. The next few are not handed out, since baresip and sipp take neighbours too. */
export async function freePort() {
  for (;;) {
    const port = (nextPort += 10);
    const [tcp, udp] = [createServer().listen(port, LOOPBACK), createSocket('udp4').bind(port, LOOPBACK)];
    const results = await Promise.allSettled([once(tcp, 'listening'), once(udp, 'listening')]);
    await Promise.all([new Promise((done) => tcp.close(done)), new Promise((done) => udp.close(done))]);
    if (results.every(({ status }) => status === 'fulfilled')) return port;
  }
}

/** Skips the test, saying why, if the program is missing. With SKIP_NO_TEST set, as in CI, it fails instead. */
export function needProgram(context, program) {
  if (spawnSync(program, ['-h']).error?.code !== 'ENOENT') return;
  if (process.env.SKIP_NO_TEST) throw new Error(`${program} is not installed`);
  context.skip(`${program} is not installed`);
}

export async function stopProcess(child, signal = 'SIGTERM') {
  if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
}
