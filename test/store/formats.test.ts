import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { shippedPath } from '../../server/shipped.js';
import { restore } from '../../server/store/backup.js';
import { openDatabase } from '../../server/store/database.js';
import { MIGRATIONS } from '../../server/store/migrations/index.js';
import { tone, wavFile } from '../support/audio.js';
import { scratchDatabase, staffCsv } from '../support/directory.js';
import { scratchFile, scratchFolder } from '../support/environment.js';
import { putthrough, spawnCommand, startAttendant } from '../support/server.js';

const FIXTURES = shippedPath('test/fixtures');

async function serve(settings) {
  const server = await startAttendant(settings);
  onTestFinished(() => server.stop());
  return server;
}

function serveFixture(format) {
  const DATA_DIR = scratchFolder();
  copyFileSync(join(FIXTURES, `format-${format}.db`), join(DATA_DIR, 'putthrough.db'));
  return serve({ DATA_DIR });
}

test('there is a stored database for each migration', () => {
  expect(readdirSync(FIXTURES).filter((file) => file.endsWith('.db'))).toEqual(
    Object.keys(MIGRATIONS).map((name) => `format-${name.slice(0, 3)}.db`),
  );
});

test('format 001 opens whole, its calls can be filtered and counted, and none of them will expire', async () => {
  const server = await serveFixture('001');
  expect((await server.api('entries')).entries).toMatchObject([
    {
      id: 'ann',
      name: 'Lee, Ann',
      extension: '0412',
      department: 'Sales',
      aliases: ['Annie Lee', 'Nan Lee'],
      visibility: 'public',
    },
    { id: 'jm', name: 'Jürgen Müller', extension: '+15555550123', department: null },
    { id: 'p009', source: 'manual' },
  ]);
  expect((await server.api('calls')).calls.map(({ outcome }) => outcome)).toEqual([
    'transferred',
    'operator',
    'hung-up',
  ]);
  await expect.poll(async () => (await server.api('calls?entryId=p009&minConfidence=0.9')).calls).toHaveLength(1);
  expect(await server.api('calls/7ef4039f-3e4c-4962-9462-f5d783b111e8')).toMatchObject({
    endedAt: '2027-01-02T12:11:02.086Z',
    transfers: [{ extension: '2009', sipStatus: 200 }],
    turns: [
      { reply: 'Putting you through to Gordon Smith.', replyMs: null, speech: { fsg: { id: 'p009' }, nameSpan: null } },
    ],
  });
  expect((await server.api('report?since=2027-01-01&until=2027-01-03')).calls).toBe(3);
  expect(await server.api('privacy')).toEqual({ keepAudio: false, audioDays: 30, callDays: null });
});

test('format 002 opens whole', async () => {
  const server = await serveFixture('002');
  expect((await server.api('entries')).entries).toMatchObject([
    { id: 'gs', source: 'file', hasRecording: true },
    { id: 'sl', visibility: 'internal', pronunciations: ['Siobhan=shi-VAWN'], fallback: 'sip:desk@example.com' },
  ]);
  const [{ id }] = (await server.api('calls?entryId=gs&labelled=true')).calls;
  expect(await server.api(`calls/${id}`)).toMatchObject({ label: { entryId: 'gs' }, turns: [{ directoryVersion: 4 }] });
  expect((await server.api('tokens')).tokens).toContainEqual(
    expect.objectContaining({ name: 'Rita', role: 'reviewer' }),
  );
  expect((await server.api('import-mappings')).mappings).toEqual([{ name: 'hr', columns: { name: 'Wer' } }]);
  expect((await server.api('audit?action=entry.change')).events).toHaveLength(2);
});

test('format 003 opens whole', async () => {
  const server = await serveFixture('003');
  expect((await server.api('lines')).lines).toMatchObject([
    { id: 'default', operator: '100' },
    { id: 'leeds', numbers: ['+441134960000'], timeZone: 'Europe/London', recorded: ['greeting'] },
  ]);
  expect(await server.api('routing?lineId=leeds&at=2030-12-25T12:00:00Z')).toMatchObject({ holiday: 'Christmas' });
  expect((await server.api('prompts')).prompts.find(({ name }) => name === 'announce')).toMatchObject({
    text: 'Ringing {name}.',
    parts: [{ hasRecording: true }],
  });
});

