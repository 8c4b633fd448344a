import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mulaw } from '../../server/audio/g711.js';
import { MediaClock } from '../../server/gateway/rtp/media-clock.js';
import { formatRtp, parseRtp } from '../../server/gateway/rtp/packet.js';
import { Receiver } from '../../server/gateway/rtp/receiver.js';
import { LocalDescription, readRemoteMedia } from '../../server/gateway/rtp/sdp.js';
import { amplitudeAt, tone } from '../support/audio.js';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const audio = (sequence, byte, more) => ({
  ssrc: 1,
  payloadType: 0,
  sequence,
  timestamp: 160 * sequence,
  payload: Buffer.alloc(160, byte),
  ...more,
});
const event = (sequence, timestamp, key, isEnd) => ({
  ssrc: 1,
  payloadType: 96,
  sequence,
  timestamp,
  payload: [key, isEnd ? 0x8a : 0x0a, 1, 0],
});

/** One packet, or none, every 20 ms. */
function receive(packets) {
  const heard = { frames: [], keys: '' };
  const receiver = new Receiver({ onAudio: (frame) => heard.frames.push(frame), onKey: (key) => (heard.keys += key) });
  receiver.keyPayloadTypes = [96];
  packets.forEach((packet, index) => {
    if (packet) receiver.push(packet, 20 * index);
    receiver.tick(20 * index);
  });
  return { ...heard, bytes: heard.frames.map((frame) => frame[0]) };
}

test('a packet is read past its CSRC, extension and padding', () => {
  expect(parseRtp(hex('b1 88 0102 00000003 00000004 aaaaaaaa bede0001 cccccccc 1122 0002'))).toEqual({
    marker: true,
    payloadType: 8,
    sequence: 258,
    timestamp: 3,
    ssrc: 4,
    payload: hex('1122'),
  });
});

test('a packet is written with its counters wrapped', () => {
  const packet = { marker: false, payloadType: 0, sequence: 65537, timestamp: 2 ** 32 + 2, ssrc: 3, payload: [9] };
  expect(formatRtp(packet)).toEqual(hex('80 00 0001 00000002 00000003 09'));
});

test('any bytes are parsed and received, or dropped', () => {
  const bytes = fc
    .uint8Array({ maxLength: 40, size: 'max' })
    .map((array) => Buffer.from(array.map((byte, n) => (n ? byte : 0x80 | (byte & 0x31)))));
  fc.assert(
    fc.property(fc.array(bytes), (packets) => void expect(() => receive(packets.map(parseRtp))).not.toThrow()),
    { numRuns: 1000 },
  );
});

test('swapped and repeated packets come out in order, across the wrap', () => {
  const packets = [65534, 0, 65535, 0, 2, 1, 65535].map((sequence) => audio(sequence, (sequence + 3) & 0xff));
  expect(receive(packets).bytes).toEqual([1, 2, 3, 4, 5]);
});

test('a new SSRC or a jump in sequence loses and adds nothing', () => {
  expect(receive([audio(40000, 1), audio(7, 2), audio(8, 3), audio(5, 4, { ssrc: 2 })]).bytes).toEqual([1, 2, 3, 4]);
});

test('a lost packet is filled with the sound before it', () => {
  const packets = [0, 1, 2, 3, 4, 5, 6, 7].map((n) => n !== 3 && audio(n, 0, { payload: mulaw.encode(tone(200, 20)) }));
  const { frames } = receive(packets);
  expect(frames).toHaveLength(8);
  expect(amplitudeAt(200, mulaw.decode(frames[3]))).toBeGreaterThan(7000);
});

test('time goes on as silence when the far end sends nothing', () => {
  expect(receive([audio(1, 1), ...Array(50)]).bytes).toEqual([1, ...Array(50).fill(0xff)]);
});

test('end packets with different timestamps are one press, and real presses are two', () => {
  const press = (sequence, timestamp) =>
    [false, false, true, true, true].map((isEnd, n) => event(sequence + n, timestamp, 4, isEnd));
  const sloppy = [event(1, 0, 4, false), event(2, 160, 4, true), event(3, 320, 4, true), event(4, 480, 4, true)];
  expect(receive(sloppy).keys).toBe('4');
  expect(receive([...sloppy, ...press(5, 2000), ...press(10, 4000)]).keys).toBe('444');
});

test('a press whose first packet is lost is one key', () => {
  expect(
    receive([audio(1, 1), false, event(3, 320, 11, false), ...[4, 5, 6].map((n) => event(n, 320, 11, true))]).keys,
  ).toBe('#');
});

test('the clock is late after a second of stalls, but not after one, nor a second after the last', () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  let nowMs = 1000;
  vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  onTestFinished(() => (vi.useRealTimers(), vi.restoreAllMocks()));
  const clock = new MediaClock();
  clock.subscribe(() => undefined);
  const isLateAfter = (tickCount, gapMs) => {
    for (let tick = 0; tick < tickCount; tick++) {
      nowMs += gapMs;
      vi.advanceTimersToNextTimer();
    }
    return clock.isLate;
  };
  const steps = [
    [50, 20],
    [1, 250],
    [50, 20],
    [4, 250],
    [50, 20],
  ];
  expect(steps.map((step) => isLateAfter(...step))).toEqual([false, false, false, true, false]);
});

test('calls take turns within a frame, and each keeps its pace as others come and go', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const clock = new MediaClock();
  const ticksMs = Array.from({ length: 8 }, () => []);
  const stops = ticksMs.map((own) => {
    vi.advanceTimersByTime(7);
    return clock.subscribe((nowMs) => own.push(nowMs));
  });
  for (const stop of stops) {
    vi.advanceTimersByTime(103);
    stop();
  }
  vi.advanceTimersByTime(20);

  const gapsMs = ticksMs.flatMap((own) => own.slice(1).map((atMs, index) => atMs - own[index]));
  expect(new Set(gapsMs)).toEqual(new Set([20]));
  expect([new Set(ticksMs.map(([firstMs]) => firstMs % 20)).size, vi.getTimerCount()]).toEqual([4, 0]);
});

test("an answer takes the caller's first codec and declines its other streams in place", () => {
  const offer = 'v=0\nc=IN IP4 127.0.0.1\nm=video 5002 RTP/AVP 96\nm=audio 5000 RTP/AVP 18 8 0\n';
  const answer = new LocalDescription({ address: '127.0.0.1', port: 2 }).answer(readRemoteMedia(offer));
  expect(answer.match(/^m=[^\r]*/gm)).toEqual(['m=video 0 RTP/AVP 96', 'm=audio 2 RTP/AVP 8']);
});

test('any SDP gives a usable address or nothing', () => {
  const starts = fc.constantFrom(
    'c=IN IP4 127.0.0.1',
    'c=IN IP4 ',
    'm=',
    'm=audio 4 RTP/AVP 0',
    'm=audio 99999 RTP/AVP 0',
    'm=audio ',
    'a=rtpmap:',
    'a=',
  );
  const check = (lines) => {
    const media = readRemoteMedia(lines.map((line) => line.join('')).join('\r\n'));
    if (media) expect([media.port, media.address]).toEqual([4, expect.stringMatching(/^[\d.]+$/)]);
  };
  fc.assert(fc.property(fc.array(fc.tuple(starts, fc.oneof(fc.constant(''), fc.string()))), check), { numRuns: 2000 });
});
