import { parameterOf } from '../addresses.js';
import type { Peer, Reply } from '../signalling.js';
import { randomToken } from './identifiers.js';
import {
  cseqOf,
  headersNamed,
  joinedHeaderOf,
  listOf,
  type SipMessage,
  type SipRequest,
  type SipResponse,
} from './message.js';
import { after, retransmit, T2_MS, TRANSACTION_MS } from './timers.js';
import type { Transport } from './transport.js';

/** Marks a branch as unique (RFC 3261 section 8.1.1.7). */
const BRANCH_COOKIE = 'z9hG4bK';

type Sender = Pick<Transport, 'send' | 'ownAddress'>;

interface InviteOptions {
  cancel: AbortSignal;
  /** Called for every 2xx, repeats included, since each needs an ACK. */
  onSuccess: (response: SipResponse, source: Peer) => void;
}

/** Sends requests, and repeats them over UDP until they are answered (RFC 3261 section 17.1). */
export class ClientTransactions {
  readonly #transport: Sender;
  readonly #receivers = new Map<string, (response: SipResponse, source: Peer) => void>();

  constructor(transport: Sender) {
    this.#transport = transport;
  }

  receive(response: SipResponse, source: Peer): void {
    this.#receivers.get(keyOf(response))?.(response, source);
  }

  withVia(request: SipRequest, peer: Peer): SipRequest {
    const { address, port } = this.#transport.ownAddress(peer.transport);
    const via = `SIP/2.0/${peer.transport.toUpperCase()} ${address}:${port};rport;branch=${BRANCH_COOKIE}${randomToken()}`;
    return { ...request, headers: [['Via', via], ['Max-Forwards', '70'], ...request.headers] };
  }

  send(request: SipRequest, peer: Peer, invite?: InviteOptions): Promise<Reply> {
    return this.#run(this.withVia(request, peer), peer, invite);
  }

  #run(request: SipRequest, peer: Peer, invite?: InviteOptions): Promise<Reply> {
    return new Promise((resolve) => {
      const key = keyOf(request);
      let state: 'trying' | 'proceeding' | 'done' = 'trying';
      const finish = (reply: Reply) => {
        if (state === 'done') return;
        state = 'done';
        stopRetransmitting();
        stopWaiting();
        // An INVITE's final response is repeated until our ACK gets through.
        after(invite ? TRANSACTION_MS : 0, () => this.#receivers.delete(key));
        resolve(reply);
      };
      const send = () => {
        this.#transport.send(request, peer, ({ message }) => {
          finish({ status: 503, failure: message });
        });
      };
      const resend = peer.transport === 'udp' ? send : () => undefined;
      const wait = () =>
        after(TRANSACTION_MS, () => {
          finish({ status: 408 });
        });
      const cancel = () => {
        if (state === 'done') return;
        void this.#run(sameTransaction('CANCEL', request, request), peer);
        stopWaiting = wait();
      };
      let stopRetransmitting = retransmit(resend, invite ? Infinity : T2_MS);
      let stopWaiting = wait();

      this.#receivers.set(key, (response, source) => {
        if (response.status >= 200) {
          if (response.status < 300) invite?.onSuccess(response, source);
          else if (invite) this.#transport.send(sameTransaction('ACK', request, response), peer);
          finish(replyOf(request, response, source));
        } else if (state === 'trying') {
          state = 'proceeding';
          stopRetransmitting();
          if (!invite) {
            stopRetransmitting = retransmit(resend, T2_MS, T2_MS);
            return;
          }
          // A ringing call waits as long as its caller likes, and only a ringing call can be cancelled (section 9.1).
          stopWaiting();
          if (invite.cancel.aborted) cancel();
          else invite.cancel.addEventListener('abort', cancel);
        }
      });
      send();
    });
  }
}

function replyOf(request: SipRequest, response: SipResponse, source: Peer): Reply {
  return {
    status: response.status,
    response: {
      source,
      body: response.body,
      header: (name) => joinedHeaderOf(response, name),
      request: { uri: request.uri, header: (name) => joinedHeaderOf(request, name) },
    },
  };
}

function keyOf(message: SipMessage): string {
  return [parameterOf(listOf(message, 'Via')[0] ?? '', 'branch'), cseqOf(message).method].join('\n');
}

/** A CANCEL, or the ACK of a failure: both share the INVITE's branch (sections 9.1 and 17.1.1.3). */
function sameTransaction(method: string, invite: SipRequest, toSource: SipMessage): SipRequest {
  const copied = headersNamed(invite, 'Via', 'Max-Forwards', 'From', 'Call-ID', 'Route');
  return {
    method,
    uri: invite.uri,
    headers: [...copied, ...headersNamed(toSource, 'To'), ['CSeq', `${cseqOf(invite).number} ${method}`]],
    body: '',
  };
}
