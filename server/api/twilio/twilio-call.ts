import { EventEmitter } from 'node:events';
import type { FastifyBaseLogger } from 'fastify';
import { hashOf, newToken } from '../../access/tokens.js';
import type { Channel, ChannelEvents, CloseReason } from '../../attendant/channel.js';
import type { LoopCheck } from '../../attendant/loop-guard.js';
import type { CallStart, ToGateway, TransferResult } from '../../stream/messages.js';
import { dialTargetOf } from './dial-target.js';
import type { TwilioSettings } from './settings.js';
import type { Instruction } from './twiml.js';

/** Twilio gives a request 15 s. It says nothing when a caller hangs up between two. */
const NEXT_REQUEST_MS = 20_000;
const E164 = /^\+\d+$/;
const FROM_CALLER = ['media', 'dtmf', 'mark', 'stop'];

/** A call as a signed webhook describes it. */
export interface Arrival {
  callSid: string;
  parameters: { from: string; to: string; forwardedBy: string };
  /** The line's operator and last resort, for as long as the attendant has named none. */
  fallbacks: string[];
  loop: LoopCheck;
}

export interface TwilioCallContext {
  settings: TwilioSettings;
  log: FastifyBaseLogger;
  serve(channel: Channel): void;
  forget(): void;
}

/**
 * Does for one of Twilio's calls what our gateway does for its own. Twilio's stream has no transfer: we close it, answer
 * the next webhook with <Dial>, and after a failure have a new stream opened. The attendant sees one unbroken channel.
 */
export class TwilioCall extends EventEmitter<ChannelEvents> implements Channel {
  readonly #arrival: Arrival;
  readonly #context: TwilioCallContext;
  /** Twilio may repeat a request, and then gets this again. */
  #instruction: Instruction = { verb: 'hang-up' };
  #stream: Channel | undefined;
  /** What the attendant has said while there was no stream. */
  #unsent: ToGateway[] = [];
  #attendant: 'awaited' | 'present' | 'gone' = 'awaited';
  #fallbacks: string[];
  #noteResult: ((result: TransferResult['result']) => void) | undefined;
  #deadline: NodeJS.Timeout | undefined;

  constructor(arrival: Arrival, context: TwilioCallContext) {
    super();
    this.#arrival = arrival;
    this.#context = context;
    this.#fallbacks = arrival.fallbacks;
    this.#connect();
  }

  get instruction(): Instruction {
    return this.#instruction;
  }

