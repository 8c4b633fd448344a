import { parsePhoneNumberFromString } from 'libphonenumber-js/max';
import type { TwilioSettings } from './settings.js';

/** A number without a + is an extension up to 8 digits, as it is for the dial policy. */
const PHONE_NUMBER = /^(\+\d+|\d{9,})$/;

/** TwiML's noun inside `<Dial>`, and its text. */
export interface DialTarget {
  noun: 'Number' | 'Sip';
  address: string;
}

/** Undefined if Twilio has no way to dial this destination. */
export function dialTargetOf(
  destination: string,
  { sipDomain, country }: Pick<TwilioSettings, 'sipDomain' | 'country'>,
): DialTarget | undefined {
  if (destination.startsWith('sip:')) return { noun: 'Sip', address: destination };
  const number = PHONE_NUMBER.test(destination) ? parsePhoneNumberFromString(destination, country) : undefined;
  if (number?.isPossible()) return { noun: 'Number', address: number.number };
  return sipDomain === undefined ? undefined : { noun: 'Sip', address: `sip:${destination}@${sipDomain}` };
}
