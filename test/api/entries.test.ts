import { request } from 'node:http';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { decodeWav } from '../../server/audio/wav.js';
import { joinSamples } from '../../server/audio/samples.js';
import { amplitudeAt, silence, tone, wavFile } from '../support/audio.js';
import { staffCsv } from '../support/directory.js';
import { scratchFile } from '../support/environment.js';
import { putthrough, startAttendant } from '../support/server.js';

const ANN = { id: 'ann', name: 'Ann Lee', extension: '0412', department: null, aliases: [] };
let server;
const names = async (query = '') => (await server.api(`entries?${query}`)).entries.map(({ name }) => name);

beforeAll(async () => (server = await startAttendant()));
afterAll(() => server.stop());
beforeEach(async () => {
  const { entries } = await server.api('entries');
  if (entries.length > 0)
    await server.api('entries/bulk', 'POST', { changes: entries.map(({ id }) => ({ action: 'remove', id })) });
  await server.api('entries', 'POST', ANN);
});

test('entries are added, found, changed and removed, and stay so after a restart', async () => {
  const response = await server.request('entries', 'POST', {
    name: "Jürgen '); drop table entries; --",
    extension: '007',
  });
  const added = await response.json();
  expect([response.status, response.headers.get('location')]).toEqual([201, `/api/v1/entries/${added.id}`]);
  expect(await server.api('entries?q=jurgen')).toEqual({ entries: [added], total: 1 });
  expect(await server.api('entries?limit=1&offset=1')).toEqual({ entries: [added], total: 2 });
  expect(await server.api(`entries/${added.id}`, 'PATCH', { aliases: ['Jo'] })).toEqual({
    ...added,
    aliases: ['Jo'],
    etag: expect.any(String),
  });
  const replaced = await server.api(`entries/${added.id}`, 'PUT', { name: 'Jo', extension: '8' });
  expect(replaced).toMatchObject({ id: added.id, name: 'Jo', extension: '8', department: null, aliases: [] });
  expect((await server.request('entries/ann', 'DELETE')).status).toBe(204);
  await server.stop();
  server = await startAttendant(server.settings);
  expect((await server.api('entries')).entries).toEqual([replaced]);
});

test('the list is filtered by field, and sorted by name', async () => {
  await server.api('entries', 'POST', { name: 'Accounts', extension: '1', kind: 'department', site: 'York' });
  await server.api('entries', 'POST', {
    name: 'Ånders Berg',
    extension: '2',
    visibility: 'hidden',
    formerNames: ['Holm'],
  });
  expect(await names('sort=name')).toEqual(['Accounts', 'Ånders Berg', 'Ann Lee']);
  expect([await names('kind=department&site=York'), await names('visibility=hidden&q=holm')]).toEqual([
    ['Accounts'],
    ['Ånders Berg'],
  ]);
});

