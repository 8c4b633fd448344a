import { isIPv4 } from 'node:net';
import type { Logger } from 'pino';
import { escapeUser, hostPartOf, isPort, parameterOf, splitList } from '../addresses.js';
import { PhoneSystem } from '../phone-system.js';
import {
  ALLOWED_METHODS,
  sdpContent,
  statusOutsideDialog,
  type DialogEvents,
  type DialResult,
  type Headers,
  type OutgoingCall,
  type Peer,
  type Reply,
  type Signalling,
  type SignallingEvents,
} from '../signalling.js';
import { ClientTransactions } from './client-transactions.js';
import { contactUriOf, EmbeddedDialog, type DialogState } from './embedded-dialog.js';
import { dialogId, randomToken, tagOf } from './identifiers.js';
import {
  cseqOf,
  headerOf,
  joinedHeaderOf,
  listOf,
  withContent,
  type SipMessage,
  type SipRequest,
  type SipResponse,
} from './message.js';
import { ServerTransactions, type ServerTransaction } from './server-transactions.js';
import { Transport, type Listener } from './transport.js';

/** A SIP user agent in this process. */
export class EmbeddedSignalling implements Signalling {
  readonly #phoneSystem: PhoneSystem;
  readonly #transport: Transport;
  readonly #servers: ServerTransactions;
  readonly #clients: ClientTransactions;
  readonly #dialogs = new Map<string, EmbeddedDialog>();
  /** The socket that the registrar says our requests come from, and the name and address that it goes by. */
  #seen: { as: Peer; by: string[] } | undefined;
  #events!: SignallingEvents;

