import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { mulaw } from '../../server/audio/g711.js';
import { speech, wavFile } from '../support/audio.js';
import { freePort, scratchFile } from '../support/environment.js';
import { openMediaStream } from '../support/media-stream.js';
import { Phone } from '../support/phone.js';
import { putthrough, startServer } from '../support/server.js';

let server;

beforeAll(async () => {
  server = await startServer({ OPERATOR: '100' });
  // Real calls wait for every word.
  const brief = {
    greeting: 'Hello, who is it for?',
    notUnderstood: 'Sorry?',
    confirmAgain: '{name}?',
    operator: 'Hold on.',
  };
  for (const [name, text] of Object.entries(brief)) await server.api(`prompts/${name}`, 'PUT', { text });
});
afterAll(() => server.stop());

const openStream = (sourceAddress = '127.0.0.1') => openMediaStream(server, { sourceAddress });

test('it prints where to call and where the API is, and keeps its token to itself', () => {
  expect(server.output.stdout).toContain(`sip:attendant@127.0.0.1:${server.settings.SIP_PORT}`);
  expect(server.output.stdout).toContain(`${server.url}/api/v1`);
  expect(server.output.stdout).not.toContain(server.token);
  for (const file of ['admin-token', 'putthrough.db'])
    expect(statSync(join(server.settings.DATA_DIR, file)).mode & 0o077).toBe(0);
});

test('real calls in synthetic speech, side by side: sure, confirmed, paused and misunderstood', async () => {
  const paused = scratchFile('paused.wav', wavFile(await speech('Gordon Smith', 900, 'calling for Margaret Sullivan')));
  const [sure, confirmed, unasked, lost] = await Promise.all([
    server.call('--say', 'can I talk to Margaret Sullivan'),
    server.call('--say', 'Cathy Reader please', 'no', 'yes'),
    server.call(paused),
    server.call('--say', 'I want to pay my bill', 'what is the time', 'my order never came', 'that is not it at all'),
  ]);
  expect(sure.stdout).toMatch(/Putting you through to Margaret Sullivan\.\nTransferred to extension 2001\n$/);
  expect(confirmed.stdout).toMatch(/Did you say Cathy Reader, in .*Did you say Kathy Reeder, in .*extension 2013\n$/s);
  expect([unasked.code, unasked.stdout]).toEqual([1, expect.stringContaining('Did you say')]);
  expect(lost.stdout).toMatch(/extension 100\n$/);

  const { calls } = await server.api('calls');
  expect(calls.map(({ outcome }) => outcome).sort()).toEqual(['hung-up', 'operator', 'transferred', 'transferred']);
  const { id } = calls.find(({ transfers }) => transfers[0]?.extension === '2001');
  const both = { anynode: { id: 'p001' }, fsg: { id: 'p001' } };
  expect((await server.api(`calls/${id}`)).turns).toMatchObject([{ speech: { decision: 'transfer', ...both } }]);
  expect(server.logs().find(({ callId, msg }) => callId === id && msg === 'Turn')).toMatchObject(both);
});

test('an entry is heard on the next call, dialled at its latest extension, and not at all once removed', async () => {
  await server.api('entries', 'POST', { id: 'new', name: 'Frederick Lancaster', extension: '1' });
  const streams = [await openStream(), await openStream()];
  for (const stream of streams) {
    await stream.finishPrompt();
    stream.play(await speech('Frederick Lancaster please', 500));
  }
  await server.api('entries/new', 'PATCH', { extension: '0042' });
  await streams[0].finishPrompt();
  expect(await streams[0].next('transfer')).toEqual({ extension: '0042' });

  await server.api('entries/new', 'DELETE');
  await streams[1].finishPrompt();
  await streams[1].finishPrompt();
  streams[1].send('dtmf', { digit: '1' });
  await streams[1].finishPrompt();
  expect(await streams[1].next('transfer')).toEqual({ extension: '100' });
});

test('a caller may speak over the greeting', async () => {
  const stream = await openStream();
  await stream.next('mark');
  stream.play(await speech(500, 'Gordon Smith please', 500));
  await stream.next('clear');
  await stream.finishPrompt();
  expect(await stream.next('transfer')).toEqual({ extension: '2009' });
});

test("a question's own echo is taken for no answer, and a real one over it is", async () => {
  const stream = await openStream();
  await stream.finishPrompt();
  stream.received.length = 0;
  stream.play(await speech('Cathy Reader please', 1000));
  await stream.next('mark');
  const prompt = mulaw.decode(
    Buffer.concat(
      stream.received.filter(({ media }) => media).map(({ media }) => Buffer.from(media.payload, 'base64')),
    ),
  );
  const answer = await speech(1500, 'no', 1500);
  const line = answer.map((sample, index) => sample + (prompt[index - 1200] ?? 0) * 10 ** (-15 / 20));
  for (let start = 0; start < line.length; start += 160) stream.play(line.subarray(start, start + 160));
  await expect
    .poll(async () => (await server.api(`calls/${stream.id}`)).turns.map((turn) => turn.speech.command))
    .toEqual([null, 'no']);
});

test('sample entries are not offered to callers from other machines', async () => {
  const stream = await openStream('192.0.2.1');
  await stream.finishPrompt();
  stream.play(await speech('Gordon Smith please', 500));
  await expect.poll(async () => (await server.api(`calls/${stream.id}`)).turns[0]?.reply).toMatch(/^Sorry/);
});

test('a malformed stream message closes its own stream only', async () => {
  const [bad, good] = [await openStream(), await openStream()];
  await good.finishPrompt();
  bad.socket.send('{"event":"media","media":{"payload":7}}');
  expect((await once(bad.socket, 'close'))[0]).toBe(1007);
  for (const digit of '2001#') good.send('dtmf', { digit });
  await good.finishPrompt();
  expect(await good.next('transfer')).toEqual({ extension: '2001' });
});

test('a port in use is one clear message', async () => {
  const { code, stderr } = await putthrough(['serve'], { ...server.settings, SIP_PORT: await freePort() });
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^Cannot listen on PUTTHROUGH_HTTP_PORT: .*EADDRINUSE.*\n$/),
  ]);
});

test('when the attendant is killed, its caller gets the operator, and it comes back with its log', async () => {
  const phone = await Phone.create(server.settings.SIP_PORT);
  onTestFinished(() => phone.close());
  await phone.invite();
  await expect.poll(async () => (await server.api('calls')).calls[0].from).toBe('+15555550100');
  process.kill(server.logs().find(({ role }) => role === 'attendant').pid, 'SIGKILL');
  expect((await phone.nextRequest('REFER')).header('Refer-To')).toBe(`<sip:100@${phone.hostPort}>`);
  await expect.poll(server.readiness, { timeout: 30_000 }).toBe(200);
  expect((await server.api('calls')).calls[0]).toMatchObject({ from: '+15555550100', outcome: 'interrupted' });
});
