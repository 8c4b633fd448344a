import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildApp } from '../../server/api/app.js';
import { CallLog } from '../../server/calls/call-log.js';
import { Directory } from '../../server/directory/directory.js';
import { openDatabase } from '../../server/store/database.js';
import { scratchFile, scratchFolder, silentLog } from '../support/environment.js';

const ANN = { id: 'ann', name: 'Ann Lee', extension: '0412', department: null, aliases: [] };

async function open(path = join(scratchFolder(), 'test.db')) {
  const database = await openDatabase(path);
  const directory = await Directory.open(database, async () => ({ entries: [ANN], isSample: true }));
  const callLog = new CallLog(database);
  const tokens = { admin: 'admin', gateway: 'gateway' };
  const app = await buildApp({ attendant: { problem: null }, directory, callLog, tokens, log: silentLog });
  onTestFinished(() => app.close().then(() => database.destroy()));
  const send = (method, url, payload, headers) =>
    app.inject({ method, url: `/api/v1/${url}`, payload, headers: { authorization: 'Bearer admin', ...headers } });
  return { app, send, path, database, callLog };
}

test('entries are added, found, changed and removed, and stay so after a restart', async () => {
  const { send, path } = await open();
  const added = await send('POST', 'entries', { name: "Jürgen '); drop table entries; --", extension: '007' });
  const { id } = added.json();
  expect([added.statusCode, added.headers.location]).toEqual([201, `/api/v1/entries/${id}`]);
  expect((await send('GET', 'entries?q=jurgen')).json()).toEqual({ entries: [added.json()], total: 1 });
  expect((await send('GET', 'entries?limit=1&offset=1')).json()).toEqual({ entries: [added.json()], total: 2 });
  expect((await send('PATCH', `entries/${id}`, { aliases: ['Jo'] })).json()).toEqual({
    ...added.json(),
    aliases: ['Jo'],
  });
  const replaced = (await send('PUT', `entries/${id}`, { name: 'Jo', extension: '8' })).json();
  expect(replaced).toEqual({ id, name: 'Jo', extension: '8', department: null, aliases: [] });
  expect((await send('DELETE', 'entries/ann')).statusCode).toBe(204);
  expect((await (await open(path)).send('GET', 'entries')).json().entries).toEqual([replaced]);
});

test.each([
  ['POST', 'entries', { name: 'A' }, 400, 'extension must be'],
  ['POST', 'entries', { name: 'A', extension: 412 }, 400, 'extension must be a string'],
  ['POST', 'entries', { name: 'A', extension: '1@elsewhere' }, 400, 'extension must be'],
  ['POST', 'entries', { name: 'A\r\nB', extension: '1' }, 400, 'name must be'],
  ['POST', 'entries', { name: '!!', extension: '1' }, 400, 'no letter or digit'],
  ['POST', 'entries', { name: 'A', extension: '1', hidden: true }, 400, 'only these fields'],
  ['POST', 'entries', '{"name":', 400, 'JSON'],
  ['POST', 'entries', '[]', 400, 'JSON object'],
  ['POST', 'entries', { name: 'A'.repeat(70_000) }, 413, 'too large'],
  ['POST', 'entries', ANN, 409, 'already exists'],
  ['PATCH', 'entries/ann', { id: 'other' }, 409, 'cannot be changed'],
  ['PUT', 'entries/nobody', ANN, 404, 'No entry'],
  ['GET', 'entries?limit=0', undefined, 400, 'limit'],
  ['GET', 'calls/none', undefined, 404, 'No call'],
  ['GET', 'entries/%zz', undefined, 400, 'not a valid url'],
])('%s %s gets a clear error and changes nothing (%#)', async (method, url, body, status, detail) => {
  const { send } = await open();
  const response = await send(method, url, body, { 'content-type': 'application/json' });
  expect(response.json()).toMatchObject({ status, detail: expect.stringContaining(detail) });
  expect((await send('GET', 'entries')).json().entries).toEqual([ANN]);
});

test('only health is open, and each token opens only its own door', async () => {
  const { app, send } = await open();
  const statusOf = async (url, token) =>
    (await app.inject({ url, headers: token && { authorization: `Bearer ${token}` } })).statusCode;
  for (const url of ['/api/v1/entries', '/api/v1/calls', '/api/v1/openapi.json']) {
    expect([await statusOf(url), await statusOf(url, 'gateway')]).toEqual([401, 401]);
  }
  expect([await statusOf('/media'), await statusOf('/media', 'admin')]).toEqual([401, 401]);
  expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 200]);
  expect((await send('GET', 'openapi.json')).json().paths).toHaveProperty('/api/v1/entries/{id}');
});

test('a database from a newer release, or a file that is none, is refused by name', async () => {
  const { database, path } = await open();
  await database.insertInto('kysely_migration').values({ name: '999-later', timestamp: '2100-01-01' }).execute();
  await expect(openDatabase(path)).rejects.toThrow(`${path}: it is from a newer putthrough`);
  await expect(openDatabase(scratchFile('x.db', 'not a database at all'))).rejects.toThrow(/x\.db: .*not a database/);
});