  /** A socket's signature is the same for every call, so it must also show the pass that this call's TwiML held. */
  attach(stream: Channel, start: CallStart): boolean {
    const instruction = this.#instruction;
    const isExpected = instruction.verb === 'connect' && !this.#stream;
    if (!isExpected || hashOf(start.customParameters?.pass ?? '') !== hashOf(instruction.pass)) return false;
    clearTimeout(this.#deadline);
    this.#stream = stream;
    stream.on('message', (message) => {
      if (FROM_CALLER.includes(message.event)) this.emit('message', message);
      if (message.event === 'stop') this.#end();
    });
    stream.once('close', (reason) => {
      if (this.#stream === stream) this.close(reason);
    });
    for (const message of this.#unsent.splice(0)) stream.send(message);
    if (this.#attendant === 'awaited') {
      this.#attendant = 'present';
      this.#context.serve(this);
      this.emit('message', { event: 'start', start: { ...start, customParameters: this.#arrival.parameters } });
    }
    return true;
  }

  send(message: ToGateway): void {
    if (this.#attendant === 'gone') return;
    if (message.event === 'admit') {
      this.#fallbacks = [message.admit.fallbackExtension, message.admit.lastResortExtension ?? []].flat();
    } else if (message.event === 'transfer') {
      if (!this.#dial(message.transfer.extension)) queueMicrotask(this.#report.bind(this, 'failed', null));
    } else if (message.event === 'hangup') {
      queueMicrotask(this.#hangUp.bind(this));
    } else if (this.#stream) {
      this.#stream.send(message);
    } else {
      this.#unsent.push(message);
    }
  }

  /** The attendant or its stream has failed, and the caller is given to the operator. */
  close(reason?: CloseReason): void {
    this.#leaveAttendant(reason);
    if (this.#instruction.verb !== 'connect') return;
    this.#context.log.warn({ callId: this.#arrival.callSid }, 'Going on without the attendant: trying the operator');
    this.#dialFallback();
  }

  /** Twilio is past <Connect>. Unless we closed the stream, it broke or was never opened. */
  afterStream(): void {
    if (this.#instruction.verb === 'connect') this.close();
    if (this.#instruction.verb !== 'dial') return;
    const limitMs = 1000 * this.#context.settings.ringSeconds + NEXT_REQUEST_MS;
    this.#wait(limitMs, this.afterDial.bind(this, 'handed-off', null));
  }

  afterDial(result: TransferResult['result'], sipStatus: number | null): void {
    if (this.#instruction.verb !== 'dial') return;
    this.#noteResult?.(result);
    const isPutThrough = result === 'answered' || result === 'handed-off';
    if (!isPutThrough && this.#attendant === 'present') this.#connect();
    this.#report(result, sipStatus);
    if (isPutThrough) this.#end();
    else if (this.#attendant === 'gone') {
      this.#dialFallback();
      this.afterStream();
    }
  }

  callerLeft(): void {
    this.#noteResult?.('failed');
    this.emit('message', { event: 'stop' });
    this.#end();
  }

  #connect(): void {
    this.#instruction = { verb: 'connect', pass: newToken() };
    this.#wait(NEXT_REQUEST_MS, this.callerLeft.bind(this));
  }

  /** Says whether Twilio can dial it. */
  #dial(destination: string): boolean {
    const { callSid, parameters } = this.#arrival;
    const { settings, log } = this.#context;
    const target = dialTargetOf(destination, settings);
    if (!target || target.address === parameters.to) {
      const cause = target ? 'it is the number that was called' : 'PUTTHROUGH_TWILIO_SIP_DOMAIN is not set';
      log.warn({ callId: callSid }, `Twilio cannot dial ${destination}: ${cause}`);
      return false;
    }
    // The phone network takes no call from a withheld number or a SIP name.
    const needsOurs = target.noun === 'Number' && !E164.test(parameters.from) && E164.test(parameters.to);
    this.#instruction = { verb: 'dial', target, callSid, callerId: needsOurs ? parameters.to : undefined };
    this.#wait(NEXT_REQUEST_MS, this.callerLeft.bind(this));
    this.#dropStream();
    return true;
  }

  #dialFallback(): void {
    const { loop } = this.#arrival;
    for (let next; (next = this.#fallbacks.shift()) !== undefined;) {
      if (loop.barred.includes(next) || !this.#dial(next)) continue;
      this.#noteResult = loop.noteTransfer(next);
      return;
    }
    this.#hangUp();
  }

  #report(result: TransferResult['result'], sipStatus: number | null): void {
    this.emit('message', { event: 'transferred', transferred: { result, method: 'bridge', sipStatus } });
  }

  #hangUp(): void {
    this.#instruction = { verb: 'hang-up' };
    this.#dropStream();
    this.#leaveAttendant('finished');
    this.#wait(NEXT_REQUEST_MS, this.#end.bind(this));
  }

  /** Should Twilio ask about the call after all, the caller is still there, and gets the operator. */
  #end(): void {
    this.#hangUp();
    clearTimeout(this.#deadline);
    this.#context.forget();
  }

  #dropStream(): void {
    const stream = this.#stream;
    this.#stream = undefined;
    stream?.close('finished');
  }

  #leaveAttendant(reason: CloseReason | undefined): void {
    const wasPresent = this.#attendant === 'present';
    this.#attendant = 'gone';
    this.#unsent = [];
    if (wasPresent) this.emit('close', reason);
  }

  #wait(limitMs: number, giveUp: () => void): void {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(giveUp, limitMs).unref();
  }
}
