import { randomUUID } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { escapeUser, peerOf } from './addresses.js';
import { answerChallenge, readChallenge, type Challenge } from './digest.js';
import type { Headers, Peer, Reply } from './signalling.js';

/** By status: the header that asks, and the one that answers (RFC 3261 section 22). */
const CHALLENGE_HEADERS = new Map([
  [401, ['WWW-Authenticate', 'Authorization'] as const],
  [407, ['Proxy-Authenticate', 'Proxy-Authorization'] as const],
]);
/** A proxy's challenge, the server's behind it, and one whose nonce had gone stale. */
const MAX_CHALLENGES = 3;

export interface Account {
  user: string;
  authUser: string;
  password: string;
}

export interface PhoneSystemSettings {
  /** These two are `host[:port][;transport=…]`. */
  pbx?: string | undefined;
  outboundProxy?: string | undefined;
  account?: Account | undefined;
}

/** Where our own requests go, and who we are there. Every back end sends them by this. */
export class PhoneSystem {
  readonly settings: PhoneSystemSettings;
  /** The address that last accepted our registration. */
  registrarAddress: string | undefined;

  constructor(settings: PhoneSystemSettings = {}) {
    this.settings = settings;
  }

  get uri(): string {
    return `sip:${this.settings.pbx ?? ''}`;
  }

  get proxyUri(): string | undefined {
    return this.settings.outboundProxy && `sip:${this.settings.outboundProxy}`;
  }

  /** Our address of record (RFC 3261 section 10.2), in angle brackets. */
  get ownAddress(): string {
    return `<sip:${escapeUser(this.settings.account?.user ?? 'putthrough')}@${this.uri.replace(/^sip:|;.*/g, '')}>`;
  }

  /** Where a request for `uri` is sent first. */
  firstHop(uri = this.uri): Peer | undefined {
    return peerOf(this.proxyUri ?? uri);
  }

  /** A phone system knows an extension by its From, so there the caller's number goes in the name and RFC 3325's header. */
  callerHeaders(uri: string, escapedCaller: string, ownHost: string): Headers & { From: string } {
    const caller = `<sip:${escapedCaller}@${ownHost}>`;
    if (!this.settings.account || peerOf(uri)?.address !== peerOf(this.uri)?.address) return { From: caller };
    return { From: `"${escapedCaller}" ${this.ownAddress}`, 'P-Asserted-Identity': caller };
  }

  /** Calls `send`, and again with credentials for as long as the phone system asks for ones that it has not refused. */
  async authorizing<Result extends Reply>(
    method: string,
    send: (credentials: Headers, previous?: Result) => Promise<Result>,
  ): Promise<Result> {
    const { account } = this.settings;
    const answered = new Map<string, { challenge: Challenge; count: number }>();
    let reply = await send({});
    for (let round = 0; account && round < MAX_CHALLENGES; round++) {
      const { status, response } = reply;
      const names = CHALLENGE_HEADERS.get(status);
      if (!response || !names) break;
      const [asking, answering] = names;
      const challenge = readChallenge(response.header(asking) ?? '');
      if (!challenge) break;
      if (answered.has(answering) && challenge.get('stale')?.toLowerCase() !== 'true') break;
      // Whoever is given an answer can guess at the password in private, so a phone that we called gets none.
      if (method !== 'REGISTER' && !(await this.#isAt(response.source.address))) break;
      answered.set(answering, { challenge, count: 0 });
      const input = { username: account.authUser, password: account.password, method, uri: response.request.uri };
      const credentials: Headers = {};
      for (const [name, use] of answered) {
        credentials[name] = answerChallenge(use.challenge, { ...input, clientNonce: randomUUID(), count: ++use.count });
      }
      reply = await send(credentials, reply);
    }
    return reply;
  }

  async #isAt(address: string): Promise<boolean> {
    if (address === this.registrarAddress) return true;
    const host = this.firstHop()?.address;
    const found = host ? await lookup(host, { family: 4, all: true }).catch(() => []) : [];
    return found.some((one) => one.address === address);
  }
}
