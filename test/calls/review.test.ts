import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fromBufferPromise } from 'yauzl';
import { toMulawBase64 } from '../../server/audio/g711.js';
import { decodeWav } from '../../server/audio/wav.js';
import { PROMPTS } from '../../server/voice/prompts.js';
import { scratchFile, scratchFolder } from '../support/environment.js';
import { openMediaStream } from '../support/media-stream.js';
import { standInUrl } from '../support/postgres.js';
import { putthrough, startAttendant } from '../support/server.js';

// One reviewer's day, in order. All speech is synthetic.

let server;
let reviewer;
let missed;
let found;

async function call(words, from) {
  const stream = await openMediaStream(server, { from, to: '+15555550199' });
  if ((await stream.say(words)).reply.startsWith('Putting')) await stream.transfer();
  return stream.hangUp();
}

beforeAll(async () => {
  server = await startAttendant();
  await server.api('imports', 'POST', 'id,name,extension\nms,Margaret Sullivan,2001\ngs,Gordon Smith,2009');
  reviewer = { as: (await server.api('tokens', 'POST', { name: 'Rita', role: 'reviewer' })).token };
});
afterAll(() => server.stop());

test('a turn is logged in full, and without audio until an admin says so', async () => {
  const { id, turns, transfers } = await call('can I talk to Gordon Smith', '+12125550100');
  const [{ speech, ...turn }] = turns;
  expect(turn).toMatchObject({ prompt: PROMPTS.greeting, hasAudio: false, directoryVersion: 2 });
  expect(turn.replyMs).toBeGreaterThanOrEqual(220);
  expect(speech).toMatchObject({
    anynode: { id: 'gs' },
    fsg: { id: 'gs' },
    candidates: [{ id: 'gs', withheld: null }],
  });
  expect(speech.nameSpan.startMs).toBeGreaterThan(1000);
  expect(speech.nameSpan.endMs - speech.nameSpan.startMs).toSatisfy((ms) => ms > 400 && ms < 1200);
  expect(transfers).toMatchObject([{ extension: '2009', sipStatus: 200 }]);
  expect((await server.request(`calls/${id}/turns/1/audio`)).status).toBe(404);
});

test('once audio is kept the greeting says so, and listening is audited', async () => {
  await server.api('privacy', 'PATCH', { keepAudio: true });
  missed = await call('Peggy Thompson please', '2125550111');
  found = await call('Gordon Smith please', '=1+1');
  expect(missed.turns[0]).toMatchObject({ prompt: expect.stringMatching(/^This call is recorded\./), hasAudio: true });
  const wav = await server.download(`calls/${found.id}/turns/1/audio`, reviewer);
  expect(decodeWav(wav).length / 8).toBe(found.turns[0].speech.durationMs);
  expect(await server.api('trials/audio', 'POST', wav, reviewer)).toMatchObject({
    decision: 'transfer',
    candidates: [{ id: 'gs' }],
  });
  expect((await server.api('audit?action=audio.listen')).events).toMatchObject([
    { actor: 'Rita', subject: found.id, details: { turn: 1 } },
  ]);
});

test('a reviewer labels who was meant, and the report counts it', async () => {
  const { label } = await server.api(`calls/${missed.id}/label`, 'PUT', { entryId: 'ms' }, reviewer);
  expect(label).toMatchObject({ meant: 'entry', name: 'Margaret Sullivan', turn: 1, by: 'Rita' });
  await server.api(`calls/${found.id}/label`, 'PUT', { entryId: 'gs' }, reviewer);
  expect(await server.api('report', 'GET', undefined, reviewer)).toMatchObject({
    ...{ calls: 3, peakConcurrentCalls: 1, outcomes: { transferred: 2, 'hung-up': 1 } },
    mostMissed: [{ id: 'ms', calls: 1, labelledCalls: 1 }],
    labelled: { calls: 2, putThrough: 1, wrongPersonRate: 0 },
  });
  expect((await server.api('entries/ms/diagnosis')).reasons).toMatchObject([{ kind: 'missed' }]);
});

