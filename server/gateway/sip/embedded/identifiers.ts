import { randomBytes } from 'node:crypto';
import { parseAddress } from '../addresses.js';
import { headerOf, type SipMessage } from './message.js';

export function randomToken(): string {
  return randomBytes(12).toString('hex');
}

export function tagOf(message: SipMessage, header: 'From' | 'To'): string | undefined {
  return parseAddress(headerOf(message, header)!).tag;
}

/** RFC 3261 section 12: a dialog is known by its Call-ID and both tags. */
export function dialogId(message: SipMessage, localTag = '', remoteTag = ''): string {
  return [headerOf(message, 'Call-ID'), localTag, remoteTag].join('\n');
}
