import { once } from 'node:events';
import { expect, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { mulaw } from '../../server/audio/g711.js';
import { MEDIA_FORMAT } from '../../server/stream/messages.js';
import { speech } from './audio.js';
import { take } from './phone.js';
import { GATEWAY_TOKEN } from './server.js';

/** A gateway's end of /media, or with a ticket a browser's. It need not keep to real time. */
export async function openMediaStream(server, customParameters = {}, options = {}) {
  const { token = GATEWAY_TOKEN, headers = { Authorization: `Bearer ${token}` } } = options;
  const { ticket, callId, binaryMedia, callSid = crypto.randomUUID() } = options;
  const url = `${server.url.replace('http', 'ws')}/media`;
  const socket = ticket ? new WebSocket(`${url}?ticket=${ticket}`) : new WebSocket(url, { headers });
  onTestFinished(() => socket.terminate());
  const received = [];
  const send = (event, fields) => socket.send(JSON.stringify({ event, [event]: fields }));
  const next = async (event) => (await take(received, (message) => message.event === event, event))[event];
  socket.on('message', (data, isBinary) => {
    const message = isBinary
      ? { event: 'media', media: { payload: data.toString('base64') }, isBinary }
      : JSON.parse(data);
    // A prompt that was cleared has no end to wait for.
    if (message.event === 'clear') received.splice(0, Infinity, ...received.filter(({ event }) => event !== 'mark'));
    received.push(message);
  });
  const closed = new Promise((resolve) => socket.once('close', resolve));
  await once(socket, 'open');
  const id = callId ?? callSid;
  send('start', { streamSid: callSid, callSid, mediaFormat: MEDIA_FORMAT, binaryMedia, customParameters });

  const play = (samples) => {
    const audio = Buffer.from(mulaw.encode(samples));
    if (binaryMedia) socket.send(audio);
    else send('media', { payload: audio.toString('base64') });
  };
  const record = () => server.api(`calls/${id}`);
  /** Returns the prompt's audio. */
  const finishPrompt = async () => {
    const mark = await next('mark');
    const chunks = received
      .filter(({ media }) => media && !media.isPlayed)
      .map(({ media }) => Object.assign(media, { isPlayed: true }));
    play(await speech(3500));
    send('mark', mark);
    return mulaw.decode(Buffer.concat(chunks.map(({ payload }) => Buffer.from(payload, 'base64'))));
  };
  let turnCount = 0;
  /** Waits for the prompt, answers it, and returns the turn from the call log. */
  const takeTurn = async (answer) => {
    await finishPrompt();
    await answer();
    turnCount++;
    await expect.poll(async () => (await record()).turns?.length).toBe(turnCount);
    return (await record()).turns.at(-1);
  };
  return {
    ...{ id, socket, closed, received, send, next, play, finishPrompt, record },
    say: (text) => takeTurn(async () => play(await speech(text, 1200))),
    press: (keys) => takeTurn(() => [...keys].forEach((digit) => send('dtmf', { digit }))),
    /** Waits out the announcement, and returns what was dialled. */
    async transfer(result = 'answered') {
      const due = () => received.find(({ event }) => event === 'transfer' || event === 'mark');
      // An announcement may be broken off and begun again while its mark is on the way.
      do await finishPrompt();
      while ((await vi.waitUntil(due, { timeout: 10_000, interval: 5 })).event === 'mark');
      const { extension } = await next('transfer');
      send('transferred', { result, method: 'refer', sipStatus: result === 'busy' ? 486 : 200 });
      return extension;
    },
    async hangUp() {
      send('stop', {});
      socket.close();
      await expect.poll(async () => (await record()).outcome).toEqual(expect.any(String));
      return record();
    },
  };
}
