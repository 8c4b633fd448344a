import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:tls';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readDestination } from '../../server/directory/import/cells.js';
import { deriveKey, SrtpReceiver, SrtpSender } from '../../server/gateway/rtp/srtp.js';
import { CallTrace, withoutSecrets } from '../../server/gateway/sip-trace.js';
import { makeCertificate } from '../support/certificate.js';
import { DRACHTIO_KIND } from '../support/drachtio.js';
import { freePort, LOOPBACK } from '../support/environment.js';
import { startTestGateway } from '../support/gateway.js';
import { udpSocket } from '../support/phone.js';

const SUITE = 'AES_CM_128_HMAC_SHA1_80';
const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const frameOf = (byte) => Buffer.alloc(160, byte);
const press = (digit) => [digit, 0x8a, 3, 0];
const RFC_MASTER = hex('E1F97A0D3E018BE0D64FA32C06DE4139 0EC675AD498AFEEBB6960B3AABE6');
const MASTER = randomBytes(30);
const crypto = (suite = SUITE, tail = '') => `a=crypto:7 ${suite} inline:${MASTER.toString('base64')}${tail}`;
const secureSdp = (phone, suite) => phone.sdp({ protocol: 'RTP/SAVP', lines: [crypto(suite, '|2^31')] });
const secureInvite = (phone) => ({ body: secureSdp(phone) });
const masterIn = ({ body }) => Buffer.from(/inline:(\S+)/.exec(body)[1], 'base64');

/** The first byte of each packet that a phone has been sent and can decrypt. */
function decrypted(phone, message, suite = SUITE) {
  const receiver = new SrtpReceiver(masterIn(message));
  return phone.rtpReceived.map(({ bytes }) => receiver.unprotect(Buffer.from(bytes), suite)?.[12]);
}

describe('SRTP', () => {
  const packet = (sequence) =>
    hex(`800f ${sequence.toString(16).padStart(4, '0')} decafbad cafebabe ${'ab'.repeat(16)}`);

  test('keys are derived as in RFC 3711 appendix B.3', () => {
    expect([deriveKey(RFC_MASTER, 0, 16), deriveKey(RFC_MASTER, 2, 14), deriveKey(RFC_MASTER, 1, 20)]).toEqual([
      hex('C61E7A93744F39EE10734AFE3FF7A087'),
      hex('30CBBC08863D8C85D49DB34A9AE1'),
      hex('CEBE321F6FF7716B6FD4AB49AF256A156D38BAA4'),
    ]);
  });

  test("a packet is encrypted as in libsrtp's self-test", () => {
    expect(new SrtpSender(RFC_MASTER).protect(packet(0x1234), SUITE)).toEqual(
      hex('800f1234 decafbad cafebabe 4e55dc4ce79978d88ca4d215949d2402 b78d6acc99ea179b8dbb'),
    );
  });

  test('after a long stretch of plain packets, the index goes on upwards', () => {
    const sender = new SrtpSender(MASTER);
    sender.protect(packet(5), SUITE);
    expect(sender.protect(packet(40_000), SUITE)).toEqual(new SrtpSender(MASTER).protect(packet(40_000), SUITE));
  });

  test('across the wrap and out of order, each packet is taken once, and none from before the window', () => {
    const [sender, receiver] = [new SrtpSender(MASTER), new SrtpReceiver(MASTER)];
    const sent = Array.from({ length: 300 }, (_, n) => sender.protect(packet((65_533 + n) % 65_536), SUITE));
    const taken = [0, 4, 2, 3, 2, 0, 4, 299, 1, 200, 200].filter((n) =>
      receiver.unprotect(Buffer.from(sent[n]), SUITE),
    );
    expect(taken).toEqual([0, 4, 2, 3, 299, 200]);
  });
});

