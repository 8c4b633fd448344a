/*
 * What the gateway needs of a SIP stack: dialogs, and requests inside them. What the requests mean (offers, keys,
 * transfers) is decided above this line, once for all back ends.
 */

export interface Peer {
  address: string;
  port: number;
  transport: 'udp' | 'tcp' | 'tls';
}

export type Headers = Record<string, string>;
export type Direction = 'received' | 'sent';

export interface Content {
  headers?: Headers;
  body?: string;
}

/** What became of a request. Without a response the status is our own: 408 if none came, 503 if it could not be sent. */
export interface Reply {
  status: number;
  response?: {
    source: Peer;
    body: string;
    /** Repeated headers are joined by commas. */
    header(name: string): string | undefined;
    /** As it was sent. */
    request: { uri: string; header(name: string): string | undefined };
  };
  /** Why it could not be sent. */
  failure?: string;
}

export interface DialogRequest {
  method: string;
  body: string;
  header(name: string): string | undefined;
  respond(status: number, content?: Content): void;
}

export interface DialogEvents {
  /** Any request but ACK, CANCEL and BYE. It must be answered. */
  onRequest(request: DialogRequest): void;
  /** The body is an SDP answer, if our 200 held the offer. */
  onAck(body: string): void;
  /** The far end hung up, or can no longer be reached. Not called after `hangUp`. */
  onEnd(): void;
}

export interface Dialog {
  /** The status is 481 if the dialog is over. */
  request(method: string, content?: Content): Promise<Reply>;
  hangUp(): void;
}

export interface IncomingCall {
  callId: string;
  /** The From header, and the Request-URI. */
  from: string;
  uri: string;
  source: Peer;
  /** The whole INVITE. */
  text: string;
  /** Empty when the caller leaves the offer to us. */
  offer: string;
  cancelled: AbortSignal;
  /** Repeated headers are joined by commas. */
  header(name: string): string | undefined;
  reject(status: number, content?: Content): void;
  /** Resolves to undefined if the caller has gone. */
  answer(content: Required<Content>, events: DialogEvents): Promise<Dialog | undefined>;
}

export interface OutgoingCall {
  uri: string;
  /** The user part of From, already escaped. */
  fromUser: string;
  offer: string;
  callId?: string;
  /** Sends CANCEL. The result is then 487, and a call answered too late is hung up. */
  cancel: AbortSignal;
}

export interface DialResult extends Reply {
  /** If it was answered. */
  dialog?: Dialog | undefined;
}

export interface SignallingEvents {
  onCall(call: IncomingCall): void;
  /** Decides the answer to OPTIONS, by which a phone system learns where to send calls. */
  canTakeCalls(): boolean;
  /** Why calls cannot arrive, or null once they can. */
  onHealth(problem: string | null): void;
  /** Who may send requests outside a dialog. Without this, anyone may. */
  isPeer?(address: string): boolean;
  /** Such a request came from someone else, and has been answered with 403. */
  onStranger?(source: Peer): void;
  /** A connection that we made has closed. */
  onConnectionLost?(): void;
  /** Every message, as it is on the wire. */
  onWire?(callId: string, direction: Direction, text: string): void;
}

export interface Signalling {
  start(events: SignallingEvents): Promise<void>;
  dial(call: OutgoingCall, events: DialogEvents): Promise<DialResult>;
  /** A request outside any dialog. `headers` has its From, To, Call-ID and CSeq. */
  request(method: 'REGISTER' | 'OPTIONS', uri: string, headers: Headers): Promise<Reply>;
  /** Where `peer` can reach us. */
  addressSeenBy(peer: Peer): Peer;
  close(): Promise<void>;
}

export const ALLOWED_METHODS = 'INVITE, ACK, CANCEL, BYE, OPTIONS, INFO, UPDATE, NOTIFY';

export function sdpContent(sdp: string, headers?: Content['headers']): Required<Content> {
  return { headers: { 'Content-Type': 'application/sdp', Allow: ALLOWED_METHODS, ...headers }, body: sdp };
}

/** The answer to a request outside a dialog, or undefined for an INVITE that is to be offered as a call. */
export function statusOutsideDialog(method: string, source: Peer, events: SignallingEvents): number | undefined {
  if (events.isPeer?.(source.address) === false) {
    events.onStranger?.(source);
    return 403;
  }
  if (method === 'INVITE') return undefined;
  if (method === 'OPTIONS') return events.canTakeCalls() ? 200 : 503;
  // An extension is told of its voicemail unasked.
  return method === 'NOTIFY' ? 200 : 405;
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

/** After either of these, a dialog is over (RFC 3261 section 12.2.1.2). */
export function isGone(status: number): boolean {
  return status === 408 || status === 481;
}
