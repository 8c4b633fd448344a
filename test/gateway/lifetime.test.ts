import { setTimeout as sleep } from 'node:timers/promises';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MULAW_SILENCE } from '../../server/audio/g711.js';
import { Leg } from '../../server/gateway/leg.js';
import { RtpPorts } from '../../server/gateway/rtp/rtp-ports.js';
import { ToneReader } from '../../server/gateway/rtp/tones.js';
import { EmbeddedSignalling } from '../../server/gateway/sip/embedded/embedded-signalling.js';
import { freePort, LOOPBACK, silentLog } from '../support/environment.js';
import { startTestGateway } from '../support/gateway.js';
import { Phone } from '../support/phone.js';

// How calls are refused, kept alive and ended, over real SIP.

async function listening() {
  const [sipPort, first] = [await freePort(), await freePort()];
  const signalling = new EmbeddedSignalling({ address: LOOPBACK, port: sipPort }, silentLog);
  const newPhone = async () => {
    const phone = await Phone.create(sipPort);
    onTestFinished(() => phone.close());
    return phone;
  };
  return { sipPort, signalling, newPhone, rtpPorts: new RtpPorts(LOOPBACK, { first, last: first + 6 }) };
}

const statusesFor = async (phone) => [(await phone.ask('OPTIONS')).status, (await phone.invite()).status];

test('when full it answers 503, to OPTIONS too, until a call ends', async () => {
  const { connect, newPhone } = await startTestGateway({ MAX_CALLS: 1 });
  const { phone } = await connect();
  expect(await statusesFor(await newPhone())).toEqual([503, 503]);
  await phone.ask('BYE');
  expect((await (await newPhone()).ask('OPTIONS')).status).toBe(200);
});

test('with no attendant it answers 503', async () => {
  const { attendant, newPhone } = await startTestGateway();
  attendant.close();
  const phone = await newPhone();
  expect([(await phone.invite()).status, (await phone.ask('OPTIONS')).status]).toEqual([503, 503]);
});

test('while it stops, new calls get 503 and one in hand is put through', async () => {
  const { connect, newPhone, close } = await startTestGateway({ DRAIN_SECONDS: 60 });
  const { phone, call } = await connect();
  const closed = close();
  expect(await statusesFor(await newPhone())).toEqual([503, 503]);
  call.send('transfer', { extension: '2041' });
  phone.respond(await phone.nextRequest('REFER'), 202);
  await phone.notify(200);
  await phone.nextRequest('BYE');
  await closed;
});

test('a caller who is still there when the time to stop is up gets the operator', async () => {
  const { connect, close } = await startTestGateway({ DRAIN_SECONDS: 1 });
  const { phone } = await connect();
  void close();
  expect((await phone.nextRequest('REFER')).header('Refer-To')).toContain('sip:0@');
});

test('set to refer, it reports a refusal and makes no call of its own', async () => {
  const { connect, pbx: callee } = await startTestGateway({ TRANSFER: 'refer' });
  const { phone, call } = await connect();
  call.send('transfer', { extension: '2041' });
  phone.respond(await phone.nextRequest('REFER'), 405);
  expect([await call.next('transferred'), callee.received]).toEqual([
    { result: 'failed', method: 'refer', sipStatus: 405 },
    [],
  ]);
});

test('set to bridge, it gives up on a phone that rings too long, and keeps the caller', async () => {
  const { connect, pbx: callee } = await startTestGateway({ TRANSFER: 'bridge', RING_SECONDS: 1 });
  const { phone, call } = await connect();
  call.send('transfer', { extension: '2041' });
  const invite = await callee.nextRequest('INVITE');
  callee.respond(invite, 180);
  callee.respond(await callee.nextRequest('CANCEL'), 200);
  callee.respond(invite, 487);
  expect(await call.next('transferred')).toMatchObject({ result: 'no-answer', method: 'bridge' });
  expect(phone.received.filter(({ method }) => method === 'REFER' || method === 'BYE')).toEqual([]);
});

test("the caller's audio is not streamed while the far end rings, and is again if nobody answers", async () => {
  const { phone, call } = await (await startTestGateway()).connect();
  call.send('transfer', { extension: '2041' });
  phone.respond(await phone.nextRequest('REFER'), 202);
  // The REFER's trace comes after the last audio.
  await vi.waitUntil(() => call.received.some(({ sip }) => sip?.text.startsWith('REFER')));
  call.received.length = 0;
  await sleep(100);
  expect(call.received.filter(({ media }) => media)).toEqual([]);
  await phone.notify(480);
  await call.nextAudio(MULAW_SILENCE);
});

