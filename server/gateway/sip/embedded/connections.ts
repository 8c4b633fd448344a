import { connect, isIP, type Socket } from 'node:net';
import { checkServerIdentity, connect as connectTls, TLSSocket, type SecureContext } from 'node:tls';
import type { Peer } from '../signalling.js';
import { after, TRANSACTION_MS } from './timers.js';

const IDLE_MS = 10 * 60_000;
/** How many connections may be waiting to prove themselves: so many of peers, and as many again of strangers. */
const MAX_UNPROVEN = 250;
/** A message is read anew with each piece. The longest comes in 62 of the smallest TCP segments. */
const MAX_PIECES = 200;
const MAX_BACKLOG_BYTES = 1024 * 1024;

export interface TlsSettings {
  /** Whom we trust, and our own certificate if we have one. Without it, Node's public authorities are trusted. */
  context?: SecureContext | undefined;
  /** Where connections are accepted, which takes a certificate. */
  port?: number | undefined;
  /** A name that the certificate of a server may have in place of the host that was dialled. */
  serverName?: string | undefined;
}

interface ConnectionEvents {
  /** Returns the bytes that are left over, or undefined if they are not SIP. */
  onBytes(bytes: Buffer, source: Peer): Buffer | undefined;
  /** One that we made has closed. */
  onLost(): void;
}

/** SIP's TCP and TLS connections, whichever end made them. Each is used again for all that goes to its far end. */
export class Connections {
  readonly #local: { address: string; tls?: TlsSettings | undefined };
  readonly #events: ConnectionEvents;
  readonly #sockets = new Map<string, Socket>();
  /** Oldest first, and the oldest makes way, so that a flood of idle connections locks nobody out. */
  readonly #unproven = { peers: new Set<Socket>(), strangers: new Set<Socket>() };

  constructor(local: { address: string; tls?: TlsSettings | undefined }, events: ConnectionEvents) {
    this.#local = local;
    this.#events = events;
  }

  has(peer: Peer): boolean {
    return this.#sockets.has(keyOf(peer));
  }

  accept(raw: Socket, transport: 'tcp' | 'tls', isPeer: boolean): void {
    const source = { address: raw.remoteAddress ?? '', port: raw.remotePort ?? 0, transport };
    const secureContext = this.#local.tls?.context;
    const socket = transport === 'tls' ? new TLSSocket(raw, { isServer: true, secureContext }) : raw;
    const unproven = this.#unproven[isPeer ? 'peers' : 'strangers'].add(socket);
    socket.on('close', () => unproven.delete(socket));
    if (unproven.size > MAX_UNPROVEN) {
      const [oldest] = unproven;
      unproven.delete(oldest!.destroy());
    }
    this.#index(socket, source);
    this.#read(socket, source);
  }

  /** A whole message has come from `source`. A stranger's connection stays one that may have to make way. */
  prove(source: Peer): void {
    this.#unproven.peers.delete(this.#sockets.get(keyOf(source))!);
  }

  send(text: string, peer: Peer, onDone: (error?: Error | null) => void): void {
    const socket = this.#sockets.get(keyOf(peer)) ?? this.#connect(peer);
    if (socket.writableLength > MAX_BACKLOG_BYTES) socket.destroy();
    socket.write(text, (error) => {
      onDone(error && (socket.errored ?? error));
    });
  }

  close(): void {
    for (const socket of this.#sockets.values()) {
      if (socket.writableCorked) socket.destroy();
      else socket.destroySoon();
    }
  }

  #connect(peer: Peer): Socket {
    const target = { host: peer.address, port: peer.port, localAddress: this.#local.address, family: 4 };
    const socket = peer.transport === 'tls' ? connectTls({ ...target, ...this.#trustFor(peer) }) : connect(target);
    // Nothing is sent until the certificate has been checked.
    socket.cork();
    const stopWaiting = after(TRANSACTION_MS, () => socket.destroy(new Error('the connection timed out')));
    socket.once(peer.transport === 'tls' ? 'secureConnect' : 'connect', () => {
      stopWaiting();
      // `peer` may have a host name, and what comes in is known by its address.
      const source = { ...peer, address: socket.remoteAddress ?? '' };
      this.#index(socket, source);
      this.#read(socket, source);
      socket.once('close', this.#events.onLost.bind(this.#events)).uncork();
    });
    this.#index(socket.once('close', stopWaiting), peer);
    return socket;
  }

  #trustFor({ address }: Peer) {
    const { context, serverName = address } = this.#local.tls ?? {};
    const check: typeof checkServerIdentity = (_host, certificate) =>
      checkServerIdentity(address, certificate) && checkServerIdentity(serverName, certificate);
    const servername = [address, serverName].find((name) => !isIP(name));
    return { secureContext: context, servername, rejectUnauthorized: true, checkServerIdentity: check };
  }

  #index(socket: Socket, peer: Peer): void {
    const key = keyOf(peer);
    this.#sockets.set(key, socket);
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.#sockets.get(key) === socket && this.#sockets.delete(key));
  }

  #read(socket: Socket, source: Peer): void {
    let pending: Buffer = Buffer.alloc(0);
    let pieceCount = 0;
    socket.setNoDelay().setTimeout(IDLE_MS, () => socket.destroy());
    socket.on('data', (chunk: Buffer) => {
      // A keep-alive, and its answer (RFC 5626 section 3.5.1).
      const isPing = pending.length === 0 && chunk.length === 4 && chunk.toString() === '\r\n\r\n';
      if (isPing && socket.writableLength === 0) socket.write('\r\n');
      const rest = this.#events.onBytes(Buffer.concat([pending, chunk]), source);
      pieceCount = rest && rest.length > chunk.length ? pieceCount + 1 : 0;
      // After a bad message there is no telling where the next one starts.
      if (rest && pieceCount < MAX_PIECES) pending = rest;
      else socket.destroy();
    });
  }
}

function keyOf({ address, port, transport }: Peer): string {
  return `${transport}:${address}:${port}`;
}