test('format 004 opens whole', async () => {
  const server = await serveFixture('004');
  expect((await server.api('calls/traced')).sip).toMatchObject([{ text: expect.stringMatching(/^INVITE /) }]);
  expect((await server.api('calls/open')).outcome).toBe('interrupted');
});

test('a database from a newer release, or a file that is none, is refused by name', async () => {
  const path = join(scratchFolder(), 'test.db');
  await (
    await scratchDatabase(path)
  )
    .insertInto('kysely_migration')
    .values({ name: '999-later', timestamp: '2100-01-01' })
    .execute();
  await expect(openDatabase(path)).rejects.toThrow(`${path}: it is from a newer putthrough`);
  await expect(openDatabase(scratchFile('x.db', 'not a database at all'))).rejects.toThrow(/x\.db: .*not a database/);
});

test('a backup that may only be read is restored', async (context) => {
  // Root could write to it all the same.
  const launcher = process.getuid() === 0 ? ['unshare', '--map-user=1'] : [];
  if (launcher[0] && spawnSync(launcher[0], [launcher[1], 'true']).status !== 0) context.skip('needs user namespaces');
  const [oldest] = readdirSync(FIXTURES).filter((name) => name.endsWith('.db'));
  const file = scratchFile('backup.db', readFileSync(join(FIXTURES, oldest)));
  chmodSync(file, 0o400);
  const { child, output } = spawnCommand(['restore', file], { DATA_DIR: scratchFolder() }, launcher);
  expect([await once(child, 'close'), output.stderr]).toEqual([[0, null], '']);
});

test('a backup made while the server takes changes restores to the same directory, recordings and tokens', async () => {
  const server = await serve();
  await server.api('imports', 'POST', staffCsv(500));
  await server.api('entries/s1/recording', 'PUT', wavFile(tone(500, 500)));
  const { token } = await server.api('tokens', 'POST', { name: 'Rita', role: 'reviewer' });
  const file = join(scratchFolder(), 'backup.db');
  let backup;
  void putthrough(['backup', file], server.settings).then((result) => (backup = result));
  for (let count = 0; !backup; count++) {
    const changes = ['s2', 's3'].map((id) => ({ action: 'change', id, entry: { extension: `${count}` } }));
    expect((await server.request('entries/bulk', 'POST', { changes })).status).toBe(200);
  }
  expect([backup.code, statSync(file).mode & 0o077, readdirSync(join(file, '..'))]).toEqual([0, 0, ['backup.db']]);
  expect((await putthrough(['backup', file], server.settings)).stderr).toContain('overwrites nothing');
  expect((await putthrough(['restore', file], server.settings)).stderr).toContain('is in the way');

  const DATA_DIR = join(scratchFolder(), 'data');
  const inUse = join(server.settings.DATA_DIR, 'putthrough.db');
  await expect(restore(inUse, join(scratchFolder(), 'new.db'))).rejects.toThrow('latest changes in a file beside it');
  for (const damaged of [readFileSync(file).subarray(0, 100_000), 'text', '']) {
    expect((await putthrough(['restore', scratchFile('bad.db', damaged)], { DATA_DIR })).code).toBe(1);
    expect(existsSync(join(DATA_DIR, 'putthrough.db'))).toBe(false);
  }
  expect((await putthrough(['restore', file], { DATA_DIR })).code).toBe(0);
  const restored = await serve({ DATA_DIR });
  const { entries } = await restored.api('entries', 'GET', undefined, { as: token });
  const [two, three] = ['s2', 's3'].map((id) => entries.find((entry) => entry.id === id).extension);
  expect([entries.length, two]).toEqual([500, three]);
  expect(await restored.download('entries/s1/speech')).toEqual(await server.download('entries/s1/speech'));
});
