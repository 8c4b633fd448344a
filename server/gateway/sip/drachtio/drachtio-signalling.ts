import type { Socket } from 'node:net';
import { DEFAULT_PORTS } from '../addresses.js';
import { PhoneSystem } from '../phone-system.js';
import {
  ALLOWED_METHODS,
  sdpContent,
  statusOutsideDialog,
  type Headers,
  type Peer,
  type Reply,
  type DialogEvents,
  type DialResult,
  type IncomingCall,
  type OutgoingCall,
  type Signalling,
  type SignallingEvents,
} from '../signalling.js';
import { closeWhenFrozen, watchMessages } from './control-socket.js';
import { DrachtioDialog } from './drachtio-dialog.js';
import {
  createSrf,
  replyOf,
  sourceOf,
  type ReconnectOptions,
  type SrfDialog,
  type SrfRequest,
  type SrfResponse,
} from './srf.js';

const MAX_RETRY_MS = 2000;

export interface DrachtioServer {
  host: string;
  port: number;
  secret: string;
}

/** SIP by way of a drachtio-server, which runs the transports and transactions. */
export class DrachtioSignalling implements Signalling {
  readonly #srf = createSrf();
  readonly #server: DrachtioServer;
  readonly #phoneSystem: PhoneSystem;
  readonly #reconnect: ReconnectOptions = { retryMaxDelay: MAX_RETRY_MS };
  /** Ends each dialog and unanswered call. The library would leave them waiting for ever when the server goes. */
  readonly #onDisconnect = new Set<() => void>();
  /** Where the server listens, as in `udp/192.0.2.1:5060,tls/192.0.2.1:5061`, with its external address if it has one. */
  #listeners = '';
  #socket: Socket | undefined;
  #isAuthenticated = false;
  #isClosed = false;

  constructor(server: DrachtioServer, phoneSystem = new PhoneSystem()) {
    this.#phoneSystem = phoneSystem;
    this.#server = server;
  }

