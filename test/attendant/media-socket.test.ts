import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { MediaSocket } from '../../server/attendant/media-socket.js';
import { MEDIA_FORMAT } from '../../server/stream/messages.js';
import { LOOPBACK } from '../support/environment.js';

// Real sockets, with the attendant's clock in the test's hands.

const START = { streamSid: 's', callSid: 'c', mediaFormat: MEDIA_FORMAT, binaryMedia: true };

beforeEach(() => void vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] }));
afterEach(() => void vi.useRealTimers());

async function connect({ starts = true, ...options } = {}) {
  const server = new WebSocketServer({ host: LOOPBACK, port: 0 });
  await once(server, 'listening');
  const peer = new WebSocket(`ws://${LOOPBACK}:${server.address().port}`, options);
  const [[socket]] = await Promise.all([once(server, 'connection'), once(peer, 'open')]);
  onTestFinished(() => (peer.terminate(), socket.terminate(), server.close()));
  const stream = new MediaSocket(socket);
  const seen = { reasons: [], audioBytes: 0 };
  stream.on('close', (reason) => seen.reasons.push(reason)).on('audio', ({ length }) => (seen.audioBytes += length));
  if (starts) {
    peer.send(JSON.stringify({ event: 'start', start: START }));
    await once(stream, 'message');
  }
  return { peer, socket, stream, seen };
}

test('a peer that never starts a call is left', async () => {
  const { peer } = await connect({ starts: false });
  vi.advanceTimersByTime(9000);
  expect((await once(peer, 'close')).map(String)).toEqual(['1008', 'idle']);
});

test('a peer that goes silent is left', async () => {
  const { seen } = await connect({ autoPong: false });
  vi.advanceTimersByTime(9000);
  expect(seen.reasons).toEqual([]);
  vi.advanceTimersByTime(3000);
  expect(seen.reasons).toEqual(['silent']);
});

test('a call on hold stays for as long as it answers pings', async () => {
  const { socket, seen } = await connect();
  for (let round = 0; round < 10; round++) {
    vi.advanceTimersByTime(6000);
    await once(socket, 'pong');
  }
  expect(seen.reasons).toEqual([]);
});

test('a peer that stops reading is left before much piles up for it', async () => {
  const { peer, socket, stream, seen } = await connect();
  peer.pause();
  const media = { payload: Buffer.alloc(16_000).toString('base64') };
  for (let count = 0; count < 4000; count++) stream.send({ event: 'media', media });
  expect(socket.bufferedAmount).toBeLessThan(2_200_000);
  await once(socket, 'close');
  expect(seen.reasons).toEqual(['slow']);
});

test('a flood of audio is taken at ten times real time, and none is lost', async () => {
  const { peer, socket, seen } = await connect();
  for (let second = 0; second < 50; second++) peer.send(Buffer.alloc(8000));
  while (!socket.isPaused) await sleep(5);
  await sleep(100);
  // What one read of the socket held is still handed over.
  expect(seen.audioBytes / 8000).toBeLessThan(40);
  vi.advanceTimersByTime(2000);
  while (seen.audioBytes < 50 * 8000) await sleep(5);
  expect([seen.audioBytes, seen.reasons]).toEqual([50 * 8000, []]);
});
