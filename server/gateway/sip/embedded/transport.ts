import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import type { Logger } from 'pino';
import { messageOf } from '../../../errors.js';
import type { Peer } from '../signalling.js';
import { formatMessage, parseMessage, SipSyntaxError, type SipMessage } from './message.js';

const MAX_CONNECTIONS = 2000;
const IDLE_CONNECTION_MS = 10 * 60_000;
const MAX_BACKLOG_BYTES = 1024 * 1024;

/** SIP messages over UDP and TCP (RFC 3261 section 18). */
export class Transport {
  readonly address: string;
  readonly #udp = createSocket('udp4');
  readonly #tcp = createServer();
  readonly #connections = new Map<string, Socket>();
  readonly #onMessage: (message: SipMessage, source: Peer) => void;
  readonly #log: Logger;
  #isClosed = false;

  constructor(address: string, onMessage: (message: SipMessage, source: Peer) => void, log: Logger) {
    this.address = address;
    this.#onMessage = onMessage;
    this.#log = log;
    this.#udp.on('message', (bytes, { address, port }) => {
      this.#receive(bytes, { address, port, transport: 'udp' });
    });
    this.#tcp.maxConnections = MAX_CONNECTIONS;
    this.#tcp.on('connection', (socket) => {
      this.#adopt(socket, { address: socket.remoteAddress ?? '', port: socket.remotePort ?? 0, transport: 'tcp' });
    });
  }

  get port(): number {
    return this.#udp.address().port;
  }

  /** With port 0, any free one is taken. */
  async listen(port: number): Promise<void> {
    await once(this.#tcp.listen(port, this.address), 'listening');
    await once(this.#udp.bind((this.#tcp.address() as { port: number }).port, this.address), 'listening');
    for (const server of [this.#tcp, this.#udp]) {
      server.on('error', (error: Error) => {
        this.#log.warn(error, 'SIP socket error');
      });
    }
  }

  isConnectedTo(peer: Peer): boolean {
    return peer.transport === 'tcp' && this.#connections.has(connectionKey(peer));
  }

  send(message: SipMessage, peer: Peer, onError: () => void = () => undefined): void {
    if (this.#isClosed) return;
    const done = (error?: Error | null) => {
      if (error) onError();
    };
    if (peer.transport === 'udp') {
      this.#udp.send(formatMessage(message), peer.port, peer.address, done);
      return;
    }
    const socket =
      this.#connections.get(connectionKey(peer)) ??
      this.#adopt(connect({ host: peer.address, port: peer.port, localAddress: this.address, family: 4 }), peer);
    if (socket.writableLength > MAX_BACKLOG_BYTES) socket.destroy();
    socket.write(formatMessage(message), done);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    // Datagrams are sent on the next tick, and a last BYE may be among them.
    await new Promise((resolve) => setImmediate(resolve));
    for (const socket of this.#connections.values()) socket.destroySoon();
    this.#tcp.close();
    await once(this.#udp.close(), 'close');
  }

  #adopt(socket: Socket, peer: Peer): Socket {
    let pending: Buffer = Buffer.alloc(0);
    this.#connections.set(connectionKey(peer), socket);
    socket.setNoDelay().setTimeout(IDLE_CONNECTION_MS, () => socket.destroy());
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.#connections.delete(connectionKey(peer)));
    socket.on('data', (chunk) => {
      const rest = this.#receive(Buffer.concat([pending, chunk]), peer);
      // After a bad message there is no telling where the next one starts.
      if (rest) pending = rest;
      else socket.destroy();
    });
    return socket;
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
        this.#onMessage(parsed.message, source);
        if (source.transport === 'udp') return undefined;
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

function connectionKey({ address, port }: Peer): string {
  return `${address}:${port}`;
}