  /** The library throws at any request without a socket, and says that it has lost one only a moment later. */
  get #isConnected(): boolean {
    return this.#isAuthenticated && this.#socket?.destroyed === false;
  }

  /** Resolves at once, and keeps trying to connect until closed. */
  start(events: SignallingEvents): Promise<void> {
    const server = `drachtio-server at ${this.#server.host}:${this.#server.port}`;
    const report = (problem: string | null) => {
      if (!this.#isClosed) events.onHealth(problem);
    };
    const unreachable = `Cannot reach ${server}; still trying`;
    this.#srf.on('connect', (error: Error | null, listeners?: string) => {
      this.#listeners = listeners ?? '';
      this.#isAuthenticated = !error;
      if (this.#isClosed) void this.close();
      report(error && `${server} refused the secret: check PUTTHROUGH_DRACHTIO_SECRET`);
    });
    this.#srf.on('error', ({ syscall }: NodeJS.ErrnoException) => {
      // The server also drops the socket after a wrong secret, and that is the cause to leave standing.
      if (syscall !== 'read' && syscall !== 'write') report(unreachable);
    });
    this.#srf.on('close', () => {
      if (this.#isAuthenticated) report(unreachable);
      this.#isAuthenticated = false;
      for (const end of this.#onDisconnect) end();
      this.#onDisconnect.clear();
    });
    const receive = (request: SrfRequest, response: SrfResponse) => {
      const isStray = /;\s*tag=/i.test(request.get('To') ?? '');
      const status = isStray ? 481 : statusOutsideDialog(request.method, sourceOf(request), events);
      if (status) response.send(status, { headers: { Allow: ALLOWED_METHODS } });
      else if (request.get('Contact')) events.onCall(this.#incomingCall(request, response));
      else response.send(400);
    };
    for (const method of ['invite', 'options', 'notify'] as const) this.#srf[method](receive);
    this.#srf.connect({ ...this.#server, reconnect: this.#reconnect });
    const wire = this.#srf.app.client.wp.on('connect', (socket: Socket) => (this.#socket = socket));
    closeWhenFrozen(wire);
    watchMessages(wire, (...message) => events.onWire?.(...message));
    return Promise.resolve();
  }

  dial(call: OutgoingCall, events: DialogEvents): Promise<DialResult> {
    // The server puts its own address in place of "localhost".
    const caller = this.#phoneSystem.callerHeaders(call.uri, call.fromUser, 'localhost');
    const headers = { ...sdpContent(call.offer).headers, ...caller, ...(call.callId && { 'Call-ID': call.callId }) };
    return this.#phoneSystem.authorizing<DialResult>('INVITE', (credentials, previous) =>
      this.#invite(call, { ...headers, ...sequelTo(previous), ...credentials }, events),
    );
  }

  request(method: string, uri: string, headers: Headers): Promise<Reply> {
    return this.#whileConnected((finish) => {
      this.#srf.request(uri, { method, headers, proxy: this.#phoneSystem.proxyUri }, (error, sent) => {
        if (!sent) finish(replyOf(error));
        sent?.on('response', (response: SrfResponse) => {
          if (response.status >= 200) finish(replyOf(null, response));
        });
      });
    });
  }

  addressSeenBy({ transport }: Peer): Peer {
    const [, address = 'localhost', port] = new RegExp(`${transport}/([\\d.]+):(\\d+)`).exec(this.#listeners) ?? [];
    return { address, port: Number(port ?? DEFAULT_PORTS[transport]), transport };
  }

  close(): Promise<void> {
    this.#isClosed = true;
    // The library reads this object before each retry, and has no other way to stop them.
    this.#reconnect.maxAttempts = 1;
    if (this.#isConnected) this.#srf.disconnect();
    this.#isAuthenticated = false;
    return Promise.resolve();
  }

  /** Runs a request, which fails if the server is or goes away. */
  #whileConnected(run: (finish: (result: DialResult) => void) => void): Promise<DialResult> {
    return new Promise((resolve) => {
      const finish = (result: DialResult = { status: 503, failure: 'drachtio-server is away' }) => {
        this.#onDisconnect.delete(finish);
        resolve(result);
      };
      this.#onDisconnect.add(finish);
      if (this.#isConnected) run(finish);
      else finish();
    });
  }

  async #invite({ uri, offer, cancel }: OutgoingCall, headers: Headers, events: DialogEvents): Promise<DialResult> {
    let invite: SrfRequest | undefined;
    const sendCancel = () => {
      if (this.#isConnected) invite?.cancel();
    };
    const cbRequest = (_error: unknown, sent?: SrfRequest) => {
      invite = sent;
      if (cancel.aborted) sendCancel();
    };
    cancel.addEventListener('abort', sendCancel);
    const result = await this.#whileConnected((finish) => {
      const options = { localSdp: offer, headers, proxy: this.#phoneSystem.proxyUri };
      this.#srf.createUAC(uri, options, { cbRequest }, (error, dialog) => {
        finish({ ...replyOf(error, dialog?.res), dialog: dialog && this.#adopt(dialog, events) });
      });
    });
    cancel.removeEventListener('abort', sendCancel);
    if (cancel.aborted) result.dialog?.hangUp();
    return cancel.aborted ? { status: 487 } : result;
  }

  #incomingCall(request: SrfRequest, response: SrfResponse): IncomingCall {
    const cancellation = new AbortController();
    const cancel = () => {
      this.#onDisconnect.delete(cancel);
      cancellation.abort();
    };
    this.#onDisconnect.add(cancel);
    request.on('cancel', cancel);
    return {
      callId: request.get('Call-ID') ?? '',
      from: request.get('From') ?? '',
      uri: request.uri,
      source: sourceOf(request),
      text: request.raw,
      offer: request.body ?? '',
      cancelled: cancellation.signal,
      header: (name) => request.get(name),
      reject: (status, content) => {
        if (this.#onDisconnect.delete(cancel)) response.send(status, content);
      },
      answer: ({ body, headers }, events) =>
        new Promise((resolve) => {
          if (cancellation.signal.aborted) {
            resolve(undefined);
            return;
          }
          cancellation.signal.addEventListener('abort', () => {
            resolve(undefined);
          });
          this.#srf.createUAS(request, response, { localSdp: body, headers }, (_error, dialog) => {
            this.#onDisconnect.delete(cancel);
            resolve(dialog && this.#adopt(dialog, events));
          });
        }),
    };
  }

  #adopt(srfDialog: SrfDialog, events: DialogEvents): DrachtioDialog {
    const dialog = new DrachtioDialog(srfDialog, events, this.#phoneSystem, () => {
      this.#srf.removeDialog(srfDialog);
      this.#onDisconnect.delete(end);
    });
    const end: () => void = dialog.end.bind(dialog);
    this.#onDisconnect.add(end);
    return dialog;
  }
}

/** What makes a request the next try of a challenged one (RFC 3261 section 8.1.3.5). */
function sequelTo(previous: Reply | undefined): Headers {
  const sent = previous?.response?.request;
  if (!sent) return {};
  const sequence = parseInt(sent.header('CSeq')!) + 1;
  return { From: sent.header('From')!, 'Call-ID': sent.header('Call-ID')!, CSeq: `${sequence} INVITE` };
}
