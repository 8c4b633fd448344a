import { WebSocket } from 'ws';
import { MAX_MESSAGE_BYTES } from '../stream/messages.js';

const HANDSHAKE_MS = 3000;

export interface AttendantAddress {
  /** Of its HTTP server. */
  url: string;
  token: string;
}

export function openAttendantSocket({ url, token }: AttendantAddress): WebSocket {
  return new WebSocket(`${url.replace(/^http/, 'ws')}/media`, {
    headers: { Authorization: `Bearer ${token}` },
    handshakeTimeout: HANDSHAKE_MS,
    maxPayload: MAX_MESSAGE_BYTES,
    perMessageDeflate: false,
  });
}
