import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { Gateway } from '../../server/gateway/gateway.js';
import { RtpPorts } from '../../server/gateway/rtp/rtp-ports.js';
import { DrachtioSignalling } from '../../server/gateway/sip/drachtio/drachtio-signalling.js';
import { EmbeddedSignalling } from '../../server/gateway/sip/embedded/embedded-signalling.js';
import { PhoneSystem } from '../../server/gateway/sip/phone-system.js';
import { keyTones } from '../../server/gateway/rtp/tones.js';
import { DRACHTIO_KIND, drachtioOptions, startDrachtio } from '../support/drachtio.js';
import { freePort, LOOPBACK, silentLog } from '../support/environment.js';
import { Phone } from '../support/phone.js';
import { startScriptedAttendant } from '../support/scripted-attendant.js';

/** One sample value in both codecs. */
const MULAW = 0x90;
const ALAW = 0xba;
const frameOf = (byte) => Buffer.alloc(160, byte);

const BACK_ENDS = {
  async embedded() {
    const sipPort = await freePort();
    return { sipPort, signalling: new EmbeddedSignalling({ address: LOOPBACK, port: sipPort }, silentLog) };
  },
  async [`drachtio-srf with the ${DRACHTIO_KIND}`]() {
    const options = await drachtioOptions();
    const signalling = new DrachtioSignalling({ host: LOOPBACK, port: options.adminPort, secret: options.secret });
    return { ...options, signalling, server: await startDrachtio(options) };
  },
};

