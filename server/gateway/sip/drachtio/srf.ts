import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { transportOf } from '../addresses.js';
import type { Content, Headers, Peer, Reply } from '../signalling.js';

/* The part of drachtio-srf 5 that we use. Its own declarations lack much of this, and are wrong about `connect`. */

export type SrfError = Error & { code?: string; res?: SrfResponse };
type Callback<Result> = (error: SrfError | null, result?: Result) => void;

interface SrfMessage {
  raw: string;
  body?: string;
  source_address: string;
  /** A number, but as text. */
  source_port: string;
  protocol: string;
  get(header: string): string | undefined;
}

export interface SrfRequest extends SrfMessage, EventEmitter {
  method: string;
  uri: string;
  cancel(): void;
}

export interface SrfResponse extends SrfMessage {
  req: SrfRequest;
  status: number;
  send(status: number, content?: Content): void;
}

export interface SrfDialog extends EventEmitter {
  /** The response that set it up. */
  res: SrfResponse;
  /** Calls back for provisional responses too. */
  request(request: Content & { method: string }, onResponse: Callback<SrfResponse>): void;
}

export interface ReconnectOptions {
  retryMaxDelay: number;
  maxAttempts?: number;
}

/** The control socket's frames: `connect` gives each new socket, and `msg` each frame that comes in. */
export interface SrfWire extends EventEmitter {
  send(socket: Socket, command: string): void;
}

type Handler = (request: SrfRequest, response: SrfResponse) => void;

export interface Srf extends EventEmitter {
  /** There once `connect` has been called. */
  app: { client: { wp: SrfWire } };
  connect(options: { host: string; port: number; secret: string; reconnect: ReconnectOptions }): void;
  /** Throws unless connected. */
  disconnect(): void;
  invite(handler: Handler): void;
  options(handler: Handler): void;
  notify(handler: Handler): void;
  /** The request that is given back emits `response`. */
  request(
    uri: string,
    options: { method: string; headers: Headers; proxy?: string },
    onSent: Callback<SrfRequest>,
  ): void;
  removeDialog(dialog: SrfDialog): void;
  createUAS(request: SrfRequest, response: SrfResponse, options: SessionOptions, onDone: Callback<SrfDialog>): void;
  createUAC(
    uri: string,
    options: SessionOptions,
    progress: { cbRequest: Callback<SrfRequest> },
    onDone: Callback<SrfDialog>,
  ): void;
}

interface SessionOptions {
  localSdp: string;
  headers: Headers;
  proxy?: string;
}

export function sourceOf(message: SrfMessage): Peer {
  return {
    address: message.source_address,
    port: Number(message.source_port),
    transport: transportOf(message.protocol),
  };
}

export function replyOf(error: SrfError | null, response = error?.res): Reply {
  if (!response) return { status: error?.code === 'ENODIALOG' ? 481 : 503, failure: error?.message };
  const request = { uri: response.req.uri, header: (name: string) => response.req.get(name) };
  return {
    status: response.status,
    response: { source: sourceOf(response), body: response.body ?? '', header: (name) => response.get(name), request },
  };
}

export function createSrf(): Srf {
  return new (createRequire(import.meta.url)('drachtio-srf') as new () => Srf)();
}
