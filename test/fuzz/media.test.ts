import { EventEmitter } from 'node:events';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Leg } from '../../server/gateway/leg.js';
import { formatRtp, parseRtp } from '../../server/gateway/rtp/packet.js';
import { Receiver } from '../../server/gateway/rtp/receiver.js';
import { RtpSession } from '../../server/gateway/rtp/rtp-session.js';
import { readRemoteMedia } from '../../server/gateway/rtp/sdp.js';
import { SrtpReceiver, SrtpSender } from '../../server/gateway/rtp/srtp.js';
import { awkwardInteger, damaged, runs } from '../support/fuzz.js';

const SUITE = 'AES_CM_128_HMAC_SHA1_80';
const MASTER = Buffer.alloc(30, 7);
const OFFER = [
  ...['v=0', 'o=- 1 1 IN IP4 192.0.2.1', 's=-', 'c=IN IP4 192.0.2.1', 't=0 0', 'm=video 5002 RTP/AVP 96'],
  ...['m=audio 5000 RTP/SAVP 18 8 0 96', 'a=rtpmap:96 telephone-event/8000', 'a=sendrecv'],
  ...[`a=crypto:1 ${SUITE} inline:${MASTER.toString('base64')}|2^31 WSH=64`, ''],
].join('\r\n');

test('a damaged offer is refused, or gets a sound answer and audio that can be sent', async () => {
  const check = async (bytes) => {
    // No real socket, since the offer may name any address.
    const sent = [];
    const socket = Object.assign(new EventEmitter(), {
      address: () => ({ port: 2 }),
      send: (...datagram) => sent.push(datagram),
      close() {},
    });
    let tick, answer;
    const leg = new Leg(
      new RtpSession(socket, { subscribe: (listener) => ((tick = listener), () => {}) }, '192.0.2.2'),
    );
    const call = { offer: bytes.toString(), source: {}, header() {}, reject() {} };
    await leg.accept({ ...call, answer: ({ body }) => ((answer = body), { hangUp() {} }) });
    leg.rtp.sendKey('1');
    if (answer) tick(0);
    leg.hangUp();
    if (!answer) return;
    expect(answer).toMatch(/^([vosctma]=[^\r\n]+\r\n)+$/);
    expect(readRemoteMedia(answer).port).toBe(2);
    if (readRemoteMedia(call.offer)?.protocol === 'RTP/SAVP') expect(answer).toContain('a=crypto:');
    for (const [packet, port] of sent) expect([packet[0], port >= 1 && port <= 65535]).toEqual([0x80, true]);
  };
  await fc.assert(fc.asyncProperty(damaged(Buffer.from(OFFER), 400), check), runs(2000));
});

test('whatever the numbers in its packets, a stream gives no more audio than was sent or could be lost', () => {
  const number = fc.oneof(fc.nat(300), awkwardInteger);
  const packet = fc.record({
    payloadType: fc.constantFrom(0, 8, 13, 96),
    sequence: number,
    timestamp: number,
    ssrc: fc.nat(1),
    payload: fc.constantFrom(0, 1, 4, 160, 1600, 1601).map((length) => Buffer.alloc(length, 3)),
  });
  const check = (packets) => {
    let sampleCount = 0;
    const receiver = new Receiver({ onAudio: ({ length }) => (sampleCount += length), onKey() {} });
    receiver.keyPayloadTypes = [96];
    packets.forEach((fields, index) => {
      receiver.push(parseRtp(formatRtp(fields)), 20 * index);
      receiver.tick(20 * index);
    });
    expect(sampleCount).toBeLessThanOrEqual(packets.reduce((sum, { payload }) => sum + payload.length + 1600 + 160, 0));
  };
  fc.assert(fc.property(fc.array(packet, { maxLength: 60, size: 'max' }), check), runs(300));
});

const plain = (ssrc = 1) =>
  formatRtp({ payloadType: 0, sequence: 9, timestamp: 1, ssrc, payload: Buffer.alloc(20, 5) });

test('no damaged SRTP packet is taken, and none keeps out the true one', () => {
  const genuine = new SrtpSender(MASTER).protect(plain(), SUITE);
  const check = (bytes) => {
    fc.pre(!bytes.equals(genuine));
    const receiver = new SrtpReceiver(MASTER);
    const results = [bytes, genuine].map((one) => receiver.unprotect(Buffer.from(one), SUITE));
    expect(results).toEqual([undefined, plain()]);
  };
  fc.assert(fc.property(damaged(genuine, 16), check), runs(1500));
});

test('a far end that has the key cannot make us remember sources without end', () => {
  const [sender, receiver] = [new SrtpSender(MASTER), new SrtpReceiver(MASTER)];
  const ssrcs = Array.from({ length: 200 }, (_, ssrc) => ssrc);
  expect(ssrcs.filter((ssrc) => receiver.unprotect(sender.protect(plain(ssrc), SUITE), SUITE))).toHaveLength(64);
});
