import { isIP } from 'node:net';
import type { CountryCode } from 'libphonenumber-js/min';
import phoneNumbers from 'libphonenumber-js/min/metadata';
import { MIN_TOKEN_LENGTH } from '../access/tokens.js';

export interface Format<T> {
  expected: string;
  /** Undefined if the text is not of this format. */
  parse(text: string): T | undefined;
}

export const matching = (pattern: RegExp, expected: string): Format<string> => ({
  expected,
  parse: (text) => (pattern.test(text) ? text : undefined),
});
export const oneOf = <T extends string>(...choices: T[]): Format<T> => ({
  expected: `one of ${choices.join(', ')}`,
  parse: (text) => choices.find((choice) => choice === text),
});
export const between = (
  min: number,
  max: number,
  kind: 'whole number' | 'number' = 'whole number',
): Format<number> => ({
  expected: `a ${kind} from ${min} to ${max}`,
  parse(text) {
    const value = Number(text);
    return value >= min && value <= max && (kind === 'number' || Number.isInteger(value)) ? value : undefined;
  },
});
export const anyText = matching(/./, 'text');
export const port = between(1, 65535);
export const secret = matching(
  new RegExp(`^[!-~]{${MIN_TOKEN_LENGTH},}$`),
  `at least ${MIN_TOKEN_LENGTH} characters, with no spaces`,
);
export const ipv4: Format<string> = {
  expected: 'an IPv4 address',
  parse: (text) => (isIP(text) === 4 ? text : undefined),
};
export const ownAddress: Format<string> = {
  expected: 'one IPv4 address of this machine (not 0.0.0.0), because callers are told to send audio there',
  parse: (text) => (text === '0.0.0.0' ? undefined : ipv4.parse(text)),
};
export const ipv4Ranges: Format<string[]> = {
  expected: 'IPv4 addresses or ranges such as 192.0.2.0/24, with commas between',
  parse(text) {
    const ranges = text.split(',').map((range) => range.trim());
    return ranges.every((range) => isIP(range.replace(/\/([12]?\d|3[0-2])$/, '')) === 4) ? ranges : undefined;
  },
};
export const portRange: Format<{ first: number; last: number }> = {
  expected: 'a range of ports such as 20000-20999',
  parse(text) {
    const [first, last, extra] = text.split('-').map((part) => port.parse(part));
    return first && last && first < last && !extra ? { first, last } : undefined;
  },
};
export const country: Format<CountryCode> = {
  expected: "a country's two-letter code, such as US or GB",
  parse: (text) =>
    [text.toUpperCase()].find((code): code is CountryCode => Object.hasOwn(phoneNumbers.countries, code)),
};
export const listOf = (item: RegExp, expected: string): Format<string[]> => ({
  expected: `${expected}, with commas between`,
  parse(text) {
    const items = text.split(',').map((part) => part.trim());
    return items.every((part) => item.test(part)) ? items : undefined;
  },
});

export const setting = <T, Default extends T | undefined>(format: Format<T>, fallback: Default) => ({
  format,
  fallback,
});
