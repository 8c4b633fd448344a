import { createHash } from 'node:crypto';
import { splitList } from './addresses.js';

/** RFC 8760 section 2.1, with Node's names for them. */
const HASHES = new Map(Object.entries({ MD5: 'md5', 'SHA-256': 'sha256', 'SHA-512-256': 'sha512-256' }));
const SESSION_SUFFIX = /-sess$/i;

export type Challenge = Map<string, string>;

export interface DigestInput {
  username: string;
  password: string;
  method: string;
  uri: string;
  clientNonce: string;
  /** How often this challenge has been answered, this time included. */
  count: number;
}

/** The first challenge of a header that we can answer, which is the one its sender likes best (section 2.4). */
export function readChallenge(header: string): Challenge | undefined {
  const challenges: Challenge[] = [];
  for (const item of splitList(header)) {
    const [, scheme, name, value] = /^(?:([\w-]+) +)?([\w-]+) ?= ?(.*)$/.exec(item) ?? [];
    if (scheme) challenges.push(new Map([['scheme', scheme.toLowerCase()]]));
    if (name) challenges.at(-1)?.set(name.toLowerCase(), unquote(value!));
  }
  return challenges.find(
    (challenge) =>
      challenge.get('scheme') === 'digest' &&
      challenge.has('realm') &&
      challenge.has('nonce') &&
      hashOf(challenge) &&
      splitList(challenge.get('qop') ?? 'auth').includes('auth'),
  );
}

/** The value of Authorization or Proxy-Authorization (RFC 7616 section 3.4). */
export function answerChallenge(challenge: Challenge, input: DigestInput): string {
  const { username, password, method, uri, clientNonce } = input;
  const [realm, nonce, algorithm] = [challenge.get('realm')!, challenge.get('nonce')!, challenge.get('algorithm')];
  const hash = (...parts: string[]) => createHash(hashOf(challenge)!).update(parts.join(':')).digest('hex');
  const count = input.count.toString(16).padStart(8, '0');
  const secret = hash(username, realm, password);
  const key = SESSION_SUFFIX.test(algorithm ?? '') ? hash(secret, nonce, clientNonce) : secret;
  const hasQop = challenge.has('qop');
  const response = hash(key, nonce, ...(hasQop ? [count, clientNonce, 'auth'] : []), hash(method, uri));
  const quoted = { username, realm, nonce, uri, response, opaque: challenge.get('opaque') };
  return `Digest ${[
    ...Object.entries(quoted).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${quote(value)}`)),
    `algorithm=${algorithm ?? 'MD5'}`,
    ...(hasQop ? ['qop=auth', `nc=${count}`, `cnonce=${quote(clientNonce)}`] : []),
  ].join(', ')}`;
}

function hashOf(challenge: Challenge): string | undefined {
  return HASHES.get((challenge.get('algorithm') ?? 'MD5').replace(SESSION_SUFFIX, '').toUpperCase());
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

function unquote(text: string): string {
  return text.startsWith('"') ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text;
}
