import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { decodePayload, type ToGateway, type TransferResult } from '../stream/messages.js';
import type { AttendantAddress } from './attendant-socket.js';
import { bridge, type Trunk } from './bridge.js';
import { CallStream } from './call-stream.js';
import type { Leg } from './leg.js';
import { refer } from './refer.js';
import { escapeUser, hostPartOf, parseAddress, userOf } from './sip/addresses.js';
import type { IncomingCall } from './sip/signalling.js';

const ADMISSION_MS = 8000;
/** No dialogue lasts this long, so the call is on a forgotten hold or the attendant has hung. */
const MAX_ATTENDED_MS = 10 * 60_000;
const MAX_QUEUED_AUDIO_MS = 120_000;
const MAX_PARAMETER_LENGTH = 256;

export interface CallContext extends Trunk {
  attendant: AttendantAddress;
  /** The host part of the URIs that calls are transferred to. By default, the peer that sent the call. */
  pbx: string | undefined;
  log: Logger;
}

/** One incoming call: joins its leg to the attendant's stream, and carries out what the attendant asks. */
export class Call {
  readonly #incoming: IncomingCall;
  readonly #leg: Leg;
  readonly #context: CallContext;
  readonly #log: Logger;
  readonly #stream: CallStream;
  readonly #callerId: string;
  #deadline: NodeJS.Timeout;
  /** Known once the attendant has admitted the call. */
  #fallbackExtension: string | undefined;
  /** Answering and transfers take time, and happen one after another. */
  #steps = Promise.resolve();
  #isPutThrough = false;

  constructor(incoming: IncomingCall, leg: Leg, context: CallContext) {
    const callId = randomUUID();
    const bounded = (text: string) => text.slice(0, MAX_PARAMETER_LENGTH);
    this.#incoming = incoming;
    this.#leg = leg;
    this.#context = context;
    this.#log = context.log.child({ callId });
    this.#callerId = bounded(userOf(parseAddress(incoming.from).uri));
    const parameters = {
      from: this.#callerId,
      to: bounded(userOf(incoming.uri)),
      sipCallId: bounded(incoming.callId),
      sourceAddress: incoming.source.address,
    };
    this.#stream = new CallStream(context.attendant, callId, parameters, this.#log);
    this.#deadline = setTimeout(this.#goOnAlone.bind(this), ADMISSION_MS);

    this.#stream.on('message', this.#obey.bind(this)).on('lost', this.#goOnAlone.bind(this));
    leg.rtp.on('audio', this.#stream.sendAudio.bind(this.#stream));
    leg.on('key', this.#stream.sendKey.bind(this.#stream));
    leg.on('end', () => {
      // Does nothing if the call was answered or cancelled.
      incoming.reject(503);
      // Queued, so that the result of a transfer under way is still reported.
      this.#then(this.#leaveAttendant.bind(this));
    });
    incoming.cancelled.addEventListener('abort', leg.hangUp.bind(leg));
  }

  #obey(message: ToGateway): void {
    const { playout } = this.#leg.rtp;
    switch (message.event) {
      case 'admit':
        if (this.#fallbackExtension !== undefined) return;
        this.#fallbackExtension = message.admit.fallbackExtension;
        clearTimeout(this.#deadline);
        this.#deadline = setTimeout(this.#goOnAlone.bind(this), MAX_ATTENDED_MS);
        this.#then(() => this.#leg.accept(this.#incoming));
        return;
      case 'media':
        if (playout.queuedMs < MAX_QUEUED_AUDIO_MS) playout.play(decodePayload(message.media.payload));
        return;
      case 'mark':
        playout.mark(() => {
          this.#stream.send({ event: 'mark', mark: message.mark });
        });
        return;
      case 'clear':
        playout.clear();
        return;
      case 'transfer':
        this.#then(() => this.#transfer(message.transfer.extension));
        return;
      case 'hangup':
        this.#leg.hangUp();
    }
  }

  /** Without an attendant a new call is refused, so that the phone system can reroute it; one in hand gets the operator. */
  #goOnAlone(): void {
    const extension = this.#fallbackExtension;
    this.#log.warn(`No word from the attendant: ${extension ? 'trying the operator' : 'refusing the call'}`);
    this.#leaveAttendant();
    this.#leg.rtp.playout.clear();
    this.#then(async () => {
      if (extension !== undefined) await this.#transfer(extension);
      if (!this.#isPutThrough) this.#leg.hangUp();
    });
  }

  async #transfer(extension: string): Promise<void> {
    if (this.#isPutThrough || this.#leg.ended.aborted) return;
    const pbx = this.#context.pbx ?? hostPartOf(this.#incoming.source);
    const uri = extension.startsWith('sip:') ? extension : `sip:${escapeUser(extension)}@${pbx}`;
    const fromUser = escapeUser(this.#callerId || 'anonymous');
    const referred = await refer(this.#leg, uri);
    const transferred: TransferResult =
      referred === 'refused' ? await bridge(this.#leg, { uri, fromUser }, this.#context) : referred;
    this.#log.info({ extension, ...transferred }, 'Transfer finished');
    this.#stream.send({ event: 'transferred', transferred });

    this.#isPutThrough = transferred.result === 'answered' || transferred.result === 'handed-off';
    if (!this.#isPutThrough) return;
    this.#leaveAttendant();
    if (transferred.method === 'refer') this.#leg.hangUp();
  }

  #leaveAttendant(): void {
    clearTimeout(this.#deadline);
    this.#stream.stop();
  }

  #then(step: () => Promise<void> | void): void {
    this.#steps = this.#steps.then(step).catch((error: unknown) => {
      this.#log.error(error, 'The call failed');
      this.#leg.hangUp();
    });
  }
}
