import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { staffCsv } from '../support/directory.js';
import { scratchFolder, stopProcess } from '../support/environment.js';
import { openMediaStream } from '../support/media-stream.js';
import { ADMIN_TOKEN, startServer } from '../support/server.js';

const DISK_BYTES = 8e6;

/** A real file system, mounted where only the commands that `launcher` starts can see it. */
async function smallDisk() {
  const folder = scratchFolder();
  const mount = `mount -t tmpfs -o size=${DISK_BYTES} tmpfs "$0" && echo mounted && exec cat`;
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', mount, folder]);
  onTestFinished(() => stopProcess(holder));
  await once(holder.stdout, 'data');
  const filler = `/proc/${holder.pid}/root${folder}/filler`;
  return {
    folder,
    launcher: ['nsenter', '--target', `${holder.pid}`, '--user', '--mount', '--preserve-credentials'],
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(DISK_BYTES))).toThrow('ENOSPC'),
    makeRoom: () => rmSync(filler),
  };
}

test('on a full disk calls go on and changes are refused, and with room again nothing is missing', async (context) => {
  if (spawnSync('unshare', ['--map-root-user', '--mount', 'true']).status !== 0) context.skip('needs user namespaces');
  const disk = await smallDisk();
  const start = () =>
    startServer({ DATA_DIR: disk.folder, SEED_FILE: 'none', ADMIN_TOKEN }, 'attendant', disk.launcher);
  let server = await start();
  onTestFinished(() => server.stop());
  const add = (id) => server.request('entries', 'POST', { id, name: 'Ann Lee', extension: '7' });
  expect((await add('before')).status).toBe(201);

  disk.fill();
  const refused = await add('refused');
  expect([refused.status, (await refused.json()).detail]).toEqual([507, expect.stringContaining('disk is full')]);
  expect((await server.request('imports?mode=merge', 'POST', staffCsv(50))).status).toBe(507);
  await server.kill();
  server = await start();

  const call = await openMediaStream(server);
  await call.finishPrompt();
  for (const digit of '7#') call.send('dtmf', { digit });
  expect(await call.transfer()).toBe('7');
  call.socket.close();
  await expect.poll(() => server.output.stdout).toMatch(/Calls wait in memory.*ENOSPC/);
  expect(await server.api('calls')).toMatchObject({ calls: [] });

  disk.makeRoom();
  await expect.poll(() => server.output.stdout).toContain('The call log has caught up');
  expect(await call.record()).toMatchObject({ outcome: 'transferred', turns: [{ keys: '7#' }] });
  expect((await add('after')).status).toBe(201);
  expect((await server.api('entries')).entries.map(({ id }) => id).sort()).toEqual(['after', 'before']);
});
