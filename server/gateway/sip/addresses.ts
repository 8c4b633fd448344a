import { unescape } from 'node:querystring';
import type { Peer } from './signalling.js';

export const DEFAULT_PORTS = { udp: 5060, tcp: 5060, tls: 5061 };
/** RFCs 1918 and 6598. */
const PRIVATE_ADDRESS = /^(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.\d+\.\d+$/;

/** Splits a header at its commas, except those in quotes or angle brackets (RFC 3261 section 7.3.1). */
export function splitList(value: string): string[] {
  return (value.match(/(?:"(?:\\.|[^"\\])*"?|<[^>]*>?|[^,"<])+/g) ?? []).map((item) => item.trim());
}

/** The value of `;name=value`; empty if it has none, and undefined if it is absent. */
export function parameterOf(text: string, name: string): string | undefined {
  for (const parameter of text.split(';').slice(1)) {
    const [key, value = ''] = parameter.split('=');
    if (key!.trim().toLowerCase() === name) return value.trim();
  }
  return undefined;
}

/** Reads `"Name" <uri>;parameters` or `uri;parameters` (RFC 3261 section 20.10). */
export function parseAddress(value: string): { uri: string; tag: string | undefined } {
  const rest = value.replace(/^"(?:\\.|[^"\\])*"/, '');
  const open = rest.indexOf('<');
  const close = rest.indexOf('>', open);
  if (open < 0 || close < 0) return { uri: rest.split(';')[0]!.trim(), tag: parameterOf(rest, 'tag') };
  return { uri: rest.slice(open + 1, close), tag: parameterOf(rest.slice(close), 'tag') };
}

/** The number or user name in a sip: or tel: URI, unescaped. */
export function userOf(uri: string): string {
  return unescape(/^(?:sips?:(?=[^@]*@)|tel:)([^@;:]*)/i.exec(uri)?.[1] ?? '');
}

/** Text as the user part of a URI, where nothing in it can start a host, a parameter or a header. */
export function escapeUser(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replaceAll('%2B', '+');
}

/** Where to send a request for this URI. */
export function peerOf(uri: string): Peer | undefined {
  const [, secure, address, written, parameters = ''] =
    /^sip(s)?:(?:[^@]*@)?([\w.-]+)(?::(\d{1,5}))?(;.*)?$/i.exec(uri) ?? [];
  const transport = secure ? 'tls' : transportOf(parameterOf(parameters, 'transport'));
  const port = Number(written ?? DEFAULT_PORTS[transport]);
  return address && isPort(port) ? { address, port, transport } : undefined;
}

/** The part of a URI after the @ that reaches this peer. */
export function hostPartOf({ address, port, transport }: Peer): string {
  return `${address}:${port}${transport === 'udp' ? '' : `;transport=${transport}`}`;
}

export function transportOf(name: string | undefined): Peer['transport'] {
  return (['tcp', 'tls'] as const).find((transport) => transport === name?.toLowerCase()) ?? 'udp';
}

export function isPrivate({ address }: Peer): boolean {
  return PRIVATE_ADDRESS.test(address);
}

export function isPort(port: number): boolean {
  return Number.isInteger(port) && port >= 1 && port <= 65535;
}
