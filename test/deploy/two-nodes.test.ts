import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { placeTestCall } from '../../server/gateway/test-caller.js';
import { shippedPath } from '../../server/shipped.js';
import { speech, tone, wavFile } from '../support/audio.js';
import { freePort, LOOPBACK, scratchFile, silentLog, stopProcess } from '../support/environment.js';
import { startKamailio } from '../support/kamailio.js';
import { openMediaStream } from '../support/media-stream.js';
import { Phone } from '../support/phone.js';
import { lacksPostgres, PASSWORD, startPostgres } from '../support/postgres.js';
import { spawnCommand, startServer } from '../support/server.js';

const OUTAGE_MS = 30_000;

/** An attendant and its gateway, as two machines' worth of processes would be run. */
async function startNode(settings) {
  const attendant = await startServer(settings, 'attendant');
  const gateway = spawnCommand(['serve', '--role', 'gateway'], attendant.settings).child;
  await vi.waitUntil(async () => (await attendant.readiness()) === 200, 30_000);
  return {
    ...attendant,
    attendant,
    kill: () => Promise.all([attendant.kill(), stopProcess(gateway, 'SIGKILL')]),
    callsTaken: () => attendant.logs().filter(({ msg }) => msg === 'Call started').length,
  };
}

describe.skipIf(lacksPostgres)('two nodes behind Kamailio, on one PostgreSQL', () => {
  let postgres, kamailio, sipPort, a, b;

  beforeAll(async () => {
    postgres = await startPostgres();
    const DATABASE_URL = postgres.createDatabase();
    // Together, so that both find the database new.
    [a, b] = await Promise.all(
      ['22000-22099', '22100-22199'].map((RTP_PORTS) => startNode({ DATABASE_URL, RTP_PORTS, DECODER_THREADS: 1 })),
    );
    sipPort = await freePort();
    const gateways = [a, b].map(({ settings }) => `1 sip:${LOOPBACK}:${settings.SIP_PORT}\n`).join('');
    // The launcher has loaded that module already.
    const config = readFileSync(shippedPath('kamailio/dispatcher.cfg'), 'utf8').replace('loadmodule "pv.so"', '');
    kamailio = await startKamailio(`
listen=udp:${LOOPBACK}:${sipPort}
#!define PEERS "192.0.2.0/24,${LOOPBACK}"
#!define GATEWAYS "${scratchFile('gateways.list', gateways)}"
${config}`);
  });
  afterAll(async () => {
    await Promise.all([kamailio?.stop(), a?.kill(), b?.kill()]);
    await postgres?.remove();
  });

  /** A whole call, with synthetic speech, to its transfer. */
  async function askFor(name) {
    const server = { address: LOOPBACK, port: sipPort };
    return placeTestCall(server, [await speech(`can I talk to ${name}`)], silentLog);
  }

  /** Calls from so many different numbers, which stay on the line. Resolves to the statuses that they get. */
  function ring(count, options) {
    const calls = Array.from({ length: count }, async (_, index) => {
      const phone = await Phone.create(sipPort, options);
      onTestFinished(() => phone.close());
      phone.local = `<sip:${5550100 + index}@${LOOPBACK}>;tag=${randomUUID()}`;
      const { status } = await phone.invite();
      // This phone keeps no route set, so from here on it speaks to the gateway itself.
      if (status !== 200) return status;
      phone.serverPort = Number(/:(\d+)/.exec(phone.target.slice(4))[1]);
      phone.request('ACK');
      await phone.ask('BYE');
      return status;
    });
    return Promise.all(calls);
  }

  test('the database is made and seeded once, calls go to both, and a stranger reaches neither', async () => {
    for (const node of [a, b]) expect((await node.api('entries')).entries).toHaveLength(240);
    expect((await b.api('tokens')).tokens).toMatchObject([{ name: 'admin' }]);
    expect(await ring(1, { address: '127.0.0.2' })).toEqual([403]);
    expect(await ring(8)).toEqual(Array(8).fill(200));
    expect([a.callsTaken() > 0, b.callsTaken() > 0, a.callsTaken() + b.callsTaken()]).toEqual([true, true, 8]);
  });

  test('a name added on one is recognised on the other, which is told without asking', async () => {
    await a.api('entries', 'POST', { id: 'new', name: 'Barnaby Quill', extension: '7001' });
    const metrics = async () => (await fetch(`${b.url}/metrics`)).text();
    await expect.poll(metrics).toMatch(/directory_entries 241/);
    const call = await openMediaStream(b);
    expect((await call.say('can I talk to Barnaby Quill')).speech.candidates[0].id).toBe('new');
    await call.hangUp();
  });

  test('lines, prompts, recordings, the grammar, privacy, tokens and tickets are shared too', async () => {
    await a.api('lines', 'POST', { id: 'leeds', name: 'Leeds', numbers: ['500'], greeting: 'Leeds here.' });
    await a.api('prompts/announce', 'PUT', { text: 'Ringing {name}.' });
    await a.api('entries/new/recording', 'PUT', wavFile(tone(500, 500)));
    await a.api('privacy', 'PATCH', { keepAudio: true });
    const text = `${(await a.api('grammar')).text}\n// Edited`;
    await a.api('grammar', 'PUT', { text });
    const { id, token } = await a.api('tokens', 'POST', { name: 'far', role: 'gateway' });

    const call = await openMediaStream(b, { to: '500' }, { token });
    expect(await call.say('Barnaby Quill please')).toMatchObject({
      prompt: expect.stringMatching(/recorded.*Leeds here/),
      reply: 'Ringing Barnaby Quill.',
    });
    await call.hangUp();
    expect((await a.request(`calls/${call.id}/turns/1/audio`)).status).toBe(200);
    expect(await b.download('entries/new/speech')).toEqual(await a.download('entries/new/speech'));
    expect((await b.api('grammar')).text).toBe(text);
    expect((await b.request('lines', 'POST', { name: 'York', numbers: ['500'] })).status).toBe(409);

    const ticket = await a.api('media-tickets', 'POST');
    await (await openMediaStream(b, {}, ticket)).hangUp();
    await expect(openMediaStream(a, {}, ticket)).rejects.toThrow('401');
    await a.api(`tokens/${id}`, 'DELETE');
    await expect(openMediaStream(b, {}, { token })).rejects.toThrow('401');
  });

  test('while PostgreSQL hangs, calls are answered, also for a gateway with a stored token', async () => {
    const { token } = await a.api('tokens', 'POST', { name: 'near', role: 'gateway' });
    postgres.freeze();
    onTestFinished(postgres.thaw);
    const call = await openMediaStream(a, {}, { token });
    await call.finishPrompt();
    for (const digit of '7001#') call.send('dtmf', { digit });
    expect(await call.transfer()).toBe('7001');
    await expect
      .poll(() => readdirSync(join(a.settings.DATA_DIR, 'waiting-calls')))
      .toContainEqual(expect.stringMatching(/json$/));
    postgres.thaw();
    expect(await call.hangUp()).toMatchObject({ outcome: 'transferred', turns: [{ keys: '7001#' }] });
  });

  test('with PostgreSQL stopped for 30 s, no call and no row is lost', { timeout: 120_000 }, async () => {
    const before = (await a.api('calls')).calls.length;
    await postgres.stop();
    const outage = sleep(OUTAGE_MS);
    expect([(await a.request('calls')).status, await a.readiness()]).toEqual([503, 200]);
    expect(await ring(8)).toEqual(Array(8).fill(200));
    const spoken = await Promise.all([0, 3000, 6000].map((ms) => sleep(ms).then(() => askFor('Barnaby Quill'))));
    expect(spoken.map(({ extension }) => extension)).toEqual(['7001', '7001', '7001']);

    // One attendant is stopped, and started while the database is still away.
    await a.attendant.stop();
    const restarted = startServer(a.settings, 'attendant');
    await outage;
    await postgres.start();
    const { attendant: old, kill } = a;
    const attendant = await restarted;
    a = { ...a, ...attendant, kill: () => Promise.all([kill(), attendant.kill()]) };

    const ended = async () => (await b.api('calls')).calls?.filter(({ endedAt }) => endedAt).length;
    await expect.poll(ended).toBe(before + 11);
    for (const { sipCallId } of spoken) {
      const [{ id }] = (await b.api(`calls?sipCallId=${sipCallId}`)).calls;
      expect(await b.api(`calls/${id}`)).toMatchObject({ outcome: 'transferred', turns: [{ hasAudio: true }] });
    }
    const output = [old, a, b].map(({ output: { stdout, stderr } }) => stdout + stderr).join();
    expect(output).toContain('Calls will be logged later');
    expect(output).not.toContain(PASSWORD);
  });

  test("with one node killed, every new call succeeds, and only that node's calls are ended", async () => {
    await expect.poll(a.readiness).toBe(200);
    const [lost, kept] = await Promise.all([openMediaStream(a), openMediaStream(b)]);
    lost.socket.on('error', () => undefined);
    await Promise.all([lost.press('9#'), kept.press('9#')]);
    await a.kill();

    const takenBefore = b.callsTaken();
    const [statuses, spoken] = await Promise.all([ring(8), askFor('Barnaby Quill')]);
    expect([statuses, spoken.extension, b.callsTaken() - takenBefore]).toEqual([Array(8).fill(200), '7001', 9]);
    await expect
      .poll(async () => (await b.api(`calls/${lost.id}`)).outcome, { timeout: 40_000, interval: 250 })
      .toBe('interrupted');
    expect((await kept.record()).outcome).toBeNull();
  });
});
