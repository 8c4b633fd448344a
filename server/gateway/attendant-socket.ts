import { WebSocket } from 'ws';
import { MAX_MESSAGE_BYTES } from '../stream/messages.js';

const HANDSHAKE_MS = 3000;
const PING_MS = 2000;
/** An attendant that leaves this many unanswered has hung, or its machine has gone. */
const MAX_UNANSWERED_PINGS = 3;

export interface AttendantAddress {
  /** Of its HTTP server. */
  url: string;
  token: string;
}

/** It closes by itself if the attendant stops answering. */
export function openAttendantSocket({ url, token }: AttendantAddress): WebSocket {
  const socket = new WebSocket(`${url.replace(/^http/, 'ws')}/media`, {
    headers: { Authorization: `Bearer ${token}` },
    handshakeTimeout: HANDSHAKE_MS,
    maxPayload: MAX_MESSAGE_BYTES,
    perMessageDeflate: false,
  });
  let unansweredPings = 0;
  const heartbeat = setInterval(() => {
    if (unansweredPings++ >= MAX_UNANSWERED_PINGS) socket.terminate();
    else if (socket.readyState === socket.OPEN) socket.ping();
  }, PING_MS);
  socket.on('pong', () => (unansweredPings = 0));
  return socket.on('close', () => {
    clearInterval(heartbeat);
  });
}
