import { MAX_SIP_TEXT_LENGTH, type SipTrace } from '../stream/messages.js';
import type { Direction } from './sip/signalling.js';

const MAX_MESSAGES = 60;
/** Of those, so many are kept for the end of the call. */
const CLOSING_MESSAGES = 6;
const REMOVED = '[removed]';

/** The network vouches for a caller's number in the last three even when the caller has withheld it (RFC 3325). */
const SECRET_HEADERS = [
  'Authorization',
  'Proxy-Authorization',
  'Authentication-Info',
  'Proxy-Authentication-Info',
  'P-Asserted-Identity',
  'P-Preferred-Identity',
  'Remote-Party-ID',
];
/** With any lines that it is folded over. */
const SECRET_HEADER = new RegExp(`^((?:${SECRET_HEADERS.join('|')})[ \\t]*:)[^\\n]*(?:\\n[ \\t][^\\n]*)*`, 'gim');

/** A SIP message without what would let its reader guess a password, decrypt the audio or learn a withheld number. */
export function withoutSecrets(text: string): string {
  return text
    .replace(SECRET_HEADER, `$1 ${REMOVED}\r`)
    .replace(/(inline:|^k=|^a=key-mgmt:|^a=ice-pwd:)[^\r\n]*/gim, `$1${REMOVED}`)
    .replace(/(sips?:[^\s:@<>;]{1,256}:)[^\s:@<>;]{1,256}@/gi, `$1${REMOVED}@`);
}

/** The SIP messages of one call, those of its bridged legs included. */
export class CallTrace {
  /** Resolves when a BYE has had its final answer. */
  readonly finished: Promise<void>;
  readonly #startMs = performance.now();
  readonly #held: SipTrace[] = [];
  #deliver: (trace: SipTrace) => void = (trace) => this.#held.push(trace);
  #finish!: () => void;
  #count = 0;

  constructor(invite: string) {
    this.finished = new Promise((resolve) => (this.#finish = resolve));
    this.add('received', invite);
  }

  add(direction: Direction, text: string): void {
    const isClosing = /^CSeq *: *\d+ +BYE/im.test(text);
    if (this.#count >= MAX_MESSAGES - (isClosing ? 0 : CLOSING_MESSAGES)) return;
    this.#count++;
    const atMs = Math.round(performance.now() - this.#startMs);
    this.#deliver({ direction, atMs, text: withoutSecrets(text).slice(0, MAX_SIP_TEXT_LENGTH) });
    if (isClosing && /^SIP\/2\.0 (?!1|40[17])/.test(text)) this.#finish();
  }

  /** Gives the messages so far, and then each as it comes. */
  deliverTo(deliver: (trace: SipTrace) => void): void {
    this.#deliver = deliver;
    for (const trace of this.#held.splice(0)) deliver(trace);
  }
}

/** Hands each SIP message to the calls that it belongs to. A call that is bridged to another of our lines is in two. */
export class Traces {
  readonly #byCallId = new Map<string, Set<CallTrace>>();
  readonly #callIds = new WeakMap<CallTrace, string[]>();

  record(callId: string, direction: Direction, text: string): void {
    for (const trace of this.#byCallId.get(callId) ?? []) trace.add(direction, text);
  }

  follow(callId: string, trace: CallTrace): void {
    this.#byCallId.set(callId, (this.#byCallId.get(callId) ?? new Set()).add(trace));
    this.#callIds.set(trace, [...(this.#callIds.get(trace) ?? []), callId]);
  }

  forget(trace: CallTrace): void {
    for (const callId of this.#callIds.get(trace) ?? []) {
      const traces = this.#byCallId.get(callId);
      if (traces?.delete(trace) && traces.size === 0) this.#byCallId.delete(callId);
    }
  }
}
