import { splitList } from '../addresses.js';
import type { Content } from '../signalling.js';

export const MAX_MESSAGE_BYTES = 32 * 1024;

export class SipSyntaxError extends Error {}

export type Header = [name: string, value: string];

interface Parts {
  headers: Header[];
  body: string;
}
export interface SipRequest extends Parts {
  method: string;
  uri: string;
}
export interface SipResponse extends Parts {
  status: number;
}
export type SipMessage = SipRequest | SipResponse;

/** RFC 3261 section 7.3.3, and RFCs 3515, 3892, 4028 and 6665. */
// prettier-ignore
const COMPACT_NAMES = new Map(Object.entries({
  c: 'Content-Type', f: 'From', i: 'Call-ID', l: 'Content-Length', m: 'Contact', o: 'Event', r: 'Refer-To', t: 'To', v: 'Via',
  b: 'Referred-By', k: 'Supported', x: 'Session-Expires',
}));
const REQUIRED_HEADERS = ['Via', 'From', 'To', 'Call-ID', 'CSeq'];

// prettier-ignore
const REASONS: Partial<Record<number, string>> = {
  100: 'Trying', 180: 'Ringing', 200: 'OK', 202: 'Accepted', 400: 'Bad Request', 403: 'Forbidden',
  405: 'Method Not Allowed', 415: 'Unsupported Media Type', 420: 'Bad Extension',
  422: 'Session Interval Too Small', 482: 'Loop Detected', 481: 'Call/Transaction Does Not Exist',
  486: 'Busy Here', 487: 'Request Terminated', 488: 'Not Acceptable Here', 489: 'Bad Event',
  500: 'Server Internal Error', 503: 'Service Unavailable',
};

/**
 * Reads one message from the start of `bytes`:
 *
 *     INVITE sip:100@host SIP/2.0      or      SIP/2.0 200 OK
 *     Name: value
 *     (an empty line)
 *     body, of Content-Length bytes
 *
 * Returns undefined if more bytes are needed. Without Content-Length, a datagram's body runs to its end (section 18.3).
 */
export function parseMessage(bytes: Buffer, isDatagram: boolean): { message: SipMessage; length: number } | undefined {
  const headEnd = bytes.subarray(0, MAX_MESSAGE_BYTES).indexOf('\r\n\r\n');
  if (headEnd < 0 && bytes.length >= MAX_MESSAGE_BYTES) throw new SipSyntaxError('the message is too long');
  if (headEnd < 0) return undefined;
  const [startLine, ...lines] = bytes
    .toString('utf8', 0, headEnd)
    .replace(/\r\n[ \t]+/g, ' ')
    .split('\r\n');
  const parts: Parts = { headers: lines.map(parseHeader), body: '' };

  const bodyStart = headEnd + 4;
  const declaredLength = headerOf(parts, 'Content-Length') ?? String(isDatagram ? bytes.length - bodyStart : 0);
  if (!/^\d+$/.test(declaredLength)) throw new SipSyntaxError('Content-Length is not a number');
  const length = bodyStart + Number(declaredLength);
  if (length > MAX_MESSAGE_BYTES) throw new SipSyntaxError('the message is too long');
  if (length > bytes.length) return undefined;
  parts.body = bytes.toString('utf8', bodyStart, length);

  const missing = REQUIRED_HEADERS.find((name) => !headerOf(parts, name));
  if (missing) throw new SipSyntaxError(`${missing} is missing`);
  if (!/^\d{1,10}\s+\S+$/.test(headerOf(parts, 'CSeq')!)) throw new SipSyntaxError('CSeq is malformed');

  const status = /^SIP\/2\.0 ([1-6]\d\d)(?: |$)/.exec(startLine!)?.[1];
  if (status) return { message: { ...parts, status: Number(status) }, length };
  const [, method, uri] = /^([A-Z]+) ([!-~]+) SIP\/2\.0$/.exec(startLine!) ?? [];
  if (!method || !uri) throw new SipSyntaxError('the first line is not SIP');
  if (cseqOf(parts).method !== method) throw new SipSyntaxError('CSeq names another method');
  return { message: { ...parts, method, uri }, length };
}

function parseHeader(line: string): Header {
  // A bare CR or LF in a value would start a header of its own when the value is echoed.
  const [, name, value] = /^([\w.!%*+`'~-]+)[ \t]*:([^\r\n]*)$/.exec(line) ?? [];
  if (!name || value === undefined) throw new SipSyntaxError('a header line is malformed');
  return [COMPACT_NAMES.get(name.toLowerCase()) ?? name, value.trim()];
}

export function formatMessage(message: SipMessage): string {
  const startLine =
    'method' in message
      ? `${message.method} ${message.uri} SIP/2.0`
      : `SIP/2.0 ${message.status} ${REASONS[message.status] ?? 'Unknown'}`;
  const headers = [...message.headers, ['Content-Length', String(Buffer.byteLength(message.body))]];
  return [startLine, ...headers.map((header) => header.join(': ')), '', message.body].join('\r\n');
}

export function headersNamed({ headers }: Parts, ...names: string[]): Header[] {
  const wanted = names.map((name) => name.toLowerCase());
  return headers.filter(([name]) => wanted.includes(name.toLowerCase()));
}

export function headerOf(message: Parts, name: string): string | undefined {
  return headersNamed(message, name)[0]?.[1];
}

/** Every value of a header that may repeat or hold a list, in order. */
export function listOf(message: Parts, name: string): string[] {
  return headersNamed(message, name).flatMap(([, value]) => splitList(value));
}

export function joinedHeaderOf(message: Parts, name: string): string | undefined {
  return (
    headersNamed(message, name)
      .map(([, value]) => value)
      .join(', ') || undefined
  );
}

export function cseqOf(message: Parts): { number: number; method: string } {
  const [number, method] = headerOf(message, 'CSeq')!.split(/\s+/);
  return { number: Number(number), method: method! };
}

export function withContent(headers: Header[], { headers: extra = {}, body = '' }: Content = {}): Parts {
  return { headers: [...headers, ...Object.entries(extra)], body };
}
