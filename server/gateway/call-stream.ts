import { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { WebSocket } from 'ws';
import { SAMPLES_PER_MS } from '../audio/samples.js';
import {
  decodePayload,
  encodePayload,
  MEDIA_FORMAT,
  parseToGateway,
  type CallStart,
  type ToAttendant,
  type ToGateway,
} from '../stream/messages.js';
import { sendJson } from '../stream/send.js';
import { openAttendantSocket, type AttendantAddress } from './attendant-socket.js';

/** The gateway's end of one call's WebSocket. `lost` means that it closed without being asked to. */
export class CallStream extends EventEmitter<{
  message: [Exclude<ToGateway, { event: 'media' }>];
  open: [];
  audio: [Uint8Array];
  lost: [];
}> {
  readonly #socket: WebSocket;
  readonly #callId: string;
  #sequenceNumber = 0;
  #chunk = 0;
  #sentSamples = 0;
  readonly #unsent: Uint8Array[] = [];
  #isBinary = false;
  #isStopped = false;

  constructor(
    attendant: AttendantAddress,
    callId: string,
    customParameters: Required<CallStart>['customParameters'],
    log: Logger,
  ) {
    super();
    this.#callId = callId;
    const socket = (this.#socket = openAttendantSocket(attendant));
    socket.on('open', () => {
      sendJson(socket, { event: 'connected', protocol: 'Call', version: '1.0.0' });
      const start = {
        streamSid: callId,
        callSid: callId,
        tracks: ['inbound'],
        mediaFormat: MEDIA_FORMAT,
        binaryMedia: true,
        customParameters,
      };
      this.send({ event: 'start', start });
      this.emit('open');
    });
    socket.on('message', (data: Buffer, isBinary) => {
      if (this.#isStopped) return;
      if (isBinary) {
        this.emit('audio', data);
        return;
      }
      const message = parseToGateway(data.toString());
      if (message?.event === 'admit') this.#isBinary = message.admit.binaryMedia === true;
      if (!message) log.warn('Dropped a malformed message from the attendant');
      else if (message.event === 'media') this.emit('audio', decodePayload(message.media.payload));
      else this.emit('message', message);
    });
    socket.on('error', (error) => {
      if (!this.#isStopped) log.warn(`The stream to the attendant failed: ${error.message}`);
    });
    socket.on('close', () => {
      if (!this.#isStopped) this.emit('lost');
    });
  }

  send(message: ToAttendant): void {
    this.#flushAudio();
    sendJson(this.#socket, { ...message, sequenceNumber: String(++this.#sequenceNumber), streamSid: this.#callId });
  }

  /** Binary audio waits until there are `packetsAtOnce`, or until another message goes. */
  sendAudio(mulawBytes: Uint8Array, packetsAtOnce: number): void {
    if (this.#isStopped) return;
    if (this.#isBinary) {
      if (this.#unsent.push(mulawBytes) >= packetsAtOnce) this.#flushAudio();
      return;
    }
    const timestamp = String(Math.round(this.#sentSamples / SAMPLES_PER_MS));
    const media = { track: 'inbound', chunk: String(++this.#chunk), timestamp, payload: encodePayload(mulawBytes) };
    this.#sentSamples += mulawBytes.length;
    this.send({ event: 'media', media });
  }

  sendKey(digit: string): void {
    if (this.#isStopped) return;
    const dtmf = { track: 'inbound_track', digit };
    this.send({ event: 'dtmf', dtmf });
  }

  /** Ends the call for the attendant. The socket stays open for the last SIP messages. */
  stop(): void {
    if (this.#socket.readyState === this.#socket.CONNECTING) this.#socket.close();
    if (this.#isStopped) return;
    this.#isStopped = true;
    const message = { event: 'stop', stop: { callSid: this.#callId } } as const;
    this.send(message);
  }

  close(): void {
    this.stop();
    this.#socket.close();
  }

  #flushAudio(): void {
    if (this.#unsent.length > 0) this.#socket.send(Buffer.concat(this.#unsent.splice(0)));
  }
}
