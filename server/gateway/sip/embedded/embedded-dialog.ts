import { isPrivate, parseAddress } from '../addresses.js';
import type { PhoneSystem } from '../phone-system.js';
import {
  isSuccess,
  type Content,
  type Dialog,
  type DialogEvents,
  type Headers,
  type Peer,
  type Reply,
} from '../signalling.js';
import type { ClientTransactions } from './client-transactions.js';
import {
  cseqOf,
  headerOf,
  joinedHeaderOf,
  withContent,
  type Header,
  type SipMessage,
  type SipRequest,
} from './message.js';
import type { ServerTransaction } from './server-transactions.js';
import { TRANSACTION_MS } from './timers.js';
import type { Transport } from './transport.js';

/** RFC 3261 section 12.1. `local` and `remote` are whole From and To values, tags included. */
export interface DialogState {
  callId: string;
  local: string;
  remote: string;
  contact: string;
  remoteTarget: string;
  routes: string[];
  localSequence: number;
  remoteSequence: number;
  /** The hop that the dialog was set up with. */
  peer: Peer;
}

interface Stack {
  transport: Transport;
  clients: ClientTransactions;
  phoneSystem: PhoneSystem;
  forget: () => void;
}

export function contactUriOf(message: SipMessage): string | undefined {
  const { uri } = parseAddress(headerOf(message, 'Contact') ?? '');
  return /^sips?:[!-~]+$/i.test(uri) ? uri : undefined;
}

export class EmbeddedDialog implements Dialog {
  readonly #state: DialogState;
  readonly #events: DialogEvents;
  readonly #stack: Stack;
  /** No request may be sent before our 200 is acknowledged (section 15). */
  #established: Promise<unknown> = Promise.resolve();
  #ack: SipRequest | undefined;
  #isOver = false;

  constructor(state: DialogState, events: DialogEvents, stack: Stack) {
    this.#state = state;
    this.#events = events;
    this.#stack = stack;
  }

  /** Sends the 200 that sets the dialog up. */
  accept(invite: ServerTransaction, content: Content): void {
    this.#established = this.#answerInvite(invite, 200, content);
  }

  /** Acknowledges the 200 that set the dialog up, with the same ACK for each repeat and the INVITE's credentials. */
  acknowledge(credentials: Headers): void {
    const peer = this.#nextHop();
    this.#ack ??= this.#stack.clients.withVia(this.#build('ACK', { headers: credentials }), peer);
    this.#stack.transport.send(this.#ack, peer);
  }

  async request(method: string, content?: Content): Promise<Reply> {
    await this.#established;
    return this.#isOver ? { status: 481 } : this.#send(method, content);
  }

  hangUp(): void {
    if (this.#isOver) return;
    this.#isOver = true;
    void this.#established.then(() => this.#send('BYE')).then(this.#stack.forget);
  }

  receive(transaction: ServerTransaction): void {
    const { request } = transaction;
    if (request.method === 'BYE') {
      transaction.respond(200);
      this.#stack.forget();
      if (this.#isOver) return;
      this.#isOver = true;
      this.#events.onEnd();
      return;
    }
    if (this.#isOver || cseqOf(request).number < this.#state.remoteSequence) {
      transaction.respond(this.#isOver ? 481 : 500);
      return;
    }
    this.#state.remoteSequence = cseqOf(request).number;
    const refreshesTarget = request.method === 'INVITE' || request.method === 'UPDATE';
    if (refreshesTarget) this.#state.remoteTarget = contactUriOf(request) ?? this.#state.remoteTarget;
    this.#events.onRequest({
      method: request.method,
      body: request.body,
      header: (name) => joinedHeaderOf(request, name),
      respond: (status, content) => {
        if (request.method === 'INVITE') void this.#answerInvite(transaction, status, content);
        else transaction.respond(status, refreshesTarget ? this.#withContact(content) : content);
      },
    });
  }

  /** Resolves at the ACK, or when the wait for it is over. */
  #answerInvite(invite: ServerTransaction, status: number, content?: Content): Promise<void> {
    invite.respond(status, this.#withContact(content));
    return new Promise((resolve) => {
      invite.onAck = (ack) => {
        resolve();
        if (this.#isOver || !isSuccess(status)) return;
        if (ack) {
          this.#events.onAck(ack.body);
        } else {
          this.hangUp();
          this.#events.onEnd();
        }
      };
    });
  }

  #send(method: string, content: Content = {}): Promise<Reply> {
    return this.#stack.phoneSystem.authorizing(method, (credentials) =>
      this.#sendOnce(method, { ...content, headers: { ...content.headers, ...credentials } }),
    );
  }

  #sendOnce(method: string, content: Content): Promise<Reply> {
    this.#state.localSequence++;
    const request = this.#build(method, method === 'BYE' ? content : this.#withContact(content));
    const { clients, transport } = this.#stack;
    const peer = this.#nextHop();
    if (method !== 'INVITE') return clients.send(request, peer);
    const ack = clients.withVia(this.#build('ACK'), peer);
    const onSuccess = () => {
      transport.send(ack, peer);
    };
    return clients.send(request, peer, { cancel: AbortSignal.timeout(TRANSACTION_MS), onSuccess });
  }

  #build(method: string, content?: Content): SipRequest {
    const { callId, local, remote, remoteTarget, routes, localSequence } = this.#state;
    const headers: Header[] = [
      ...routes.map((route): Header => ['Route', route]),
      ['From', local],
      ['To', remote],
      ['Call-ID', callId],
      ['CSeq', `${localSequence} ${method}`],
    ];
    return { method, uri: remoteTarget, ...withContent(headers, content) };
  }

  #withContact(content: Content = {}): Content {
    return { ...content, headers: { Contact: this.#state.contact, ...content.headers } };
  }

  /** The connection that the call came on, while it lasts; otherwise the outbound proxy, the first route, or the far end itself. */
  #nextHop(): Peer {
    const { peer, routes, remoteTarget } = this.#state;
    if (this.#stack.transport.isConnectedTo(peer)) return peer;
    const hop = this.#stack.phoneSystem.firstHop(routes[0] ? parseAddress(routes[0]).uri : remoteTarget) ?? peer;
    const isBehindNat = isPrivate(hop) && !isPrivate(peer);
    // What began over TLS never goes on in the clear.
    return isBehindNat || (peer.transport === 'tls' && hop.transport !== 'tls') ? peer : hop;
  }
}
