import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { Content } from '../signalling.js';

/* The part of drachtio-srf 5 that we use. Its own declarations lack much of this, and are wrong about `connect`. */

type Callback<Result> = (error: (Error & { status?: number; code?: string }) | null, result?: Result) => void;

export interface SrfRequest extends EventEmitter {
  method: string;
  uri: string;
  body?: string;
  source_address: string;
  source_port: number;
  protocol: string;
  get(header: string): string | undefined;
  cancel(): void;
}

export interface SrfResponse {
  status: number;
  send(status: number, content?: Content): void;
}

export interface SrfDialog extends EventEmitter {
  remote: { sdp?: string };
  /** Calls back for provisional responses too. */
  request(request: Content & { method: string }, onResponse: Callback<SrfResponse>): void;
  destroy(onDone: () => void): void;
}

export interface ReconnectOptions {
  retryMaxDelay: number;
  maxAttempts?: number;
}

export interface Srf extends EventEmitter {
  connect(options: { host: string; port: number; secret: string; reconnect: ReconnectOptions }): void;
  /** Throws unless connected. */
  disconnect(): void;
  invite(handler: (request: SrfRequest, response: SrfResponse) => void): void;
  options(handler: (request: SrfRequest, response: SrfResponse) => void): void;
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
  headers: Record<string, string>;
  callingNumber?: string;
}

export function createSrf(): Srf {
  return new (createRequire(import.meta.url)('drachtio-srf') as new () => Srf)();
}
