import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Server } from 'node:net';
import type { Logger } from 'pino';
import { InputError, messageOf } from '../../../errors.js';
import { DEFAULT_PORTS } from '../addresses.js';
import type { Direction, Peer } from '../signalling.js';
import { Connections, type TlsSettings } from './connections.js';
import { formatMessage, parseMessage, SipSyntaxError, type SipMessage } from './message.js';

const MAX_CONNECTIONS = 2000;
/** The system picks a port that is free for TCP, and it may be taken for UDP. */
const FREE_PORT_TRIES = 10;
/** Room for a burst of some hundred INVITEs, where the system allows it. */
const UDP_BUFFER_BYTES = 2 * 1024 * 1024;

export interface Listener {
  address: string;
  /** For UDP and TCP. With 0, any free one is taken. */
  port: number;
  /** What others are told in place of `address`. */
  publicAddress?: string | undefined;
  tls?: TlsSettings | undefined;
}

export interface TransportEvents {
  onMessage(message: SipMessage, source: Peer, text: string): void;
  /** Every message, before it is sent or handled. */
  onWire(message: SipMessage, direction: Direction, text: string): void;
  onConnectionLost(): void;
  isPeer(address: string): boolean;
}

/** SIP messages over UDP, TCP and TLS (RFC 3261 section 18). */
export class Transport {
  readonly #listener: Listener;
  readonly #udp = createSocket({ type: 'udp4', recvBufferSize: UDP_BUFFER_BYTES });
  readonly #servers: Server[] = [];
  readonly #connections: Connections;
  readonly #events: TransportEvents;
  readonly #log: Logger;
  #port = 0;
  #isClosed = false;

  constructor(listener: Listener, events: TransportEvents, log: Logger) {
    this.#listener = listener;
    this.#events = events;
    this.#log = log;
    this.#connections = new Connections(listener, {
      onBytes: this.#receive.bind(this),
      onLost: events.onConnectionLost.bind(events),
    });
    this.#udp.on('message', (bytes, { address, port }) => {
      this.#receive(bytes, { address, port, transport: 'udp' });
    });
  }

  /** Where others are told to reach us. */
  ownAddress(transport: Peer['transport']): Peer {
    const { address, publicAddress, tls } = this.#listener;
    const port = transport === 'tls' ? (tls?.port ?? DEFAULT_PORTS.tls) : this.#port;
    return { address: publicAddress ?? address, port, transport };
  }

  async listen(): Promise<void> {
    const { port, tls } = this.#listener;
    let setting = 'PUTTHROUGH_SIP_PORT';
    try {
      await this.#listenOnBoth(port === 0 ? FREE_PORT_TRIES : 1);
      setting = 'PUTTHROUGH_SIP_TLS_PORT';
      if (tls?.port) await this.#accept('tls', tls.port);
    } catch (error) {
      await this.close();
      throw new InputError(`Cannot listen on ${setting}: ${messageOf(error)}`);
    }
    for (const server of [...this.#servers, this.#udp]) {
      server.on('error', (error: Error) => {
        this.#log.warn(error, 'SIP socket error');
      });
    }
  }

  isConnectedTo(peer: Peer): boolean {
    return this.#connections.has(peer);
  }

  send(message: SipMessage, peer: Peer, onError?: (error: Error) => void): void {
    if (this.#isClosed) return;
    const text = formatMessage(message);
    const done = (error?: Error | null) => {
      if (error) onError?.(error);
    };
    this.#events.onWire(message, 'sent', text);
    if (peer.transport === 'udp') this.#udp.send(text, peer.port, peer.address, done);
    // The port that a lost connection came from takes no new one.
    else if ('method' in message || this.#connections.has(peer)) this.#connections.send(text, peer, done);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    // Datagrams are sent on the next tick, and a last BYE may be among them.
    await new Promise((resolve) => setImmediate(resolve));
    this.#connections.close();
    for (const server of this.#servers) server.close();
    await once(this.#udp.close(), 'close');
  }

  async #listenOnBoth(tries: number): Promise<void> {
    this.#port = await this.#accept('tcp', this.#listener.port);
    try {
      await once(this.#udp.bind(this.#port, this.#listener.address), 'listening');
    } catch (error) {
      if (tries === 1) throw error;
      this.#servers.pop()!.close();
      await this.#listenOnBoth(tries - 1);
    }
  }

  async #accept(transport: 'tcp' | 'tls', port: number): Promise<number> {
    const server = createServer((socket) => {
      this.#connections.accept(socket, transport, this.#events.isPeer(socket.remoteAddress ?? ''));
    });
    server.maxConnections = MAX_CONNECTIONS;
    this.#servers.push(server);
    await once(server.listen(port, this.#listener.address), 'listening');
    return (server.address() as AddressInfo).port;
  }

  /** Handles every whole message and returns the bytes that are left, or undefined if they are not SIP. */
  #receive(bytes: Buffer, source: Peer): Buffer | undefined {
    try {
      for (let rest = bytes; ;) {
        // Empty lines between messages are keep-alives (RFC 5626 section 3.5.1).
        const start = rest.findIndex((byte) => byte !== 0x0d && byte !== 0x0a);
        rest = rest.subarray(start < 0 ? rest.length : start);
        const parsed = parseMessage(rest, source.transport === 'udp');
        if (!parsed) return rest;
        const text = rest.toString('utf8', 0, parsed.length);
        this.#events.onWire(parsed.message, 'received', text);
        this.#events.onMessage(parsed.message, source, text);
        if (source.transport === 'udp') return undefined;
        this.#connections.prove(source);
        rest = rest.subarray(parsed.length);
      }
    } catch (error) {
      this.#log[error instanceof SipSyntaxError ? 'debug' : 'error'](
        { source },
        `Dropped a SIP message: ${messageOf(error)}`,
      );
      return undefined;
    }
  }
}
