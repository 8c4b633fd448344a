import { once } from 'node:events';
import { connect as connectTcp, createServer, Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MediaClock } from '../../server/gateway/rtp/media-clock.js';
import { EmbeddedDialog } from '../../server/gateway/sip/embedded/embedded-dialog.js';
import { Transport } from '../../server/gateway/sip/embedded/transport.js';
import { PhoneSystem } from '../../server/gateway/sip/phone-system.js';
import { DRACHTIO_KIND } from '../support/drachtio.js';
import { freePort, LOOPBACK, silentLog } from '../support/environment.js';
import { startTestGateway } from '../support/gateway.js';
import { udpSocket } from '../support/phone.js';

const many = (count, make) => Promise.all(Array.from({ length: count }, make));

/** Others' load on the machine must not decide which calls are taken. */
const isLate = vi.spyOn(MediaClock.prototype, 'isLate', 'get').mockReturnValue(false);

test.concurrent('with the attendant hung, the gateway tries the operator and then the last resort', async (context) => {
  const options = { attendantOptions: { autoPong: false }, onFinished: context.onTestFinished };
  const { phone } = await (await startTestGateway({}, options)).connect({ admit: { lastResortExtension: '99' } });
  for (const [extension, status] of [
    ['0', 486],
    ['99', 200],
  ]) {
    const refer = await phone.nextRequest('REFER', 20_000);
    context.expect(refer.header('Refer-To')).toContain(`sip:${extension}@`);
    phone.respond(refer, 202);
    await phone.notify(status);
  }
  await phone.nextRequest('BYE');
});

test.concurrent('the socket for health is opened anew when the attendant stops answering on it', async (context) => {
  const options = { attendantOptions: { autoPong: false }, onFinished: context.onTestFinished };
  const { attendant } = await startTestGateway({}, options);
  await context.expect.poll(() => attendant.problems, { timeout: 15_000 }).toEqual([null, null]);
});

test.concurrent(
  `a ${DRACHTIO_KIND} that freezes while a leg rings is noticed, and used again later`,
  async (context) => {
    const { expect, onTestFinished: onFinished } = context;
    const { attendant, connect, drachtio, pbx } = await startTestGateway(
      { TRANSFER: 'bridge' },
      { backEnd: DRACHTIO_KIND, onFinished },
    );
    const { call } = await connect();
    call.send('transfer', { extension: '2041' });
    pbx.respond(await pbx.nextRequest('INVITE'), 180);
    drachtio.freeze();
    await expect.poll(() => attendant.problems.at(-1), { timeout: 20_000 }).toContain('Cannot reach drachtio-server');
    await call.next('stop');
    drachtio.thaw();
    await expect.poll(() => attendant.problems.at(-1)).toBeNull();
    expect((await connect()).response.status).toBe(200);
  },
);

test.concurrent('calls that are never acknowledged make way for a real one, and one in hand stays', async (context) => {
  const { attendant, connect, newPhone } = await startTestGateway(
    { MAX_CALLS: 21 },
    { onFinished: context.onTestFinished },
  );
  const inHand = await connect();
  const halfOpen = await many(20, async () => {
    const phone = await newPhone();
    phone.request('INVITE', { body: phone.sdp() });
    const call = await attendant.nextCall();
    call.send('admit', { fallbackExtension: '0' });
    return { phone, call };
  });
  for (const { phone } of halfOpen) await phone.finalResponse('INVITE');
  await sleep(2100);
  context.expect((await connect()).response.status).toBe(200);
  for (const { call } of halfOpen) await call.next('stop');
  inHand.call.play(0x22);
  await inHand.phone.nextRtp(0, 0x22);
});

test('a flood of idle connections is held to a few hundred, and locks out neither an old caller nor a new one', async () => {
  const { connect, newPhone, sipPort } = await startTestGateway({ SIP_PEERS: LOOPBACK });
  const { phone } = await connect({ phone: await newPhone({ transport: 'tcp' }) });
  const open = new Set();
  onTestFinished(() => open.forEach((socket) => socket.destroy()));
  for (let batch = 0; batch < 8; batch++) {
    await many(100, () => {
      const socket = connectTcp({ port: sipPort, host: LOOPBACK, localAddress: batch % 2 ? LOOPBACK : '127.0.0.2' });
      open.add(socket.on('error', () => undefined).on('close', () => open.delete(socket)));
      return once(socket.resume(), 'connect');
    });
  }
  await expect.poll(() => open.size).toBe(500);
  expect((await phone.ask('OPTIONS')).status).toBe(200);
  expect((await connect({ phone: await newPhone({ transport: 'tcp' }) })).response.status).toBe(200);
});

test("a stranger's INVITE is answered once, where a peer's refusal is repeated", async () => {
  const { newPhone } = await startTestGateway({ SIP_PEERS: LOOPBACK });
  const [stranger, peer] = [await newPhone({ address: '127.0.0.2' }), await newPhone()];
  for (const phone of [stranger, peer]) {
    phone.keepsRepeats = true;
    phone.request('INVITE', { body: phone.sdp({ formats: '18' }) });
  }
  await expect.poll(() => peer.received.map(({ status }) => status)).toEqual([488, 488]);
  expect(stranger.received.map(({ status }) => status)).toEqual([403]);
});

