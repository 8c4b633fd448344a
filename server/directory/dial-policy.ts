import { getCountryCallingCode, parsePhoneNumberFromString, type CountryCode } from 'libphonenumber-js/max';

/** Too short to hold an area code and a number. */
const ALWAYS_AN_EXTENSION = /^\*?\d{1,6}$/;
/** Anything longer could hold an outside line's digit and a whole phone number. */
const MAX_EXTENSION_DIGITS = 8;

/** Which numbers may be dialled. A file or a careless edit must not be able to run up the phone bill. */
export interface DialPolicy {
  country: CountryCode;
  allowedPrefixes: readonly string[];
}

/** Why this destination is not dialled, or undefined if it is. */
export function findDialBar(destination: string, { country, allowedPrefixes }: DialPolicy): string | undefined {
  const digits = /^(?:sip:)?([+*]?\d+)(?:@|$)/.exec(destination)?.[1];
  if (digits === undefined || ALWAYS_AN_EXTENSION.test(digits)) return undefined;
  const number = digits.startsWith('*') ? undefined : parsePhoneNumberFromString(digits, country);
  const spellings = [digits, number?.number ?? digits];
  if (allowedPrefixes.some((prefix) => spellings.some((spelling) => spelling.startsWith(prefix)))) return undefined;

  const barred = (kind: string) =>
    `${destination} is ${kind}, and is not dialled unless PUTTHROUGH_ALLOWED_PREFIXES lists its start`;
  const type = number?.getType();
  if (type === 'PREMIUM_RATE' || type === 'SHARED_COST') return barred('a premium-rate number');
  if (!digits.startsWith('+') && digits.replace('*', '').length <= MAX_EXTENSION_DIGITS) return undefined;
  if (!number?.isPossible())
    return barred(`neither an extension nor a phone number in ${country} (PUTTHROUGH_COUNTRY)`);
  // Countries that share a calling code, such as +1, still charge one another's numbers as foreign.
  const isAbroad =
    number.countryCallingCode !== getCountryCallingCode(country) || (number.country ?? country) !== country;
  return isAbroad ? barred(`an international number from ${country} (PUTTHROUGH_COUNTRY)`) : undefined;
}
