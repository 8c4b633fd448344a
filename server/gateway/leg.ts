import { EventEmitter } from 'node:events';
import { watchForDeadMedia } from './dead-media.js';
import { KEYS } from './rtp/keys.js';
import type { RtpSession } from './rtp/rtp-session.js';
import { LocalDescription, readRemoteMedia, type RemoteMedia } from './rtp/sdp.js';
import { isTooBrief, SessionTimer, TOO_BRIEF } from './session-timer.js';
import {
  ALLOWED_METHODS,
  isSuccess,
  sdpContent,
  type Content,
  type Dialog,
  type DialogEvents,
  type DialogRequest,
  type IncomingCall,
  type OutgoingCall,
  type Signalling,
} from './sip/signalling.js';

/** One SIP dialog with its audio, whichever end called. A `notify` or `refer` listener must answer the request. */
export class Leg extends EventEmitter<{ key: [string]; notify: [DialogRequest]; refer: [DialogRequest]; end: [] }> {
  readonly rtp: RtpSession;
  readonly #description: LocalDescription;
  readonly #ending = new AbortController();
  readonly #dialogEvents: DialogEvents = {
    onRequest: this.#handleRequest.bind(this),
    onAck: this.#handleAck.bind(this),
    onEnd: this.hangUp.bind(this),
  };
  readonly #sessionTimer = new SessionTimer({
    refresh: this.#refresh.bind(this),
    hangUp: this.hangUp.bind(this),
  });
  #dialog: Dialog | undefined;
  #remote: RemoteMedia | undefined;
  #signallingAddress: string | undefined;
  #isAwaitingAnswer = false;
  #mustBeEncrypted: boolean;
  #unacknowledgedSinceMs: number | undefined;

  /** With `isEncrypted`, or once the far end has insisted on SRTP, the leg takes nothing less. */
  constructor(rtp: RtpSession, { isEncrypted = false } = {}) {
    super();
    this.#mustBeEncrypted = isEncrypted;
    this.rtp = rtp;
    this.#description = new LocalDescription(rtp.local);
    rtp.on('key', (key) => this.emit('key', key));
  }

  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  /** Not if the far end only prefers SRTP (RFC 8643), since it would have taken a plain call as well. */
  get mustBeEncrypted(): boolean {
    return this.#mustBeEncrypted;
  }

  /** How long ago we answered a caller who has sent neither an ACK nor any audio. */
  get halfOpenMs(): number {
    return this.#unacknowledgedSinceMs && !this.rtp.hasHeardPacket
      ? performance.now() - this.#unacknowledgedSinceMs
      : 0;
  }

  async accept(call: IncomingCall): Promise<void> {
    if (this.ended.aborted) return;
    this.#signallingAddress = call.source.address;
    const sdp = this.#negotiate(call.offer);
    if (sdp === undefined) call.reject(488);
    const content = sdp === undefined ? undefined : sdpContent(sdp, this.#sessionTimer.accept(call));
    this.#unacknowledgedSinceMs = performance.now();
    this.#adopt(content && (await call.answer(content, this.#dialogEvents)));
  }

  /** Resolves to the final SIP status. Hanging up meanwhile cancels the call. */
  async dial(signalling: Signalling, call: Omit<OutgoingCall, 'offer' | 'cancel'>): Promise<number> {
    const outgoing = { ...call, offer: this.#description.firstOffer(this.#mustBeEncrypted), cancel: this.ended };
    const { status, response, dialog } = await signalling.dial(outgoing, this.#dialogEvents);
    this.#signallingAddress = response?.source.address;
    this.#adopt(dialog);
    if (!dialog || this.#takeAnswer(response?.body ?? '')) return status;
    this.hangUp();
    return 488;
  }

  async request(method: string, content?: Content): Promise<number> {
    return (await this.#dialog?.request(method, content))?.status ?? 481;
  }

  hangUp(): void {
    this.#dialog?.hangUp();
    if (this.ended.aborted) return;
    this.#ending.abort();
    this.#sessionTimer.stop();
    this.rtp.close();
    this.emit('end');
  }

  async #refresh(method: string, headers: Content['headers']): Promise<number> {
    if (method !== 'INVITE') return this.request(method, { headers });
    const reply = await this.#dialog?.request(method, sdpContent(this.#description.latest(), headers));
    // The answer may have a new port or key, though our offer has not changed.
    if (reply?.response && isSuccess(reply.status)) this.#takeAnswer(reply.response.body);
    return reply?.status ?? 481;
  }

  #adopt(dialog: Dialog | undefined): void {
    this.#dialog = dialog;
    if (!dialog || this.ended.aborted) this.hangUp();
    else watchForDeadMedia(this);
  }

  /** Our answer to an offer, or our own offer if there is none. Undefined if we cannot accept it. */
  #negotiate(offer: string): string | undefined {
    this.#isAwaitingAnswer = offer.trim() === '';
    if (this.#isAwaitingAnswer) {
      return this.#remote
        ? this.#description.laterOffer(this.#remote)
        : this.#description.firstOffer(this.#mustBeEncrypted);
    }
    const remote = readRemoteMedia(offer);
    return remote && this.#connect(remote) ? this.#description.answer(remote) : undefined;
  }

  #takeAnswer(sdp: string): boolean {
    const remote = readRemoteMedia(sdp);
    // If we offered no key, the far end could not read what we encrypted.
    return remote !== undefined && this.#connect(this.#description.hasKey ? remote : { ...remote, sdes: undefined });
  }

  #connect(remote: RemoteMedia): boolean {
    if (this.#mustBeEncrypted && !remote.sdes) return false;
    this.#mustBeEncrypted ||= remote.sdes !== undefined && remote.protocol === 'RTP/SAVP';
    this.rtp.connect((this.#remote = remote), this.#signallingAddress);
    return true;
  }

  #handleAck(body: string): void {
    this.#unacknowledgedSinceMs = undefined;
    // An ACK cannot be refused, so an answer that we cannot use ends the call (RFC 3261 section 13.2.2.4).
    if (this.#isAwaitingAnswer && !this.#takeAnswer(body)) this.hangUp();
    this.#isAwaitingAnswer = false;
  }

  #changeSession(request: DialogRequest): void {
    if (isTooBrief(request)) {
      request.respond(TOO_BRIEF.status, TOO_BRIEF.content);
    } else if (request.method === 'UPDATE' && !request.body.trim()) {
      request.respond(200, { headers: this.#sessionTimer.accept(request) });
    } else {
      const sdp = this.#negotiate(request.body);
      if (sdp === undefined) request.respond(488);
      else request.respond(200, sdpContent(sdp, this.#sessionTimer.accept(request)));
    }
  }

  #handleRequest(request: DialogRequest): void {
    const { method } = request;
    if (method === 'INVITE' || method === 'UPDATE') {
      this.#changeSession(request);
    } else if (method === 'INFO') {
      request.respond(200);
      const key = keyInInfo(request);
      if (key) this.emit('key', key);
    } else if (method === 'NOTIFY') {
      if (!this.emit('notify', request)) request.respond(200);
    } else if (method === 'OPTIONS') {
      request.respond(200);
    } else if (method !== 'REFER' || !this.emit('refer', request)) {
      request.respond(405, { headers: { Allow: ALLOWED_METHODS } });
    }
  }
}

/** "Signal=5" as application/dtmf-relay, or "5" as application/dtmf. Some phones send * and # as 10 and 11. */
function keyInInfo(request: DialogRequest): string | undefined {
  if (!/^application\/dtmf/i.test(request.header('Content-Type') ?? '')) return undefined;
  const signal = /^(?:Signal *= *)?(\d{1,2}|[*#A-D]) *$/im.exec(request.body)?.[1]?.toUpperCase();
  return signal && /\d/.test(signal) ? KEYS[Number(signal)] : signal;
}