test('200 calls at once are all answered and heard, with their audio in order before a key', async () => {
  const { attendant, newPhone } = await startTestGateway();
  const phones = await many(200, () => newPhone());
  // Over UDP, as a phone system would, each INVITE is repeated until it is answered.
  const answers = phones.map(async (phone) => {
    const answered = phone.invite();
    const [invite, repeats] = [phone.lastSent, setInterval(() => phone.received.length || phone.sendRaw(invite), 500)];
    return answered.finally(() => clearInterval(repeats));
  });
  const calls = [];
  while (calls.length < 200) calls.push(await attendant.nextCall());
  for (const call of calls) call.send('admit', { fallbackExtension: '0', binaryMedia: true });
  expect((await Promise.all(answers)).filter(({ status }) => status === 200)).toHaveLength(200);
  for (const phone of phones) {
    phone.sendRtp(0, Buffer.alloc(160, 0x90));
    phone.sendRtp(101, [5, 0x8a, 3, 0]);
  }
  for (const call of calls) {
    await call.next('dtmf');
    expect(Buffer.concat(call.frames).includes(Buffer.alloc(160, 0x90))).toBe(true);
  }
});

test('while its audio leaves late it refuses new calls, unless it has only a few, and then it recovers', async () => {
  const { connect, newPhone } = await startTestGateway();
  onTestFinished(() => isLate.mockReturnValue(false));
  isLate.mockReturnValue(true);
  for (let count = 0; count < 20; count++) expect((await connect()).response.status).toBe(200);
  const phone = await newPhone();
  expect([(await phone.ask('OPTIONS')).status, (await phone.invite()).status]).toEqual([503, 503]);
  isLate.mockReturnValue(false);
  expect((await connect()).response.status).toBe(200);
});

test.each(['UDP', 'TCP'])('with its %s port in use it says so, and keeps no other', async (kind) => {
  const SIP_PORT = await freePort();
  const holder = kind === 'UDP' ? await udpSocket(LOOPBACK, SIP_PORT) : createServer().listen(SIP_PORT, LOOPBACK);
  await expect(startTestGateway({ SIP_PORT })).rejects.toThrow(/^Cannot listen on PUTTHROUGH_SIP_PORT: .*EADDRINUSE/);
  await once(holder.close(), 'close');
  const { newPhone } = await startTestGateway({ SIP_PORT });
  expect((await (await newPhone({ port: SIP_PORT })).ask('OPTIONS')).status).toBe(200);
});

test('asked for any port, it passes over one that is free for TCP alone', async () => {
  const takenPort = await freePort();
  const holder = await udpSocket(LOOPBACK, takenPort);
  onTestFinished(() => void holder.close());
  const { listen } = Server.prototype;
  const spy = vi.spyOn(Server.prototype, 'listen').mockImplementationOnce(function (_, address) {
    return listen.call(this, takenPort, address);
  });
  onTestFinished(() => spy.mockRestore());
  const transport = new Transport({ address: LOOPBACK, port: 0 }, { onConnectionLost: vi.fn() }, silentLog);
  await transport.listen();
  onTestFinished(() => transport.close());
  expect([0, takenPort]).not.toContain(transport.ownAddress('udp').port);
});

test('when the wall clock jumps by a day either way, a call goes on with no gap or burst in its audio', async () => {
  const { connect } = await startTestGateway();
  const startMs = performance.now();
  const { phone, call } = await connect({ invite: () => ({ headers: ['Supported: timer', 'Session-Expires: 90'] }) });
  onTestFinished(() => vi.useRealTimers());
  for (const [byte, days] of [
    [0x22, 1],
    [0x23, -2],
  ]) {
    vi.setSystemTime(Date.now() + days * 86_400_000);
    call.play(byte);
    await phone.nextRtp(0, byte);
  }
  expect((await phone.ask('BYE')).status).toBe(200);
  await call.next('stop');
  const elapsedMs = performance.now() - startMs;
  expect(phone.rtpReceived.length).toBeLessThan(elapsedMs / 20 + 10);
  expect(call.received.filter(({ sip }) => sip && !(sip.atMs >= 0 && sip.atMs <= elapsedMs))).toEqual([]);
});

test.each([
  [
    'a private Contact behind a public address',
    'sip:a@10.0.0.5',
    { address: '192.0.2.1', transport: 'udp' },
    '192.0.2.1',
  ],
  ['a private Contact on a private network', 'sip:a@10.0.0.5', { address: '10.0.0.1', transport: 'udp' }, '10.0.0.5'],
  [
    'a Contact without TLS, once a TLS connection is lost',
    'sip:a@192.0.2.5',
    { address: '192.0.2.1', transport: 'tls' },
    '192.0.2.1',
  ],
])('a request inside a call finds its way with %s', async (_name, remoteTarget, peer, expected) => {
  const clients = { send: vi.fn(async () => ({ status: 200 })) };
  const stack = { clients, transport: { isConnectedTo: () => false }, phoneSystem: new PhoneSystem() };
  await new EmbeddedDialog({ routes: [], remoteTarget, peer, localSequence: 0 }, {}, stack).request('REFER');
  expect(clients.send.mock.calls[0][1].address).toBe(expected);
});
