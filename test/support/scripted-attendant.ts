import { once } from 'node:events';
import { WebSocketServer } from 'ws';
import { LOOPBACK } from './environment.js';
import { take } from './phone.js';

/** An attendant whose every message a test writes. */
export async function startScriptedAttendant(options) {
  const server = new WebSocketServer({ host: LOOPBACK, port: 0, ...options });
  await once(server, 'listening');
  const calls = [];
  const attendant = {
    url: `http://${LOOPBACK}:${server.address().port}`,
    /** Everything that the gateway has said of its health. */
    problems: [],
    nextCall: () => take(calls, () => true, 'call'),
    close() {
      for (const socket of server.clients) socket.terminate();
      server.close();
    },
  };
  server.on('connection', (socket) => {
    const received = [];
    const call = {
      socket,
      received,
      /** Audio that came as binary frames. */
      frames: [],
      send: (event, fields) => socket.send(JSON.stringify({ event, [event]: fields })),
      play: (byte, length = 160) => call.send('media', { payload: Buffer.alloc(length, byte).toString('base64') }),
      next: async (event) => (await take(received, (message) => message.event === event, event))[event],
      nextAudio: (byte) =>
        take(received, ({ media }) => media && Buffer.from(media.payload, 'base64')[0] === byte, 'such audio'),
    };
    socket.on('message', (data, isBinary) => {
      if (isBinary) return void call.frames.push(data);
      const message = JSON.parse(data);
      if (message.event === 'health') attendant.problems.push(message.problem);
      else received.push(message);
      if (message.event === 'start') calls.push(call);
    });
  });
  return attendant;
}
