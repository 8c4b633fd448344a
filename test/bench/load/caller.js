// One caller's side of a call: hears the greeting out, says a recording, and presses 1 if a question follows.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { setInterval } from 'node:timers';
import { mulaw, MULAW_SILENCE } from '../../../dist/audio/g711.js';
import { FRAME_MS, FRAME_SAMPLES, FULL_SCALE, SAMPLES_PER_MS } from '../../../dist/audio/samples.js';
import { PROMPT_OVER_MS, WORD_DB } from '../conversation/recordings.js';
import { seededRandom, SIP } from '../harness.js';

const TICK_MS = 5;
const HEADER_BYTES = 12;
const ON_TIME_MS = 20;
/** An announcement leaves the caller 700 ms to object. A longer quiet follows only a question. */
const QUESTION_OVER_MS = 1500;
const GIVE_UP_MS = 8000;
const WORD_ENERGY = FRAME_SAMPLES * FULL_SCALE ** 2 * 10 ** (WORD_DB / 10);
const SQUARES = Float64Array.from(mulaw.decode(Uint8Array.from({ length: 256 }, (_, byte) => byte)), (x) => x * x);

const random = seededRandom();
const tickers = new Set();
setInterval(() => {
  const nowMs = performance.now();
  for (const tick of tickers) tick(nowMs);
}, TICK_MS).unref();

export const countCalls = () => tickers.size;

function holdsWord(packet) {
  let energy = 0;
  for (let index = HEADER_BYTES; index < packet.length; index++) energy += SQUARES[packet[index]];
  return energy > WORD_ENERGY;
}

function packetOf(number, audio) {
  const packet = Buffer.allocUnsafe(HEADER_BYTES + FRAME_SAMPLES).fill(MULAW_SILENCE);
  packet.writeUInt32BE(0x8000_0000 + (number & 0xffff), 0);
  packet.writeUInt32BE(number * FRAME_SAMPLES, 4);
  if (audio) packet.set(audio, HEADER_BYTES);
  return packet;
}

/** `loss` is the share of our packets that are dropped, and each of the others is held for up to `jitterMs`. */
export async function placeCall(sip, request, { loss = 0, jitterMs = 0 } = {}) {
  const socket = createSocket('udp4').on('error', () => {});
  await once(socket.bind(0, SIP.address), 'listening');
  let onEnd;
  const ended = new Promise((resolve) => (onEnd = resolve));
  const dialledMs = performance.now();
  const call = await sip.dial(socket.address().port, onEnd);
  const answeredMs = performance.now();
  const result = { request, sipCallId: call.id, status: call.status, ringMs: answeredMs - dialledMs };
  if (call.status !== 200) return (socket.close(), result);
  await once((socket.connect(call.rtpPort, SIP.address), socket), 'connect');

  let phase = 'greeting';
  let [lastWordMs, sinceMs] = [undefined, answeredMs];
  let firstTimestamp, speechStartMs, repliedMs;
  /**
   * When each packet came, less its place in the stream. The least stands for "on time", so a stall that the gateway
   * never makes up leaves the rest of the call late.
   */
  const offsetsMs = [];
  socket.on('message', (packet) => {
    const nowMs = performance.now();
    const timestamp = packet.readUInt32BE(4);
    offsetsMs.push(nowMs - ((timestamp - (firstTimestamp ??= timestamp)) >>> 0) / SAMPLES_PER_MS);
    if (!holdsWord(packet)) return;
    lastWordMs = nowMs;
    if (speechStartMs) repliedMs ??= nowMs;
  });

  let [sentCount, sentLate, spokenBytes] = [0, 0, Infinity];
  let held = [];
  const enter = (next, nowMs) => ([phase, sinceMs, lastWordMs] = [next, nowMs, undefined]);
  function converse(nowMs) {
    const quietMs = call.isTransferring() ? 0 : nowMs - (lastWordMs ?? Infinity);
    if (phase === 'greeting' && quietMs >= PROMPT_OVER_MS) {
      [spokenBytes, speechStartMs] = [0, nowMs];
      enter('speaking', nowMs);
    } else if (phase === 'speaking') {
      if (spokenBytes >= request.audio.length) enter('reply', nowMs);
    } else if (phase === 'reply' && quietMs >= QUESTION_OVER_MS) {
      call.press('1');
      enter('answered', nowMs);
    } else if (phase !== 'leaving' && (quietMs >= QUESTION_OVER_MS || nowMs - (lastWordMs ?? sinceMs) > GIVE_UP_MS)) {
      call.hangUp();
      enter('leaving', nowMs);
    }
  }
  function tick(nowMs) {
    for (let dueMs; (dueMs = answeredMs + sentCount * FRAME_MS) <= nowMs; sentCount++) {
      if (nowMs - dueMs > ON_TIME_MS) sentLate++;
      converse(dueMs);
      const audio =
        spokenBytes < request.audio.length && request.audio.subarray(spokenBytes, spokenBytes + FRAME_SAMPLES);
      spokenBytes += FRAME_SAMPLES;
      if (random() >= loss) held.push({ packet: packetOf(sentCount, audio), atMs: dueMs + jitterMs * random() });
    }
    if (held.length > 0) held = held.filter(({ packet, atMs }) => atMs > nowMs || socket.send(packet));
  }
  tickers.add(tick);
  const extension = await ended;
  tickers.delete(tick);
  socket.close();

  const onTimeMs = Math.min(...offsetsMs) + ON_TIME_MS;
  // A packet leaves as its first sample is due, so the one that holds the end of a word leaves a frame before it.
  const waitMs = (endMs) => Math.round((repliedMs ?? Infinity) - (speechStartMs + endMs - FRAME_MS));
  return Object.assign(result, {
    ...{ extension, sentCount, sentLate, lengthMs: performance.now() - answeredMs },
    ...{ packets: offsetsMs.length, packetsOnTime: offsetsMs.filter((offsetMs) => offsetMs <= onTimeMs).length },
    ...{ afterNameMs: waitMs(request.nameEndMs), afterSpeechMs: waitMs(request.speechEndMs) },
  });
}
