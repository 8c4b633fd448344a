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

// Below the kernel's ephemeral ports, so that no outgoing socket takes one before it is used, and below RTP's.
const FIRST_PORT = 10_000;
const BLOCK_SIZE = 10;
const BLOCK_COUNT = 1000;
let nextBlock = process.pid;

/**
 * Free for both UDP and TCP. The next few are not handed out, since baresip and sipp take neighbours too. The last of
 * them is held until the test file ends, which keeps files that run side by side out of each other's blocks.
 */
export async function freePort() {
  for (;;) {
    const port = FIRST_PORT + BLOCK_SIZE * (nextBlock++ % BLOCK_COUNT);
    const claim = createServer()
      .listen(port + BLOCK_SIZE - 1, LOOPBACK)
      .unref();
    if (!(await isListening(claim))) continue;
    const [tcp, udp] = [createServer().listen(port, LOOPBACK), createSocket('udp4').bind(port, LOOPBACK)];
    const areFree = await Promise.all([tcp, udp].map(isListening));
    await Promise.all([new Promise((done) => tcp.close(done)), new Promise((done) => udp.close(done))]);
    if (areFree.every(Boolean)) return port;
  }
}

const isListening = (socket) =>
  once(socket, 'listening').then(
    () => true,
    () => false,
  );

/** Skips the test, saying why, if the program is missing. With SKIP_NO_TEST set, as in CI, it fails instead. */
export function needProgram(context, program) {
  if (spawnSync(program, ['-h']).error?.code !== 'ENOENT') return;
  if (process.env.SKIP_NO_TEST) throw new Error(`${program} is not installed`);
  context.skip(`${program} is not installed`);
}

export async function stopProcess(child, signal = 'SIGTERM') {
  if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
}