  constructor(listener: Listener, log: Logger, phoneSystem = new PhoneSystem()) {
    this.#phoneSystem = phoneSystem;
    this.#transport = new Transport(
      listener,
      {
        onMessage: this.#receive.bind(this),
        onWire: (message, direction, text) => this.#events.onWire?.(headerOf(message, 'Call-ID')!, direction, text),
        onConnectionLost: () => this.#events.onConnectionLost?.(),
        isPeer: (address) => this.#events.isPeer?.(address) ?? true,
      },
      log,
    );
    this.#servers = new ServerTransactions(this.#transport);
    this.#clients = new ClientTransactions(this.#transport);
  }

  async start(events: SignallingEvents): Promise<void> {
    this.#events = events;
    await this.#transport.listen();
    events.onHealth(null);
  }

  async dial(call: OutgoingCall, events: DialogEvents): Promise<DialResult> {
    const { uri, cancel, callId = randomToken() } = call;
    const peer = this.#phoneSystem.firstHop(uri);
    if (!peer) return { status: 416 };
    const localTag = randomToken();
    const caller = this.#phoneSystem.callerHeaders(uri, call.fromUser, this.addressSeenBy(peer).address);
    const local = `${caller.From};tag=${localTag}`;
    const contact = this.#contactFor(peer);
    const common = { ...caller, From: local, To: `<${uri}>`, 'Call-ID': callId, Contact: contact };
    const answerers = new Map<string, EmbeddedDialog>();
    let localSequence = 0;

    const reply = await this.#phoneSystem.authorizing<Reply>('INVITE', async (credentials) => {
      if (cancel.aborted) return { status: 487 };
      const onSuccess = (response: SipResponse, source: Peer) => {
        const id = dialogId(response, localTag, tagOf(response, 'To'));
        const state = {
          ...{ callId, local, contact, localSequence, remoteSequence: 0 },
          remote: headerOf(response, 'To')!,
          remoteTarget: contactUriOf(response) ?? uri,
          routes: listOf(response, 'Record-Route').reverse(),
          peer: { ...peer, address: source.address },
        };
        const isNew = !answerers.has(id);
        if (isNew) answerers.set(id, this.#addDialog(id, state, events));
        answerers.get(id)!.acknowledge(credentials);
        // A forked call can be answered twice (RFC 3261 section 13.2.2.4).
        if (isNew && (cancel.aborted || answerers.size > 1)) answerers.get(id)!.hangUp();
      };
      const headers = Object.entries({ ...common, CSeq: `${++localSequence} INVITE`, ...credentials });
      const invite = { method: 'INVITE', uri, ...withContent(headers, sdpContent(call.offer)) };
      return this.#clients.send(invite, peer, { cancel, onSuccess });
    });
    const [dialog] = answerers.values();
    if (cancel.aborted) return { status: 487 };
    return { ...reply, dialog };
  }

  async request(method: string, uri: string, headers: Headers): Promise<Reply> {
    const peer = this.#phoneSystem.firstHop(uri);
    if (!peer) return { status: 416 };
    const reply = await this.#clients.send({ method, uri, headers: Object.entries(headers), body: '' }, peer);
    if (reply.response && (method === 'REGISTER' || this.#seen)) this.#learnAddress(peer, reply.response);
    return reply;
  }

  addressSeenBy({ address, transport }: Peer): Peer {
    const seen = this.#seen;
    return seen?.as.transport === transport && seen.by.includes(address)
      ? seen.as
      : this.#transport.ownAddress(transport);
  }

  close(): Promise<void> {
    return this.#transport.close();
  }

  /** RFC 3581. Giving that socket as our Contact brings calls back through a NAT, or over our own connection. */
  #learnAddress(peer: Peer, response: NonNullable<Reply['response']>): void {
    const [via = ''] = splitList(response.header('Via') ?? '');
    const address = parameterOf(via, 'received') ?? this.#transport.ownAddress(peer.transport).address;
    const port = Number(parameterOf(via, 'rport'));
    if (!isIPv4(address) || !isPort(port)) return;
    this.#seen = { as: { ...peer, address, port }, by: [peer.address, response.source.address] };
  }

  #receive(message: SipMessage, source: Peer, text: string): void {
    if ('status' in message) {
      this.#clients.receive(message, source);
      return;
    }
    const localTag = tagOf(message, 'To');
    const dialog = this.#dialogs.get(dialogId(message, localTag, tagOf(message, 'From')));
    const status = localTag === undefined ? statusOutsideDialog(message.method, source, this.#events) : 481;
    const isKnown = dialog !== undefined || message.method === 'ACK' || this.#servers.has(message);
    if (!isKnown && (status === 403 || status === 481)) {
      this.#servers.refuse(message, source, status);
      return;
    }
    const transaction = this.#servers.receive(message, source);
    if (!transaction) return;
    const required = unsupportedOptionsOf(message);
    if (required) transaction.respond(420, { headers: { Unsupported: required } });
    else if (dialog) dialog.receive(transaction);
    else if (status) transaction.respond(status, { headers: { Allow: ALLOWED_METHODS } });
    else this.#offerCall(transaction, text);
  }

  #offerCall(invite: ServerTransaction, text: string): void {
    const { request, source, localTag } = invite;
    const remoteTarget = contactUriOf(request);
    if (!remoteTarget) {
      invite.respond(400);
      return;
    }
    const state: DialogState = {
      callId: headerOf(request, 'Call-ID')!,
      local: `${headerOf(request, 'To')!};tag=${localTag}`,
      remote: headerOf(request, 'From')!,
      contact: this.#contactFor(source),
      remoteTarget,
      routes: listOf(request, 'Record-Route'),
      localSequence: 0,
      remoteSequence: cseqOf(request).number,
      peer: source,
    };
    const cancellation = new AbortController();
    invite.onCancel = () => {
      cancellation.abort();
    };
    this.#events.onCall({
      callId: state.callId,
      from: state.remote,
      uri: request.uri,
      source,
      text,
      offer: request.body,
      cancelled: cancellation.signal,
      header: (name) => joinedHeaderOf(request, name),
      reject: invite.respond.bind(invite),
      answer: (content, events) => {
        if (invite.isAnswered) return Promise.resolve(undefined);
        const dialog = this.#addDialog(dialogId(request, localTag, tagOf(request, 'From')), state, events);
        dialog.accept(invite, content);
        return Promise.resolve(dialog);
      },
    });
    invite.respond(100);
  }

  #addDialog(id: string, state: DialogState, events: DialogEvents): EmbeddedDialog {
    const forget = () => this.#dialogs.delete(id);
    const stack = { transport: this.#transport, clients: this.#clients, phoneSystem: this.#phoneSystem, forget };
    const dialog = new EmbeddedDialog(state, events, stack);
    this.#dialogs.set(id, dialog);
    return dialog;
  }

  #contactFor(peer: Peer): string {
    const user = escapeUser(this.#phoneSystem.settings.account?.user ?? 'putthrough');
    return `<sip:${user}@${hostPartOf(this.addressSeenBy(peer))}>`;
  }
}

function unsupportedOptionsOf(request: SipRequest): string {
  return listOf(request, 'Require')
    .filter((option) => option !== 'timer')
    .join(', ');
}
