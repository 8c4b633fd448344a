import { EventEmitter } from 'node:events';
import type { WebSocket } from 'ws';
import { FRAME_MS, SAMPLES_PER_MS } from '../audio/samples.js';
import { decodePayload, parseToAttendant, type CallStart, type ToGateway } from '../stream/messages.js';
import { MAX_BACKLOG_BYTES } from '../stream/send.js';
import { Allowance } from './allowance.js';
import { CLOSE_CODES, type Channel, type ChannelEvents, type CloseReason } from './channel.js';

const BEAT_MS = 3000;
/** For a new socket to say what it is for, and for a quiet one to answer a ping. */
const MAX_BEATS = 3;
/** For the peer to answer our close frame. */
const FAREWELL_MS = 1000;
/** A peer may send this much audio at once, and after that this many times faster than real time. */
const BURST_MS = 30_000;
const MAX_SPEED = 10;

/** The attendant's end of one WebSocket on /media. It leaves a peer that is silent or slow, and holds back a flood. */
export class MediaSocket extends EventEmitter<ChannelEvents> implements Channel {
  readonly #socket: WebSocket;
  readonly #heartbeat = setInterval(this.#beat.bind(this), BEAT_MS);
  readonly #allowance = new Allowance(BURST_MS, MAX_SPEED);
  #start: CallStart | undefined;
  #hasPurpose = false;
  #beats = 0;
  #quietBeats = 0;
  #isClosed = false;

  constructor(socket: WebSocket) {
    super();
    this.#socket = socket;
    socket.on('message', this.#receive.bind(this));
    for (const event of ['ping', 'pong']) socket.on(event, this.#count.bind(this));
    socket.on('close', this.#end.bind(this, undefined));
  }

  send(message: ToGateway): void {
    if (this.#socket.readyState !== this.#socket.OPEN) return;
    if (this.#socket.bufferedAmount > MAX_BACKLOG_BYTES) {
      // Later, since the sender is in the middle of its own work.
      queueMicrotask(this.close.bind(this, 'slow'));
      return;
    }
    const { streamSid, binaryMedia } = this.#start ?? {};
    if (binaryMedia && message.event === 'media') this.#socket.send(decodePayload(message.media.payload));
    else {
      const accepted = binaryMedia && message.event === 'admit' && { admit: { ...message.admit, binaryMedia } };
      this.#socket.send(JSON.stringify({ ...message, ...accepted, streamSid }));
    }
  }

  close(reason: CloseReason): void {
    if (this.#isClosed) return;
    this.#socket.close(CLOSE_CODES[reason], reason);
    setTimeout(this.#socket.terminate.bind(this.#socket), FAREWELL_MS).unref();
    this.#end(reason);
  }

  #receive(data: Buffer, isBinary: boolean): void {
    this.#count(data);
    if (this.#isClosed) return;
    if (isBinary && this.#start?.binaryMedia) {
      this.emit('audio', data);
      return;
    }
    const message = parseToAttendant(data.toString());
    if (!message) {
      // Closing, rather than guessing, makes the gateway send the caller to the operator.
      this.close('malformed');
      return;
    }
    if (message.event === 'start') {
      if (this.#start) return;
      this.#start = message.start;
    }
    this.#hasPurpose ||= message.event === 'start' || message.event === 'health';
    this.emit('message', message);
  }

  /** Whatever comes counts as the audio that it could hold. Past the allowance it waits in TCP, so none is lost. */
  #count({ length }: Buffer): void {
    this.#quietBeats = 0;
    this.#allowance.spend(Math.max(FRAME_MS, length / SAMPLES_PER_MS));
    if (this.#allowance.waitMs > 0 && !this.#socket.isPaused) this.#holdBack();
  }

  #holdBack(): void {
    const { waitMs } = this.#allowance;
    if (waitMs === 0) {
      this.#socket.resume();
      return;
    }
    this.#socket.pause();
    setTimeout(this.#holdBack.bind(this), waitMs).unref();
  }

  #beat(): void {
    if (++this.#beats >= MAX_BEATS && !this.#hasPurpose) this.close('idle');
    else if (this.#quietBeats >= MAX_BEATS) this.close('silent');
    else if (this.#quietBeats++ > 0) this.#socket.ping();
  }

  #end(reason: CloseReason | undefined): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearInterval(this.#heartbeat);
    this.emit('close', reason);
  }
}
