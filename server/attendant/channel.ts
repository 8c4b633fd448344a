import type { EventEmitter } from 'node:events';
import type { ToAttendant, ToGateway } from '../stream/messages.js';

/** Why we end a stream, with the close code for it (RFC 6455 section 7.4.1, and IANA's registry for 1013). */
export const CLOSE_CODES = {
  finished: 1000,
  malformed: 1007,
  idle: 1008,
  'too-long': 1008,
  unknown: 1008,
  silent: 1008,
  slow: 1008,
  failed: 1011,
  stopping: 1013,
  overloaded: 1013,
} as const;
export type CloseReason = keyof typeof CLOSE_CODES;

/** The reasons that lie with the peer, in words for the log. */
export const PEER_FAULTS: Partial<Record<CloseReason, string>> = {
  malformed: 'sent a malformed message, or audio that is not 8 kHz mu-law',
  idle: 'started no call',
  'too-long': 'went on past the longest call',
  silent: 'stopped answering',
  slow: 'stopped reading',
};

export interface ChannelEvents {
  message: [ToAttendant];
  /** Bare mu-law, where it does not come as a `media` message. */
  audio: [Uint8Array];
  /** Comes once, and last. It has no reason if the peer left. */
  close: [CloseReason | undefined];
}

/** The attendant's way to a gateway: one WebSocket, or with Twilio a series of them. */
export interface Channel extends EventEmitter<ChannelEvents> {
  send(message: ToGateway): void;
  close(reason: CloseReason): void;
}