describe.each(['embedded', DRACHTIO_KIND])('on the %s back end', (backEnd) => {
  const start = (settings) => startTestGateway(settings, { backEnd });

  test.each([SUITE, 'AES_CM_128_HMAC_SHA1_32'])('%s carries audio, and no forged or replayed key', async (suite) => {
    const { phone, call, response } = await (
      await start()
    ).connect({ invite: (phone) => ({ body: secureSdp(phone, suite) }) });
    expect(response.body).toMatch(new RegExp(`RTP/SAVP [^]*a=crypto:7 ${suite} inline:`));
    call.play(0x22);
    await expect.poll(() => decrypted(phone, response, suite)).toContain(0x22);

    const sender = new SrtpSender(MASTER);
    const [one, two] = [1, 2].map((digit) => sender.protect(phone.rtpPacket(101, press(digit)), suite));
    const forged = new SrtpSender(randomBytes(30)).protect(phone.rtpPacket(101, press(9)), suite);
    // Far from the others, so that a replay would not be taken for a late packet.
    for (let n = 0; n < 110; n++) phone.rtpPacket(0, []);
    const [three, four] = [3, 4].map((digit) => sender.protect(phone.rtpPacket(101, press(digit)), suite));
    for (const bytes of [one, two, forged, phone.rtpPacket(101, press(8)), three, one, four])
      phone.rtp.send(bytes, phone.rtpTarget, LOOPBACK);
    await expect.poll(() => call.received.flatMap(({ dtmf }) => dtmf?.digit ?? []).join('')).toBe('1234');
    expect(JSON.stringify(call.received)).not.toContain(MASTER.toString('base64'));
    expect(JSON.stringify(call.received)).not.toContain(masterIn(response).toString('base64'));
  });

  test('an encrypted call stays so: no re-INVITE and no bridged phone can make it plain', async () => {
    const { connect, pbx } = await start({ TRANSFER: 'bridge' });
    const { phone, call } = await connect({ invite: secureInvite });
    expect((await phone.invite()).status).toBe(488);
    call.send('transfer', { extension: '2041' });
    const invite = await pbx.nextRequest('INVITE');
    expect(invite.body).toMatch(/RTP\/SAVP [^]*a=crypto:1 /);
    pbx.respond(invite, 200, pbx.sdp());
    await pbx.nextRequest('BYE');
    expect(await call.next('transferred')).toEqual({ result: 'failed', method: 'bridge', sipStatus: 488 });
    expect(pbx.rtpReceived).toEqual([]);
  });

  test("the trace runs from the caller's INVITE to the answer to our BYE, before the stream closes", async () => {
    const { phone, call } = await (await start()).connect();
    const closed = once(call.socket, 'close');
    call.send('transfer', { extension: '2041' });
    phone.respond(await phone.nextRequest('REFER'), 202);
    await phone.notify(200);
    phone.respond(await phone.nextRequest('BYE'), 200);
    await closed;
    const lines = call.received.flatMap(({ sip }) =>
      sip ? `${sip.direction} ${/^(?:SIP\S+ )?(\w+)/.exec(sip.text)[1]}` : [],
    );
    expect([lines[0], lines.at(-1)]).toEqual(['received INVITE', 'received 200']);
    expect(lines).toEqual(
      expect.arrayContaining(['sent 200', 'received ACK', 'sent REFER', 'received 202', 'received NOTIFY', 'sent BYE']),
    );
  });

  test('a test call is referred even where all others are bridged, so it rings nobody', async () => {
    const { connect, newPhone, pbx } = await start({ TRANSFER: 'bridge' });
    const phone = Object.assign(await newPhone(), { local: `<sip:test-call@${LOOPBACK}>;tag=1` });
    const { call } = await connect({ phone });
    call.send('transfer', { extension: '2041' });
    phone.respond(await phone.nextRequest('REFER'), 405);
    expect([(await call.next('transferred')).method, pbx.received]).toEqual(['refer', []]);
  });
});

test('an offer of SRTP that we cannot honour is refused, and one that only prefers it gets it', async () => {
  const { connect, newPhone } = await startTestGateway();
  for (const line of [crypto('F8_128_HMAC_SHA1_80'), crypto(SUITE, '|2^31|1:4'), crypto(SUITE, ' UNENCRYPTED_SRTP')]) {
    const phone = await newPhone();
    expect((await phone.invite({ body: phone.sdp({ protocol: 'RTP/SAVP', lines: [line] }) })).status).toBe(488);
  }
  const { response } = await connect({ invite: (phone) => ({ body: phone.sdp({ lines: [crypto()] }) }) });
  expect(response.body).toMatch(/RTP\/AVP [^]*a=crypto:7 /);
});

test('a caller who only prefers SRTP may drop it, and be bridged to a phone that has none', async () => {
  const { connect, pbx } = await startTestGateway({ TRANSFER: 'bridge' });
  const { phone, call } = await connect({ invite: (phone) => ({ body: phone.sdp({ lines: [crypto()] }) }) });
  call.send('transfer', { extension: '2041' });
  const invite = await pbx.nextRequest('INVITE');
  expect(invite.body).toContain('RTP/AVP');
  pbx.respond(invite, 200, pbx.sdp());
  expect((await call.next('transferred')).result).toBe('answered');
  phone.rtp.send(new SrtpSender(MASTER).protect(phone.rtpPacket(0, frameOf(0x21)), SUITE), phone.rtpTarget, LOOPBACK);
  await pbx.nextRtp(0, 0x21);

  expect((await phone.invite()).status).toBe(200);
  pbx.sendRtp(0, frameOf(0x22));
  await phone.nextRtp(0, 0x22);
});

