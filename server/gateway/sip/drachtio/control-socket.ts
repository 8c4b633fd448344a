import type { Socket } from 'node:net';
import type { Direction } from '../signalling.js';
import type { SrfWire } from './srf.js';

const PING_MS = 2000;
/** A server that sends nothing for this many pings has frozen, or its machine has gone. */
const MAX_UNANSWERED_PINGS = 3;

/** Closes a socket that has gone quiet, and the library then connects again. Its own pings never look for an answer. */
export function closeWhenFrozen(wire: SrfWire): void {
  let unansweredPings = 0;
  wire.on('msg', () => (unansweredPings = 0));
  wire.on('connect', (socket: Socket) => {
    unansweredPings = 0;
    const timer = setInterval(() => {
      if (unansweredPings++ >= MAX_UNANSWERED_PINGS) socket.destroy(new Error('drachtio-server does not answer'));
      else if (socket.writable) wire.send(socket, 'ping');
    }, PING_MS).unref();
    socket.once('close', () => {
      clearInterval(timer);
    });
  });
}

/**
 * Gives each SIP message that the server reports, among them those that the library sends unasked. A frame is
 * `id|sip|network|…` for one that came, or `id|response|id|OK|application|…` for one that went, then CRLF and the message.
 */
export function watchMessages(
  wire: SrfWire,
  onWire: (callId: string, direction: Direction, text: string) => void,
): void {
  // Before the library's own listener, which may answer at once.
  wire.prependListener('msg', (_socket: Socket, frame: string) => {
    const leaderEnd = frame.indexOf('\r\n');
    const text = frame.slice(leaderEnd + 2);
    const callId = /^(?:Call-ID|i) *: *(\S+)/im.exec(text)?.[1];
    if (callId) onWire(callId, frame.slice(0, leaderEnd).includes('|network|') ? 'received' : 'sent', text);
  });
}