test.each(
  [
    ['POST', 'entries', { name: 'A' }, 400, 'extension must be', 'extension'],
    ['POST', 'entries', { name: 'A', extension: 412 }, 400, 'extension must be a string', 'extension'],
    ['POST', 'entries', { name: 'A', extension: '1@elsewhere' }, 400, 'extension must be', 'extension'],
    [
      'POST',
      'entries',
      { name: 'A', extension: '1', fallback: 'sip:a@b>\r\nX: y' },
      400,
      'fallback must be',
      'fallback',
    ],
    ['POST', 'entries', { name: 'A\r\nB', extension: '1' }, 400, 'name must be', 'name'],
    ['POST', 'entries', { name: '!!', extension: '1' }, 400, 'no letter or digit', 'name'],
    ['POST', 'entries', { name: 'A', extension: '1', hidden: true }, 400, 'only these fields', 'hidden'],
    ['POST', 'entries', '{"name":', 400, 'JSON', undefined],
    ['POST', 'entries', '[]', 400, 'JSON object', undefined],
    ['POST', 'entries', { name: 'A'.repeat(70_000) }, 413, 'too large: the limit here is 64 KB', undefined],
    ['POST', 'entries', ANN, 409, 'already exists', 'id'],
    ['PATCH', 'entries/ann', { id: 'other' }, 409, 'cannot be changed', 'id'],
    ['PATCH', 'entries/ann', { visibility: 'secret' }, 400, 'public, internal or hidden', 'visibility'],
    ['PUT', 'entries/nobody', ANN, 404, 'No entry', undefined],
    ['POST', 'entries/bulk', { changes: [{ action: 'drop' }] }, 400, 'must be one of add,', 'changes/0/action'],
    [
      'POST',
      'entries/bulk',
      {
        changes: [
          { action: 'remove', id: 'ann' },
          { action: 'add', entry: { name: 'B' } },
        ],
      },
      400,
      'Change 1: extension',
      'changes/1/entry/extension',
    ],
    ['POST', 'imports?dryrun=true', staffCsv(1), 400, 'dryrun is not known here', 'dryrun'],
    ['POST', 'imports?dryRun=yes', staffCsv(1), 400, 'must be boolean', 'dryRun'],
    ['POST', 'imports?encoding=runes', staffCsv(1), 400, 'not a known encoding', 'encoding'],
    ['POST', 'imports', 'id,name,extension\nann,Ann,x/y', 400, 'no row can be used. Row 2', undefined],
    ['POST', 'imports', undefined, 400, 'Send the file itself', undefined],
    ['POST', 'imports/ldap', {}, 404, 'No LDAP server is set', undefined],
    ['PUT', 'entries/ann/recording', wavFile(silence(500)), 400, 'silent', undefined],
    ['POST', 'trials/audio', wavFile(silence(61_000)), 400, 'longer than 60 s', undefined],
    ['POST', 'trials/text', { text: '777%'.repeat(75) }, 400, 'too long to say', undefined],
    ['GET', 'entries?limit=0', undefined, 400, 'limit', 'limit'],
    ['GET', 'calls?since=yesterday', undefined, 400, 'since', 'since'],
    ['GET', 'calls?cursor=x', undefined, 400, 'cursor', 'cursor'],
    ['GET', 'report?timeZone=Mars', undefined, 400, 'IANA', 'timeZone'],
    ['GET', 'calls/none', undefined, 404, 'No call', undefined],
    ['GET', 'entries/%zz', undefined, 400, 'not a valid url', undefined],
  ].map(([method, path, body, status, detail, field]) => ({ method, path, body, status, detail, field })),
)(
  '$method $path gets a clear error and changes nothing (%#)',
  async ({ method, path, body, status, detail, field }) => {
    const response = await server.request(path, method, body, { headers: { 'Content-Type': 'application/json' } });
    expect(response.headers.get('content-type')).toContain('application/problem+json');
    expect(await response.json()).toEqual({
      title: expect.any(String),
      status,
      detail: expect.stringContaining(detail),
      field,
    });
    expect((await server.api('entries')).entries).toMatchObject([ANN]);
  },
);

test('of admins who edit what they all read, only one succeeds', async () => {
  const read = await server.request('entries/ann');
  const headers = { 'If-Match': read.headers.get('etag') };
  const edits = await Promise.all(
    ['1', '2', '3'].map((extension) => server.request('entries/ann', 'PATCH', { extension }, { headers })),
  );
  expect(edits.map(({ status }) => status).sort()).toEqual([200, 412, 412]);
  expect((await server.request('entries/ann', 'DELETE', undefined, { headers })).status).toBe(412);
  expect((await server.request('entries/ann', 'PUT', await read.json())).status).toBe(412);
  expect((await server.request('entries/ann', 'PUT', await server.api('entries/ann'))).status).toBe(200);
});

