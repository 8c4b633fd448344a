import { DEFAULT_PORTS, isPort, parameterOf } from '../addresses.js';
import type { Content, Peer } from '../signalling.js';
import { randomToken, tagOf } from './identifiers.js';
import {
  cseqOf,
  headerOf,
  headersNamed,
  listOf,
  SipSyntaxError,
  withContent,
  type Header,
  type SipRequest,
  type SipResponse,
} from './message.js';
import { after, retransmit, T2_MS, TRANSACTION_MS } from './timers.js';
import type { Transport } from './transport.js';

const MAX_TRANSACTIONS = 20_000;

type Sender = Pick<Transport, 'send'>;

/** One received request and its responses (RFC 3261 section 17.2). */
export class ServerTransaction {
  readonly request: SipRequest;
  readonly source: Peer;
  readonly localTag: string;
  onCancel: (() => void) | undefined;
  /** Called once a final response to an INVITE is acknowledged, or with nothing if it never is. */
  onAck: ((ack?: SipRequest) => void) | undefined;
  readonly #transport: Sender;
  readonly #onExpiry: () => void;
  readonly #returnPath: { vias: string[]; peer: Peer };
  #response: SipResponse | undefined;
  #stopRetransmitting: (() => void) | undefined;
  #stopWaiting: (() => void) | undefined;

  constructor(request: SipRequest, source: Peer, transport: Sender, onExpiry: () => void) {
    this.request = request;
    this.source = source;
    this.localTag = tagOf(request, 'To') ?? randomToken();
    this.#transport = transport;
    this.#onExpiry = onExpiry;
    this.#returnPath = returnPathOf(request, source);
  }

  get isAnswered(): boolean {
    return (this.#response?.status ?? 0) >= 200;
  }

  respond(status: number, content?: Content): void {
    if (this.isAnswered) return;
    this.#response = responseTo(this.request, this.#returnPath.vias, this.localTag, status, content);
    this.resend();
    if (status < 200) return;

    if (this.request.method === 'INVITE') {
      // A 2xx is repeated over TCP too, since a later hop may be UDP (section 13.3.1.4).
      const repeats = status < 300 || this.source.transport === 'udp';
      this.#stopRetransmitting = retransmit(() => {
        if (repeats) this.resend();
      }, T2_MS);
    }
    this.#stopWaiting = after(TRANSACTION_MS, this.expire.bind(this));
  }

  expire(): void {
    this.#stopWaiting?.();
    this.acknowledge();
    this.#onExpiry();
  }

  resend(): void {
    if (this.#response) this.#transport.send(this.#response, this.#returnPath.peer);
  }

  acknowledge(ack?: SipRequest): void {
    if (!this.#stopRetransmitting) return;
    this.#stopRetransmitting();
    this.#stopRetransmitting = undefined;
    this.onAck?.(ack);
  }
}

/** Absorbs repeated requests, and matches each ACK and CANCEL to its INVITE. */
export class ServerTransactions {
  readonly #transport: Sender;
  readonly #transactions = new Map<string, ServerTransaction>();

  constructor(transport: Sender) {
    this.#transport = transport;
  }

  has(request: SipRequest): boolean {
    return this.#transactions.has(keyOf(request, request.method));
  }

  /** Answers once and keeps nothing, so that a flood takes no room and is not multiplied (section 8.2.7). */
  refuse(request: SipRequest, source: Peer, status: number): void {
    const { vias, peer } = returnPathOf(request, source);
    this.#transport.send(responseTo(request, vias, 'stateless', status), peer);
  }

  /** Returns a transaction if the request is new and needs an answer. */
  receive(request: SipRequest, source: Peer): ServerTransaction | undefined {
    if (request.method === 'ACK') {
      this.#transactions.get(keyOf(request, 'INVITE'))?.acknowledge(request);
      return undefined;
    }
    const key = keyOf(request, request.method);
    const known = this.#transactions.get(key);
    known?.resend();
    if (known) return undefined;
    // The oldest was answered long ago, and only waits for repeats.
    if (this.#transactions.size >= MAX_TRANSACTIONS) this.#transactions.values().next().value?.expire();

    const transaction = new ServerTransaction(request, source, this.#transport, () => this.#transactions.delete(key));
    this.#transactions.set(key, transaction);
    if (request.method !== 'CANCEL') return transaction;

    const invite = this.#transactions.get(keyOf(request, 'INVITE'));
    transaction.respond(invite ? 200 : 481);
    if (invite && !invite.isAnswered) {
      invite.respond(487);
      invite.onCancel?.();
    }
    return undefined;
  }
}

function responseTo(request: SipRequest, vias: string[], tag: string, status: number, content?: Content): SipResponse {
  const to = headerOf(request, 'To')!;
  const headers: Header[] = [
    ...vias.map((via): Header => ['Via', via]),
    ...headersNamed(request, 'Record-Route', 'From', 'Call-ID', 'CSeq'),
    ['To', status === 100 || tagOf(request, 'To') ? to : `${to};tag=${tag}`],
  ];
  return { status, ...withContent(headers, content) };
}

/** Not the Via branch: the ACK of a 2xx has a new one, and a request that forked back to us must not count twice. */
function keyOf(request: SipRequest, method: string): string {
  return [headerOf(request, 'Call-ID'), tagOf(request, 'From'), cseqOf(request).number, method].join('\n');
}

/** Responses go to the address that the request came from (section 18.2), and with rport to its port (RFC 3581). */
function returnPathOf(request: SipRequest, source: Peer): { vias: string[]; peer: Peer } {
  const [top = '', ...others] = listOf(request, 'Via');
  const [, host, port = DEFAULT_PORTS[source.transport]] = /^SIP\/2\.0\/\w+\s+([^\s;:]+)(?::(\d+))?/i.exec(top) ?? [];
  if (!host || !isPort(Number(port))) throw new SipSyntaxError('Via is malformed');
  const wantsSourcePort = parameterOf(top, 'rport') !== undefined;
  const received = wantsSourcePort || host !== source.address ? `;received=${source.address}` : '';
  return {
    vias: [top.replace(/;rport(?=;|$)/i, `;rport=${source.port}`) + received, ...others],
    peer: wantsSourcePort || source.transport !== 'udp' ? source : { ...source, port: Number(port) },
  };
}