test('a replay shows what a change would fix and break, and does not make it', async () => {
  const changes = [
    { action: 'change', id: 'ms', entry: { aliases: ['Peggy Thompson'] } },
    { action: 'add', entry: { name: 'Gorden Smith', extension: '3' } },
  ];
  expect(await server.api('replays', 'POST', { changes }, reviewer)).toMatchObject({
    turns: 2,
    fixed: [
      {
        callId: missed.id,
        before: { verdict: 'missed' },
        after: { verdict: expect.stringMatching(/^right/), best: { id: 'ms' } },
      },
    ],
    broken: [{ callId: found.id, before: { verdict: 'right' }, after: { decision: 'clarify' } }],
  });
  expect((await server.api('trials/text', 'POST', { text: 'Peggy Thompson' })).decision).toBe('reject');
});

test('the exported manifest is one that eval takes, and names no caller', async () => {
  const zip = await fromBufferPromise(await server.download('exports/manifest'));
  const folder = scratchFolder();
  for await (const part of zip.eachEntry()) {
    scratchFile(part.fileName, Buffer.concat(await (await zip.openReadStreamPromise(part)).toArray()), folder);
  }
  const { stdout } = await putthrough([
    'eval',
    join(folder, 'manifest.tsv'),
    '--directory',
    join(folder, 'directory.csv'),
    '--json',
  ]);
  expect(JSON.parse(stdout).sets).toMatchObject([{ set: 'entry', clips: 2, decisions: { transfer: 1, reject: 1 } }]);
  expect(readFileSync(join(folder, 'manifest.tsv'), 'utf8')).not.toContain('555');
});

test('calls are exported as CSV in which a caller id is no formula', async () => {
  const rows = (await server.download('exports/calls?labelled=true&outcome=transferred'))
    .toString()
    .trim()
    .split('\r\n');
  expect(rows).toEqual([
    expect.stringContaining('"sip_status"'),
    expect.stringMatching(/"'=1\+1".*"Gordon Smith","2009","answered",200/),
  ]);
});

test("one caller's data is erased, however the number is written, and leaves no trace in the files", async () => {
  const audio = toMulawBase64(decodeWav(await server.download(`calls/${missed.id}/turns/1/audio`))).slice(9000, 9060);
  const folder = server.settings.DATA_DIR;
  const traces = () =>
    ['2125550111', audio].filter((text) =>
      readdirSync(folder).some((file) => readFileSync(join(folder, file)).includes(text)),
    );
  expect(traces()).toHaveLength(standInUrl(folder) ? 0 : 2);
  expect(await server.api('erasures', 'POST', { from: '+1 (212) 555-0111' })).toEqual({ calls: 1 });
  expect(traces()).toEqual([]);
  expect((await server.api('calls')).calls.map(({ from }) => from)).toEqual(['=1+1', '+12125550100']);
});

test('a pronunciation is learned from a file, or from a kept turn, and the entry stays as it is', async () => {
  await server.api('privacy', 'PATCH', { keepAudio: true });
  const before = await server.api('entries', 'POST', { id: 'gf', name: 'Gordon Featherstonehaugh', extension: '7' });
  const { id } = await call('Gordon Fanshaw', '+12125550142');
  const learn = (path, body) => server.api(`${path}/pronunciation-suggestions`, 'POST', body, reviewer);
  const learned = { pronunciations: [expect.stringMatching(/^Featherstonehaugh=F /)] };
  expect(await learn(`calls/${id}/turns/1`, { entryId: 'gf' })).toEqual(learned);
  expect(await learn('entries/gf', await server.download(`calls/${id}/turns/1/audio`))).toEqual(learned);
  expect(await learn('entries/gf', 'no sound')).toMatchObject({ detail: expect.stringContaining('not a WAV file') });
  expect(await server.api('entries/gf')).toEqual(before);
});
