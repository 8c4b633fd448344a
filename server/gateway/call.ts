import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { waitAtMost } from '../deadline.js';
import type { ToGateway } from '../stream/messages.js';
import type { AttendantAddress } from './attendant-socket.js';
import { CallStream } from './call-stream.js';
import { CallerInput } from './caller-input.js';
import type { Leg } from './leg.js';
import { PauseFinder } from './pause-finder.js';
import { parseAddress, splitList, userOf } from './sip/addresses.js';
import type { IncomingCall } from './sip/signalling.js';
import type { CallTrace, Traces } from './sip-trace.js';
import type { Transfers } from './transfer.js';

const ADMISSION_MS = 8000;
/** No dialogue lasts this long, so the call is on a forgotten hold or the attendant has hung. */
const MAX_ATTENDED_MS = 10 * 60_000;
/** How long the stream stays open for a call's last SIP messages: for the answer to a BYE, and otherwise. */
const BYE_WAIT_MS = 1000;
const LINGER_MS = 100;
const MAX_QUEUED_AUDIO_MS = 120_000;
const MAX_PARAMETER_LENGTH = 256;

export interface CallContext {
  attendant: AttendantAddress;
  transfers: Transfers;
  traces: Traces;
  /** How many of a caller's packets go to the attendant in one message, unless the caller awaits a reply. */
  packetsAtOnce(): number;
  log: Logger;
}

/** One incoming call: joins its leg to the attendant's stream, and carries out what the attendant asks. */
export class Call {
  readonly #incoming: IncomingCall;
  readonly #leg: Leg;
  readonly #trace: CallTrace;
  readonly #context: CallContext;
  readonly #log: Logger;
  readonly #stream: CallStream;
  readonly #pauses = new PauseFinder();
  #deadline: NodeJS.Timeout;
  /** The operator and the last resort, known once the attendant has admitted the call. */
  #fallbacks: string[] | undefined;
  /** Answering and transfers take time, and happen one after another. */
  #steps = Promise.resolve();
  #isTransferring = false;
  #isPutThrough = false;
  #isAlone = false;
  #hasLeft = false;

  constructor(incoming: IncomingCall, leg: Leg, trace: CallTrace, context: CallContext) {
    const callId = randomUUID();
    const bounded = (text: string) => text.slice(0, MAX_PARAMETER_LENGTH);
    this.#incoming = incoming;
    this.#leg = leg;
    this.#trace = trace;
    this.#context = context;
    this.#log = context.log.child({ callId });
    const parameters = {
      from: bounded(userOf(parseAddress(incoming.from).uri)),
      to: bounded(userOf(incoming.uri)),
      sipCallId: bounded(incoming.callId),
      sourceAddress: incoming.source.address,
      forwardedBy: bounded(forwardersOf(incoming).join()),
    };
    this.#stream = new CallStream(context.attendant, callId, parameters, this.#log);
    this.#deadline = setTimeout(this.#goOnAlone.bind(this), ADMISSION_MS);

    this.#stream.on('message', this.#obey.bind(this)).on('lost', this.#goOnAlone.bind(this));
    this.#stream.on('open', () => {
      trace.deliverTo((sip) => {
        this.#stream.send({ event: 'sip', sip });
      });
    });
    this.#stream.on('audio', (audio) => {
      if (leg.rtp.playout.queuedMs < MAX_QUEUED_AUDIO_MS) leg.rtp.playout.play(audio);
    });
    const input = new CallerInput({
      sendAudio: this.#sendAudio.bind(this),
      sendKey: this.#stream.sendKey.bind(this.#stream),
    });
    leg.rtp.on('audio', (audio) => {
      if (!this.#isPutThrough) input.audio(audio);
    });
    leg.on('key', input.key.bind(input));
    leg.on('end', () => {
      // Does nothing if the call was answered or cancelled.
      incoming.reject(503);
      // Queued, so that the result of a transfer under way is still reported.
      this.#then(this.#leaveAttendant.bind(this));
    });
    incoming.cancelled.addEventListener('abort', leg.hangUp.bind(leg));
  }

  /** Sends a caller who is still with the attendant to the operator. Resolves when that has been tried. */
  release(): Promise<void> {
    this.#goOnAlone();
    return this.#steps;
  }

  #sendAudio(audio: Uint8Array): void {
    // Nobody listens while the far end rings, which may take longer than the dialogue did.
    if (this.#isTransferring) return;
    this.#pauses.hear(audio);
    const awaitsReply = this.#pauses.isInPause && this.#leg.rtp.playout.queuedMs === 0;
    this.#stream.sendAudio(audio, awaitsReply ? 1 : this.#context.packetsAtOnce());
  }

  #obey(message: ToGateway): void {
    const { playout } = this.#leg.rtp;
    switch (message.event) {
      case 'admit':
        if (this.#fallbacks) return;
        this.#fallbacks = [message.admit.fallbackExtension, message.admit.lastResortExtension ?? []].flat();
        clearTimeout(this.#deadline);
        this.#deadline = setTimeout(this.#goOnAlone.bind(this), MAX_ATTENDED_MS);
        this.#then(() => this.#leg.accept(this.#incoming));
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
    if (this.#isAlone || this.#isPutThrough) return;
    this.#isAlone = true;
    this.#log.warn(`Going on without the attendant: ${this.#fallbacks ? 'trying the operator' : 'refusing the call'}`);
    this.#leaveAttendant();
    this.#then(async () => {
      if (!this.#isPutThrough) this.#leg.rtp.playout.clear();
      for (const extension of this.#fallbacks ?? []) await this.#transfer(extension);
      if (!this.#isPutThrough) this.#leg.hangUp();
    });
  }

  async #transfer(extension: string): Promise<void> {
    if (this.#isPutThrough || this.#leg.ended.aborted) return;
    this.#isTransferring = true;
    const transferred = await this.#context.transfers.transfer(this.#leg, this.#incoming, extension, (callId) => {
      if (!this.#hasLeft) this.#context.traces.follow(callId, this.#trace);
    });
    this.#isTransferring = false;
    this.#log.info({ extension, ...transferred }, 'Transfer finished');
    this.#stream.send({ event: 'transferred', transferred });

    this.#isPutThrough = transferred.result === 'answered' || transferred.result === 'handed-off';
    if (!this.#isPutThrough) return;
    if (transferred.method === 'refer') this.#leg.hangUp();
    this.#leaveAttendant();
  }

  #leaveAttendant(): void {
    clearTimeout(this.#deadline);
    if (this.#hasLeft) return;
    this.#hasLeft = true;
    this.#stream.stop();
    const waitMs = this.#leg.ended.aborted && this.#fallbacks ? BYE_WAIT_MS : LINGER_MS;
    void waitAtMost(waitMs, this.#trace.finished).then(() => {
      this.#context.traces.forget(this.#trace);
      this.#stream.close();
    });
  }

  #then(step: () => Promise<void> | void): void {
    this.#steps = this.#steps.then(step).catch((error: unknown) => {
      this.#log.error(error, 'The call failed');
      this.#leg.hangUp();
    });
  }
}

/** Diversion lists those who forwarded a call (RFC 5806). History-Info lists the present target too, last (RFC 7044). */
function forwardersOf(call: IncomingCall): string[] {
  const listed = (header: string) => splitList(call.header(header) ?? '');
  const users = [...listed('Diversion'), ...listed('History-Info').slice(0, -1)].map((one) =>
    userOf(parseAddress(one).uri),
  );
  return [...new Set(users)].filter((user) => /^[^,]+$/.test(user));
}