describe.each(Object.keys(BACK_ENDS))('the gateway on %s', (name) => {
  let backEnd, attendant, gateway, callee, phone, rtpPorts;

  beforeAll(async () => {
    backEnd = await BACK_ENDS[name]();
    attendant = await startScriptedAttendant();
    callee = await Phone.create(backEnd.sipPort);
    // Two ports: one for each leg of a bridge, so that any leak fails the check after each test.
    const first = 2 * Math.ceil((await freePort()) / 2);
    rtpPorts = new RtpPorts(LOOPBACK, { first, last: first + 2 });
    const context = {
      signalling: backEnd.signalling,
      rtpPorts,
      attendant: { url: attendant.url, token: 't' },
      phoneSystem: new PhoneSystem({ pbx: callee.hostPort }),
      transferMethod: 'auto',
      ringMs: 45_000,
      maxCalls: 2,
    };
    gateway = new Gateway({ ...context, log: silentLog }, [LOOPBACK]);
    await gateway.start();
    await vi.waitUntil(() => attendant.problems.at(-1) === null, 10_000);
  });

  beforeEach(async () => {
    phone = await Phone.create(backEnd.sipPort);
    callee.received.length = 0;
  });

  afterEach(async () => {
    if (phone.remote.includes('tag=')) await phone.ask('BYE');
    const countFreePorts = async () => {
      const sessions = [await rtpPorts.open(), await rtpPorts.open()].filter(Boolean);
      for (const session of sessions) session.close();
      return sessions.length;
    };
    await vi.waitFor(async () => expect(await countFreePorts()).toBe(2), 5000);
    phone.close();
  });

  afterAll(async () => {
    await gateway.close();
    await backEnd.server?.stop();
    attendant.close();
    callee.close();
  });

  async function usePhone(options) {
    phone.close();
    phone = await Phone.create(backEnd.sipPort, options);
  }

  async function connect(invite) {
    const answered = phone.invite(invite);
    const call = await attendant.nextCall();
    call.send('admit', { fallbackExtension: '0' });
    return { call, response: await answered };
  }

  async function transfer(referStatus, invite) {
    const { call } = await connect(invite);
    call.send('transfer', { extension: '2041' });
    const refer = await phone.nextRequest('REFER');
    phone.respond(refer, referStatus);
    return { call, refer };
  }

  test.each(['udp', 'tcp'])(
    'answers over %s, and streams μ-law both ways until the caller hangs up',
    async (transport) => {
      await usePhone({ transport });
      const { call, response } = await connect();
      expect(response.body).toMatch(/m=audio \d+ RTP\/AVP 0 101\r\n/);
      expect(call.received[0]).toEqual({ event: 'connected', protocol: 'Call', version: '1.0.0' });
      expect(await call.next('start')).toMatchObject({
        mediaFormat: { encoding: 'audio/x-mulaw', sampleRate: 8000, channels: 1 },
        customParameters: { from: '+15555550100', to: '100', sourceAddress: LOOPBACK },
      });
      phone.sendRtp(0, frameOf(MULAW));
      await call.nextAudio(MULAW);
      call.play(0x22);
      call.send('mark', { name: 'done' });
      await phone.nextRtp(0, 0x22);
      expect(await call.next('mark')).toEqual({ name: 'done' });
      expect((await phone.ask('BYE')).status).toBe(200);
      await call.next('stop');
    },
  );

  test('sends and takes audio as binary frames once the attendant agrees to them', async () => {
    const answered = phone.invite();
    const call = await attendant.nextCall();
    expect((await call.next('start')).binaryMedia).toBe(true);
    call.send('admit', { fallbackExtension: '0', binaryMedia: true });
    await answered;
    phone.sendRtp(0, frameOf(MULAW));
    await expect.poll(() => call.frames).toContainEqual(frameOf(MULAW));
    call.socket.send(frameOf(0x22));
    await phone.nextRtp(0, 0x22);
    expect(call.received.filter(({ media }) => media)).toEqual([]);
  });

  test('makes the offer when the INVITE has none, and speaks A-law after the ACK', async () => {
    const { call, response } = await connect({ body: '', ackBody: phone.sdp({ formats: '8 101' }) });
    expect(response.body).toMatch(/RTP\/AVP 0 8 101\r\n/);
    call.play(MULAW);
    await phone.nextRtp(8, ALAW);
    phone.sendRtp(8, frameOf(ALAW));
    await call.nextAudio(MULAW);
  });

  test('clear stops a prompt and returns its mark', async () => {
    const { call } = await connect();
    call.play(0x22, 160_000);
    call.send('mark', { name: 'long' });
    await phone.nextRtp(0, 0x22);
    call.send('clear');
    expect(await call.next('mark')).toEqual({ name: 'long' });
  });

  test('reads keys from RFC 4733 events on the offered payload type, and from INFO', async () => {
    const { call } = await connect({ body: phone.sdp({ formats: '0 96', keys: 96 }) });
    phone.sendRtp(96, [7, 0x8a, 3, 0]);
    expect(await call.next('dtmf')).toMatchObject({ digit: '7' });
    const info = await phone.ask('INFO', {
      headers: ['Content-Type: application/dtmf-relay'],
      body: 'Signal=11\r\nDuration=160\r\n',
    });
    expect(info.status).toBe(200);
    expect(await call.next('dtmf')).toMatchObject({ digit: '#' });
  });

  test('reads keys that come as tones', async () => {
    const { call } = await connect({ body: phone.sdp({ formats: '0' }) });
    const sound = keyTones('8');
    for (let start = 0; start < sound.length; start += 160) phone.sendRtp(0, sound.subarray(start, start + 160));
    expect(await call.next('dtmf')).toMatchObject({ digit: '8' });
  });

  test('agrees to a session timer, at the start and in an UPDATE, unless it is too short', async () => {
    const asking = (seconds) => ({ headers: ['Supported: timer', `Session-Expires: ${seconds}`] });
    const refusal = await phone.invite(asking(30));
    expect([refusal.status, refusal.header('Min-SE')]).toEqual([422, '90']);
    const { response } = await connect(asking(90));
    expect([response.header('Session-Expires'), response.header('Require')]).toEqual(['90;refresher=uac', 'timer']);
    expect((await phone.ask('UPDATE', asking(120))).header('Session-Expires')).toBe('120;refresher=uac');
  });

  test('tells the attendant who forwarded the call', async () => {
    const { call } = await connect({ headers: ['Diversion: "Desk, front" <sip:110@pbx>;reason=no-answer'] });
    expect((await call.next('start')).customParameters.forwardedBy).toBe('110');
  });

  test('refuses its own transfer when that is forwarded back', async () => {
    const { refer } = await transfer(202);
    const returning = await Phone.create(backEnd.sipPort);
    const response = await returning.invite({ headers: [`Referred-By: ${refer.header('Referred-By')}`] });
    returning.close();
    expect(response.status).toBe(482);
  });

  test('on hold it answers recvonly and keeps its prompt for later', async () => {
    const { call } = await connect();
    expect((await phone.invite({ body: phone.sdp({ direction: 'sendonly' }) })).body).toContain('a=recvonly');
    call.play(0x22);
    await sleep(200);
    expect(phone.rtpReceived.filter(({ payload }) => payload[0] === 0x22)).toEqual([]);
    expect((await phone.invite({ body: '', ackBody: phone.sdp() })).body).toContain('a=sendrecv');
    await phone.nextRtp(0, 0x22);
  });

  test('a re-INVITE with no common codec is refused and the call goes on', async () => {
    const { call } = await connect();
    expect((await phone.invite({ body: phone.sdp({ formats: '18' }) })).status).toBe(488);
    call.play(0x22);
    await phone.nextRtp(0, 0x22);
  });

  test('CANCEL before the answer gets 487 and ends the stream', async () => {
    phone.request('INVITE', { body: phone.sdp() });
    const call = await attendant.nextCall();
    expect((await phone.ask('CANCEL')).status).toBe(200);
    expect((await phone.finalResponse('INVITE')).status).toBe(487);
    await call.next('stop');
  });

  test('answers OPTIONS', async () => {
    expect((await phone.ask('OPTIONS')).status).toBe(200);
  });

  test('refuses an offer without G.711', async () => {
    expect((await phone.invite({ body: phone.sdp({ formats: '18' }) })).status).toBe(488);
  });

  test('refuses a caller that is not a listed peer', async () => {
    await usePhone({ address: '127.0.0.2' });
    expect((await phone.invite()).status).toBe(403);
    // The double answers OPTIONS by itself.
    if (!name.includes('double')) expect((await phone.ask('OPTIONS')).status).toBe(403);
  });

  test("relays nothing: neither a call for another host nor a caller's REFER dials anyone", async () => {
    phone.target = `sip:+19005550100@${callee.hostPort}`;
    await connect({ headers: [`Route: <sip:${LOOPBACK}:${backEnd.sipPort};lr>, <sip:${callee.hostPort};lr>`] });
    expect((await phone.ask('REFER', { headers: [`Refer-To: <sip:1@${callee.hostPort}>`] })).status).toBe(405);
    expect(callee.received).toEqual([]);
  });

  test('answers 503 when the attendant turns the call away, as it does when overloaded', async () => {
    const answered = phone.invite();
    (await attendant.nextCall()).socket.close(1013, 'Overloaded');
    expect((await answered).status).toBe(503);
  });

  test('follows a REFER to its final NOTIFY, and only then hangs up', async () => {
    const { call, refer } = await transfer(202);
    expect(refer.header('Refer-To')).toBe(`<sip:2041@${callee.hostPort}>`);
    expect((await phone.notify(100)).status).toBe(200);
    expect(phone.received.filter(({ method }) => method === 'BYE')).toEqual([]);
    await phone.notify(200);
    phone.respond(await phone.nextRequest('BYE'), 200);
    expect(await call.next('transferred')).toEqual({ result: 'answered', method: 'refer', sipStatus: 200 });
  });

  test('keeps the caller when the extension is busy', async () => {
    const { call } = await transfer(202);
    await phone.notify(100);
    await phone.notify(486);
    expect(await call.next('transferred')).toEqual({ result: 'busy', method: 'refer', sipStatus: 486 });
    call.play(0x22);
    await phone.nextRtp(0, 0x22);
    expect(phone.received.filter(({ method }) => method === 'BYE')).toEqual([]);
  });

  test('takes a BYE after the 202 as a hand-off', async () => {
    const { call } = await transfer(202);
    expect((await phone.ask('BYE')).status).toBe(200);
    expect(await call.next('transferred')).toMatchObject({ result: 'handed-off' });
  });

  test('sends the REFER along the recorded route, in order', async () => {
    const routes = [`<sip:${phone.hostPort};lr>`, '<sip:127.0.0.3;lr>'];
    const { refer } = await transfer(202, { headers: routes.map((route) => `Record-Route: ${route}`) });
    expect(refer.all('Route').join(',').split(/, */)).toEqual(routes);
  });

  test.each([405, 603])('bridges when REFER gets %i, with ringback, audio, keys and the caller id', async (status) => {
    const { call } = await transfer(status);
    const invite = await callee.nextRequest('INVITE');
    expect(invite.uri).toBe(`sip:2041@${callee.hostPort}`);
    expect(invite.header('From')).toContain('sip:+15555550100@');
    await expect.poll(() => phone.rtpReceived.some(({ payload }) => payload[1] !== 0xff)).toBe(true);
    callee.respond(invite, 200, callee.sdp({ formats: '8 101' }));
    await callee.nextRequest('ACK');
    expect(await call.next('transferred')).toEqual({ result: 'answered', method: 'bridge', sipStatus: 200 });

    phone.sendRtp(0, frameOf(MULAW));
    await callee.nextRtp(8, ALAW);
    callee.sendRtp(8, frameOf(ALAW));
    await phone.nextRtp(0, MULAW);
    phone.sendRtp(101, [5, 0x8a, 3, 0]);
    await callee.nextRtp(101, 5);
    const [leaver, other] = status === 405 ? [phone, callee] : [callee, phone];
    await leaver.ask('BYE');
    other.respond(await other.nextRequest('BYE'), 200);
  });

  test('refers to a SIP address as it stands, and bridges to its own host', async () => {
    const { call } = await connect();
    const address = `sip:ann.lee@${phone.hostPort}`;
    call.send('transfer', { extension: address });
    const refer = await phone.nextRequest('REFER');
    phone.respond(refer, 405);
    const invite = await phone.nextRequest('INVITE');
    phone.respond(invite, 486);
    expect([refer.header('Refer-To'), invite.uri]).toEqual([`<${address}>`, address]);
    expect(await call.next('transferred')).toMatchObject({ result: 'busy', method: 'bridge' });
  });

  test('reports a bridged extension as busy', async () => {
    const { call } = await transfer(405);
    callee.respond(await callee.nextRequest('INVITE'), 486);
    await callee.nextRequest('ACK');
    expect(await call.next('transferred')).toEqual({ result: 'busy', method: 'bridge', sipStatus: 486 });
  });

  test('cancels the ringing leg when the caller hangs up', async () => {
    const { call } = await transfer(405);
    const invite = await callee.nextRequest('INVITE');
    callee.respond(invite, 180);
    await phone.ask('BYE');
    callee.respond(await callee.nextRequest('CANCEL'), 200);
    callee.respond(invite, 487);
    expect((await callee.nextRequest('ACK')).header('Call-ID')).toBe(invite.header('Call-ID'));
    await call.next('stop');
  });

  test('sends the caller to the operator when the attendant dies', async () => {
    const { call } = await connect();
    call.socket.terminate();
    const refer = await phone.nextRequest('REFER');
    phone.respond(refer, 202);
    expect(refer.header('Refer-To')).toBe(`<sip:0@${callee.hostPort}>`);
  });

  test('drops broken SIP, RTP and stream messages, and the call goes on', async () => {
    const { call } = await connect();
    for (const junk of ['', '\r\n\r\n', 'INVITE', ' '.repeat(60_000), 'INVITE sip:a SIP/2.0\r\nVia: x\r\n\r\n'])
      phone.sendRaw(junk);
    for (const junk of [[], [0x80], [0x9f, ...Buffer.alloc(14)], Buffer.alloc(9000, 0x80)]) {
      phone.rtp.send(Buffer.from(junk), phone.rtpTarget, LOOPBACK);
    }
    for (const junk of ['{', 'null', '{"event":"media"}']) call.socket.send(junk);
    call.send('transfer', { extension: '1@elsewhere>\r\nX: y' });
    call.play(0x22);
    await phone.nextRtp(0, 0x22);
    phone.sendRtp(0, frameOf(MULAW));
    await call.nextAudio(MULAW);
    expect(phone.received.filter(({ method }) => method === 'REFER')).toEqual([]);
  });

  test("ignores RTP from another socket once the caller's own is heard", async () => {
    const { call } = await connect();
    phone.sendRtp(0, frameOf(MULAW));
    await call.nextAudio(MULAW);
    phone.sendRtp(101, [9, 0x8a, 3, 0], callee.rtp);
    phone.sendRtp(101, [1, 0x8a, 3, 0]);
    expect(await call.next('dtmf')).toMatchObject({ digit: '1' });
  });
});