test('a bridged leg that comes back to the same line is refused as a loop', async () => {
  const { connect, sipPort } = await startTestGateway({ TRANSFER: 'bridge' });
  const { call } = await connect();
  call.send('transfer', { extension: `sip:100@${LOOPBACK}:${sipPort}` });
  expect(await call.next('transferred')).toEqual({ result: 'failed', method: 'bridge', sipStatus: 482 });
});

test('keys reach a bridged phone that takes no events as tones', async () => {
  const { connect, pbx: callee } = await startTestGateway({ TRANSFER: 'bridge' });
  const { phone, call } = await connect();
  call.send('transfer', { extension: '2041' });
  callee.respond(await callee.nextRequest('INVITE'), 200, callee.sdp({ formats: '0' }).replace(/a=rtpmap.*\r\n/, ''));
  await call.next('transferred');
  phone.sendRtp(101, [5, 0x8a, 3, 0]);
  const heard = () => new ToneReader().read(Buffer.concat(callee.rtpReceived.map(({ payload }) => payload)));
  await expect.poll(heard).toEqual(['5']);
});

/** A leg whose long timers are the test's to move. */
async function answeredLeg(headers) {
  const { signalling, rtpPorts, newPhone } = await listening();
  const [phone, leg] = [await newPhone(), new Leg(await rtpPorts.open())];
  await signalling.start({ onCall: (call) => leg.accept(call), onHealth() {} });
  vi.useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'],
    shouldAdvanceTime: true,
  });
  onTestFinished(() => (leg.hangUp(), vi.useRealTimers(), signalling.close()));
  await phone.invite({ headers });
  await phone.ask('OPTIONS');
  /** Time passes, with or without RTP. */
  const pass = async (seconds, hasMedia = true) => {
    for (let second = 0; second < seconds; second++) {
      if (hasMedia) leg.rtp.lastPacketMs = performance.now();
      await vi.advanceTimersByTimeAsync(1000);
    }
  };
  return { phone, leg, pass };
}

const bindAndClose = async (port) => {
  const socket = createSocket('udp4').bind(port, LOOPBACK);
  await once(socket, 'listening').finally(() => socket.close());
};

const TIMER = ['Supported: timer', 'Session-Expires: 90'];

test('a session that is refreshed goes on, and one that is not is ended and its port freed', async () => {
  const { phone, leg, pass } = await answeredLeg(TIMER);
  await pass(45);
  await phone.ask('UPDATE', { headers: TIMER });
  await pass(50);
  expect(leg.ended.aborted).toBe(false);
  await pass(11);
  await phone.nextRequest('BYE');
  await vi.waitFor(() => bindAndClose(leg.rtp.local.port));
});

test.each([
  ['UPDATE', ['Allow: INVITE, UPDATE']],
  ['INVITE', []],
])('for a peer that cannot refresh, we do with %s, and end the call if it has gone', async (method, allow) => {
  const { phone, leg, pass } = await answeredLeg(['Session-Expires: 90', ...allow]);
  await pass(45);
  const refresh = await phone.nextRequest(method);
  expect(refresh.header('Session-Expires')).toBe('90;refresher=uac');
  phone.respond(refresh, 200, method === 'INVITE' ? phone.sdp() : undefined);
  if (method === 'INVITE')
    expect((await phone.nextRequest('ACK')).header('CSeq')).toBe(refresh.header('CSeq').replace('INVITE', 'ACK'));
  await phone.ask('OPTIONS');
  await pass(44);
  expect(leg.ended.aborted).toBe(false);
  await pass(35);
  expect(leg.ended.aborted).toBe(true);
});

test('audio follows the answer to our own refresh', async () => {
  const { phone, pass } = await answeredLeg(['Session-Expires: 90']);
  await pass(45);
  phone.respond(await phone.nextRequest('INVITE'), 200, phone.sdp({ formats: '8' }));
  await expect.poll(() => phone.rtpReceived.at(-1).payloadType).toBe(8);
});

test('a far end that sends no RTP is asked, and the call ends only if it has gone', async () => {
  const { phone, leg, pass } = await answeredLeg([]);
  await pass(1);
  await pass(75, false);
  phone.respond(await phone.nextRequest('OPTIONS'), 200);
  await phone.ask('OPTIONS');
  await pass(75, false);
  expect(leg.ended.aborted).toBe(false);
  phone.respond(await phone.nextRequest('OPTIONS'), 481);
  await expect.poll(() => leg.ended.aborted).toBe(true);
});