test('a bulk change is made whole, and each part is in the audit trail', async () => {
  const changes = [
    { action: 'change', id: 'ann', entry: { extension: '5' } },
    { action: 'add', entry: { name: 'Bo', extension: '6' } },
  ];
  expect((await server.api('entries/bulk', 'POST', { changes })).entries).toMatchObject([
    { extension: '5' },
    { name: 'Bo' },
  ]);
  expect((await server.api('audit?subject=ann&limit=1')).events).toMatchObject([
    { actor: 'admin', action: 'entry.change', details: { extension: { from: '0412', to: '5' } } },
  ]);
});

test('a file is previewed, imported with a saved mapping, exported and undone', async () => {
  const file = 'Liste\nWer;Durchwahl\nJürgen Müller;0413';
  expect(await server.api('imports/headings', 'POST', file)).toEqual({ headings: ['Wer', 'Durchwahl'] });
  await server.api('import-mappings/hr', 'PUT', { name: 'Wer', extension: 'Durchwahl' });
  expect(await server.api('imports?mapping=hr&dryRun=true', 'POST', file)).toMatchObject({
    id: null,
    encoding: 'UTF-8',
    added: [{ row: 3 }],
  });
  expect(await names()).toEqual(['Ann Lee']);
  const { id } = await server.api('imports?mapping=hr', 'POST', file);
  expect(await names()).toEqual(['Ann Lee', 'Jürgen Müller']);
  expect((await server.api(`imports/${id}`)).changes).toMatchObject([
    { action: 'entry.add', details: { extension: '0413' } },
  ]);
  for (const format of ['csv', 'xlsx', 'json']) {
    const report = await server.api('imports', 'POST', await server.download(`exports/directory?format=${format}`));
    expect(report).toMatchObject({ id: null, format, counts: { unchanged: 2 } });
  }
  expect(await server.api('imports', 'POST', staffCsv(1))).toMatchObject({ status: 409, field: 'confirmRemoval' });
  expect(await server.api(`imports/${id}/undo`, 'POST')).toMatchObject({
    id,
    actor: 'admin',
    undoneAt: expect.any(String),
  });
  expect(await names()).toEqual(['Ann Lee']);
  await server.api('import-mappings/hr', 'DELETE');
  expect(await server.api('import-mappings')).toEqual({ mappings: [] });
});

test('a file over 50 MB is refused on its declared length', async () => {
  const headers = { Authorization: `Bearer ${server.token}`, 'Content-Type': 'text/csv', 'Content-Length': 50_000_001 };
  const response = await new Promise((resolve) =>
    request(`${server.url}/api/v1/imports`, { method: 'POST', headers }, resolve).flushHeaders(),
  );
  expect(JSON.parse(Buffer.concat(await response.toArray()))).toMatchObject({
    status: 413,
    detail: expect.stringContaining('50 MB'),
  });
});

test("the running server has the command line's import at once", async () => {
  await putthrough(['import', scratchFile('staff.csv', staffCsv(2))], server.settings);
  expect(await names()).toEqual(['Ann Lee', 'Person 0', 'Person 1']);
});

test('a name is heard as it will be spoken: by its spelling, its pronunciation, or its recording', async () => {
  const hear = async () => decodeWav(await server.download('entries/ann/speech'));
  const spelt = await hear();
  const pronunciations = ['Ann=ah-nah-STAH-see-yah'];
  await server.api('entries/ann', 'PATCH', { pronunciations });
  const respelt = await hear();
  expect(respelt.length).toBeGreaterThan(spelt.length + 2000);
  const unsaved = await server.request('speech', 'POST', { name: ANN.name, pronunciations });
  expect(decodeWav(Buffer.from(await unsaved.arrayBuffer()))).toEqual(respelt);

  const recording = wavFile(joinSamples([silence(2000), tone(500, 1000), silence(2000)]));
  expect(await server.api('entries/ann/recording', 'PUT', recording)).toMatchObject({ hasRecording: true });
  const recorded = await hear();
  expect([recorded.length < 10_000, amplitudeAt(500, recorded) > 3000]).toEqual([true, true]);
  await server.api('entries/ann/recording', 'DELETE');
  expect(await hear()).toEqual(respelt);
});
