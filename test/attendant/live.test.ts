import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { trimmed } from '../../server/audio/loudness.js';
import { readSettings } from '../../server/cli/settings.js';
import { startAttendant } from '../../server/cli/start-attendant.js';
import { MEDIA_FORMAT } from '../../server/stream/messages.js';
import { speech } from '../support/audio.js';
import { freePort, LOOPBACK, scratchFolder } from '../support/environment.js';
import { openMediaStream } from '../support/media-stream.js';
import { GATEWAY_TOKEN } from '../support/server.js';

// A whole attendant in this process, where its threads and its clock can be got at. All speech is synthetic.

const ADMIN_TOKEN = 'an-admin-token-for-tests';
const errors = [];
let attendant;
const server = {
  async api(path, method, body) {
    const headers = { Authorization: `Bearer ${ADMIN_TOKEN}`, ...(body && { 'Content-Type': 'application/json' }) };
    return (await fetch(`${server.url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) })).json();
  },
};
const scrape = async () => (await fetch(`${server.url}/metrics`)).text();
const metric = async (name) =>
  Number(
    (await scrape())
      .split('\n')
      .find((line) => line.startsWith(`putthrough_${name} `))
      ?.split(' ')[1],
  );
const readiness = async () => (await fetch(`${server.url}/readyz`)).json();

beforeAll(async () => {
  const HTTP_PORT = await freePort();
  const settings = { ...readSettings({}), DATA_DIR: scratchFolder(), HTTP_PORT, ADMIN_TOKEN, GATEWAY_TOKEN };
  const log = pino({ level: 'error' }, { write: (line) => errors.push(JSON.parse(line).msg) });
  attendant = await startAttendant({ ...settings, SEED_FILE: 'none', DECODER_THREADS: 1, DRAIN_SECONDS: 0 }, log);
  server.url = `http://${LOOPBACK}:${HTTP_PORT}`;
  await server.api('entries', 'POST', { name: 'Gordon Smith', extension: '3175' });
});
afterAll(() => attendant.close());

async function expectTransfer(stream) {
  await stream.say('can I talk to Gordon Smith');
  expect(await stream.transfer()).toBe('3175');
  return stream.hangUp();
}

test('audio is binary for a gateway that offers it, and JSON for any other', async () => {
  for (const binaryMedia of [true, undefined]) {
    const stream = await openMediaStream(server, { from: '+12125550142' }, { binaryMedia });
    expect((await stream.next('admit')).binaryMedia).toBe(binaryMedia);
    await expectTransfer(stream);
    const audio = stream.received.filter(({ event }) => event === 'media');
    expect(new Set(audio.map(({ isBinary }) => isBinary))).toEqual(new Set([binaryMedia]));
  }
});

test('the metrics count those calls, and hold no name or number', async () => {
  const names = ['calls_total{outcome="transferred"}', 'transfers_total{result="answered"}', 'reply_seconds_count'];
  for (const name of [...names, 'turns_total{kind="transfer"}']) expect(await metric(name), name).toBe(2);
  expect([await metric('calls_active'), await metric('directory_entries')]).toEqual([0, 1]);
  expect((await scrape()).match(/\{.*\}/g).join()).not.toMatch(/Gordon|3175|5550142/);
});

test('docs/monitoring.md lists every metric, with its type and the values of its label', async () => {
  const text = await scrape();
  const served = [...text.matchAll(/^# TYPE putthrough_(?!process_|nodejs_)(\w+) (\w+)/gm)].map(([, name, type]) => {
    const labels = [...text.matchAll(new RegExp(`^putthrough_${name}\\{(\\w+)="(.*)"`, 'gm'))];
    return [name, type, ...new Set(labels.flatMap((label) => label.slice(1)))].join();
  });
  const rows = readFileSync('docs/monitoring.md', 'utf8').matchAll(/^\| `putthrough_(\w+)` *\| (\w+) *\|(.*?)\|/gm);
  const listed = [...rows].map(([, name, type, label]) => [name, type, ...(label.match(/[\w-]+/g) ?? [])].join());
  expect(listed.sort()).toEqual(served.sort());
});

test('through a proxy or under another name, metrics need a token that may read them', async () => {
  const statusWith = (headers) =>
    new Promise((resolve) => get(`${server.url}/metrics`, { headers }, (reply) => resolve(reply.resume().statusCode)));
  const proxied = { 'X-Forwarded-For': '192.0.2.1' };
  expect([await statusWith(proxied), await statusWith({ Host: 'phone.example.com' })]).toEqual([401, 401]);
  for (const [role, status] of Object.entries({ admin: 200, metrics: 200, reviewer: 401, gateway: 401 })) {
    const { token } = await server.api('tokens', 'POST', { name: `a ${role}`, role });
    expect(await statusWith({ ...proxied, Authorization: `Bearer ${token}` }), role).toBe(status);
  }
});

test("a gateway's SIP messages are kept with the call, from before it is admitted; a browser's are not", async () => {
  const invite = { direction: 'received', atMs: 0, text: 'INVITE sip:100@example.com SIP/2.0\r\n' };
  const kept = [];
  for (const options of [{}, await server.api('media-tickets', 'POST')]) {
    const stream = await openMediaStream(server, {}, options);
    stream.send('sip', { ...invite, extra: 'dropped' });
    await stream.next('admit');
    kept.push((await stream.hangUp()).sip);
  }
  expect(kept).toEqual([[invite], undefined]);
});

test('a caller who never stops talking gets the operator', async () => {
  const chatter = trimmed(await speech('and then we went round to the other side where it was raining again and'));
  const stream = await openMediaStream(server);
  await stream.next('admit');
  stream.socket.on('message', (data) => {
    const { event, mark } = JSON.parse(data);
    if (event === 'mark') stream.send('mark', mark);
  });
  const find = () => stream.received.find(({ event }) => event === 'transfer');
  for (let talkedMs = 0; !find() && talkedMs < 180_000; talkedMs += chatter.length / 8) {
    stream.play(chatter);
    await sleep(chatter.length / 8 / 20);
  }
  expect(find().transfer).toEqual({ extension: '0' });
});

test.each([-1, 1])('a call goes on through a jump of the wall clock by %i day', async (days) => {
  const stream = await openMediaStream(server);
  await stream.next('admit');
  vi.setSystemTime(Date.now() + days * 86_400_000);
  onTestFinished(() => vi.useRealTimers());
  const { outcome, turns } = await expectTransfer(stream);
  expect(outcome).toBe('transferred');
  expect(turns[0].replyMs).toBeGreaterThan(0);
  expect(turns[0].replyMs).toBeLessThan(30_000);
});

test('no run of stream messages, sound or broken, does harm or dials what is not listed', async () => {
  const message = (event, body) => body.map((fields) => ({ event, [event]: fields }));
  const text = fc.string({ unit: 'binary', maxLength: 40 });
  const sound = fc.oneof(
    message('media', fc.record({ payload: fc.base64String({ maxLength: 4000, size: 'max' }) })),
    message('dtmf', fc.record({ digit: fc.constantFrom(...'3175012*#A') })),
    message('mark', fc.record({ name: fc.nat(6).map(String) })),
    message('sip', fc.record({ direction: fc.constant('sent'), atMs: fc.nat(), text })),
    message('start', fc.record({ streamSid: text, callSid: text, mediaFormat: fc.constant(MEDIA_FORMAT) })),
    message(
      'transferred',
      fc.record({
        result: fc.constantFrom('busy', 'failed', 'answered'),
        method: fc.constant('refer'),
        sipStatus: fc.integer(),
      }),
    ),
  );
  const broken = fc.oneof(
    fc.json(),
    fc.tuple(sound, fc.jsonValue()).map(([{ event }, value]) => JSON.stringify({ event, [event]: value })),
    fc.tuple(sound, fc.nat(60)).map(([whole, length]) => JSON.stringify(whole).slice(0, length)),
    fc.constantFrom('{"event":"stop"}', '['.repeat(100_000), 'x'.repeat(300_000)),
  );
  const frame = fc.oneof(
    { weight: 25, arbitrary: sound.map((one) => JSON.stringify(one)) },
    { weight: 3, arbitrary: fc.uint8Array({ maxLength: 2000, size: 'max' }) },
    { weight: 1, arbitrary: broken },
  );
  const frames = fc.array(frame, { maxLength: 60, size: 'max' });
  await fc.assert(
    fc.asyncProperty(fc.record({ from: text, to: text }), frames, async (parameters, sent) => {
      const stream = await openMediaStream(server, parameters, { binaryMedia: true });
      stream.socket.on('error', () => {});
      await stream.next('admit');
      for (const one of sent) {
        stream.socket.send(one);
        await new Promise(setImmediate);
      }
      stream.socket.close(1000);
      expect([1000, 1006, 1007, 1009]).toContain(await stream.closed);
      for (const { transfer } of stream.received) expect(['0', '3175', undefined]).toContain(transfer?.extension);
    }),
    { numRuns: 60 },
  );
  await expect.poll(() => metric('calls_active')).toBe(0);
  expect(errors).toEqual([]);
  await expectTransfer(await openMediaStream(server));
});

test('of 200 calls at once, some are refused before they are answered, and it is ready again afterwards', async () => {
  const gateway = await openMediaStream(server);
  gateway.socket.send(JSON.stringify({ event: 'health', problem: null }));
  const streams = await Promise.all(Array.from({ length: 200 }, () => openMediaStream(server)));
  const isAdmitted = ({ received }) => received.some(({ event }) => event === 'admit');
  const isSettled = (stream) => isAdmitted(stream) || stream.socket.readyState === stream.socket.CLOSED;
  await vi.waitUntil(() => streams.every(isSettled), 20_000);
  const refused = streams.filter((stream) => !isAdmitted(stream));
  expect(new Set(await Promise.all(refused.map(({ closed }) => closed)))).toEqual(new Set([1013]));
  expect(await metric('calls_refused_total{reason="overloaded"}')).toBe(refused.length);
  await expectTransfer(streams.find(isAdmitted));

  for (const { socket } of streams) socket.close();
  await expect.poll(readiness).toEqual({ status: 'ready' });
  await expectTransfer(await openMediaStream(server));
});

test('when a decoder thread is killed, its caller gets the operator, and the next call a new thread', async () => {
  const posts = vi.spyOn(Worker.prototype, 'postMessage');
  const stream = await openMediaStream(server);
  await stream.finishPrompt();
  const decoder = posts.mock.contexts.find((_, index) =>
    /"open"/.test(JSON.stringify(posts.mock.calls[index][0], ['type'])),
  );
  posts.mockRestore();
  await decoder.terminate();
  expect(await stream.transfer()).toBe('0');
  expect(errors).toEqual(['A decoder thread crashed']);
  await expect.poll(() => metric('decoder_threads'), { timeout: 30_000 }).toBe(1);
  await expectTransfer(await openMediaStream(server));
});