describe('TLS', () => {
  const own = makeCertificate(`IP:${LOOPBACK}`);
  async function tlsListener({ cert, key }) {
    const listener = { heard: '' };
    const server = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, (socket) => {
      socket.on('data', (text) => (listener.heard += text)).on('error', () => undefined);
    });
    await once(server.listen(0, LOOPBACK), 'listening');
    onTestFinished(() => void server.close());
    return Object.assign(listener, { hostPart: `${LOOPBACK}:${server.address().port};transport=tls` });
  }

  async function listening(settings) {
    const port = await freePort();
    const gateway = await startTestGateway({
      SIP_TLS_PORT: port,
      SIP_TLS_CERT: own.cert,
      SIP_TLS_KEY: own.key,
      ...settings,
    });
    const tlsPhone = () =>
      gateway.newPhone({ transport: 'tls', port, ca: readFileSync(own.cert), address: '127.0.0.2' });
    return { ...gateway, tlsPhone };
  }

  test('where encryption is required, a call needs both TLS and SRTP', async () => {
    const { connect, newPhone, tlsPhone } = await listening({ SRTP: 'required', PBX: '' });
    const byUdp = await newPhone({ address: '127.0.0.2' });
    expect([(await byUdp.invite(secureInvite(byUdp))).status, (await (await tlsPhone()).invite()).status]).toEqual([
      403, 488,
    ]);
    const { response } = await connect({
      phone: await tlsPhone(),
      invite: (phone) => ({ body: '', ackBody: secureSdp(phone) }),
    });
    expect([response.header('Contact'), response.body]).toEqual([
      expect.stringContaining(';transport=tls'),
      expect.stringContaining('RTP/SAVP'),
    ]);
  });

  test('a call that came with TLS and SRTP is not bridged without TLS', async () => {
    const { connect, tlsPhone, pbx } = await listening({ TRANSFER: 'bridge' });
    const { call } = await connect({ phone: await tlsPhone(), invite: secureInvite });
    call.send('transfer', { extension: '2041' });
    expect([(await call.next('transferred')).result, pbx.received]).toEqual(['failed', []]);
  });

  test("it is bridged to an entry's own address that asks for TLS", async () => {
    const callee = await tlsListener(own);
    const { connect, tlsPhone } = await listening({ TRANSFER: 'bridge', SIP_TLS_CA: own.cert });
    const { call } = await connect({ phone: await tlsPhone(), invite: secureInvite });
    const extension = `sip:ann@${callee.hostPart}`;
    expect(readDestination(extension, 'extension')).toBe(extension);
    call.send('transfer', { extension });
    await expect.poll(() => callee.heard).toMatch(new RegExp(`^INVITE ${extension} [^]*RTP/SAVP`));
  });

  const named = makeCertificate('DNS:pbx.test');
  test.each([
    ['an unknown authority', { SIP_TLS_NAME: 'pbx.test' }, false],
    ['another name', { SIP_TLS_CA: named.cert }, false],
    ['the authority and name that are set', { SIP_TLS_CA: named.cert, SIP_TLS_NAME: 'pbx.test' }, true],
  ])('a registrar whose certificate has %s', async (_name, trust, isTrusted) => {
    const registrar = await tlsListener(named);
    const { attendant } = await startTestGateway(
      { PBX: registrar.hostPart, SIP_USER: '700', SIP_PASSWORD: 'p', ...trust },
      { waitsForHealth: false },
    );
    if (isTrusted) return expect.poll(() => registrar.heard).toMatch(/^REGISTER /);
    await expect.poll(() => attendant.problems.at(-1)).toContain('its certificate was not accepted');
    expect(registrar.heard).toBe('');
  });
});

describe('NAT', () => {
  async function listener(address) {
    const socket = Object.assign(await udpSocket(address), { packetCount: 0 });
    onTestFinished(() => void socket.close());
    return socket.on('message', () => socket.packetCount++);
  }

  test('the public address is the one in Contact and in the SDP', async () => {
    const { response } = await (
      await startTestGateway({ PUBLIC_ADDRESS: '127.0.0.7', KEEPALIVE_SECONDS: 0 })
    ).connect();
    expect([response.header('Contact'), response.body]).toEqual([
      expect.stringContaining('@127.0.0.7:'),
      expect.stringContaining('c=IN IP4 127.0.0.7'),
    ]);
  });

  test("audio goes to where the caller's comes from, and neither a stranger nor a latecomer gets it", async () => {
    const [inside, stranger, latecomer] = [
      await listener('127.0.0.8'),
      await listener('127.0.0.2'),
      await listener(LOOPBACK),
    ];
    const invite = (phone) => ({
      body: phone.sdp({ address: '127.0.0.8' }).replace(/audio \d+/, `audio ${inside.address().port}`),
    });
    const { phone, call } = await (await startTestGateway()).connect({ invite });
    await phone.ask('OPTIONS');
    for (const [digit, from] of [
      [9, stranger],
      [1, phone.rtp],
      [8, latecomer],
      [2, phone.rtp],
    ])
      phone.sendRtp(101, press(digit), from);
    await expect.poll(() => call.received.flatMap(({ dtmf }) => dtmf?.digit ?? []).join('')).toBe('12');
    call.play(0x22);
    await phone.nextRtp(0, 0x22);
    expect([stranger.packetCount, latecomer.packetCount]).toEqual([0, 0]);
  });

  test('when the audio moves, a late packet from where it was does not keep it there', async () => {
    const [inside, moved] = [await listener('127.0.0.8'), await listener(LOOPBACK)];
    const { phone, call } = await (await startTestGateway()).connect();
    const keys = () => call.received.flatMap(({ dtmf }) => dtmf?.digit ?? []).join('');
    await phone.ask('OPTIONS');
    phone.sendRtp(101, press(1));
    await expect.poll(keys).toBe('1');
    const body = phone.sdp({ address: '127.0.0.8' }).replace(/audio \d+/, `audio ${inside.address().port}`);
    await phone.invite({ body });
    phone.sendRtp(101, press(2));
    phone.sendRtp(101, press(3), moved);
    await expect.poll(keys).toBe('123');
    await expect.poll(() => moved.packetCount).toBeGreaterThan(2);
  });

  test('with SRTP, audio follows whoever has the key', async () => {
    const [mapped, stranger] = [await listener('127.0.0.3'), await listener(LOOPBACK)];
    const { phone } = await (await startTestGateway()).connect({ invite: secureInvite });
    phone.sendRtp(0, frameOf(1), stranger);
    mapped.send(new SrtpSender(MASTER).protect(phone.rtpPacket(0, frameOf(1)), SUITE), phone.rtpTarget, LOOPBACK);
    await expect.poll(() => mapped.packetCount).toBeGreaterThan(2);
    expect(stranger.packetCount).toBe(0);
  });
});

describe('traces', () => {
  test('folded credentials, passwords in URIs and every kind of key are taken out', () => {
    const lines = [
      ...['INVITE sip:ann:SECRET@host:5060 SIP/2.0', 'authorization : Digest a=1,', '\tresponse="SECRET"'],
      ...['Authentication-Info: rspauth="SECRET"', 'To: <sip:host:5060>, <sip:b@host>', ''],
      ...[
        'k=clear:SECRET',
        'a=crypto:1 X inline:SECRET;inline:SECRET',
        'a=key-mgmt:mikey SECRET',
        'a=ice-pwd:SECRET',
        '',
      ],
    ];
    const text = withoutSecrets(lines.join('\r\n'));
    expect([text.includes('SECRET'), text.split('\r\n').length]).toEqual([false, lines.length - 1]);
    expect(text).toContain('To: <sip:host:5060>, <sip:b@host>');
  });

  test('a number that the caller withheld is taken out', () => {
    const lines = [
      ...['INVITE sip:100@host SIP/2.0', 'From: <sip:anonymous@anonymous.invalid>', 'Privacy: id'],
      ...['P-Asserted-Identity: <sip:+15555550100@host>,', ' <tel:+15555550100>'],
      ...['P-Preferred-Identity: <tel:+15555550100>', 'Remote-Party-ID: <sip:5555550100@host>;privacy=full', ''],
    ];
    expect(withoutSecrets(lines.join('\r\n'))).not.toContain('5550100');
  });

  test('a chatty call is cut short, and still has its end', () => {
    const [trace, kept] = [new CallTrace('x'.repeat(30_000)), []];
    for (let count = 0; count < 500; count++) trace.add('received', 'INFO\r\nCSeq: 2 INFO');
    trace.deliverTo(({ text }) => kept.push(text));
    trace.add('sent', 'BYE\r\nCSeq: 3 BYE');
    expect([kept.length, kept[0].length, kept.at(-1)]).toEqual([55, 8192, 'BYE\r\nCSeq: 3 BYE']);
  });
});
