import { explainFailure, REFUSALS, Registrar } from './registrar.js';
import { escapeUser, hostPartOf, parameterOf, parseAddress, splitList } from './sip/addresses.js';
import type { PhoneSystem } from './sip/phone-system.js';
import { isSuccess, type Reply, type Signalling } from './sip/signalling.js';

/** The first wait after a failure, which then doubles, and the longest. */
const RETRY_SECONDS = { first: 2, last: 60 };
/** Phone systems ban an address that keeps trying a wrong password. */
const REFUSED_RETRY_SECONDS = { first: 60, last: 900 };
const MAX_SECONDS = 86_400;
const MIN_WAIT_MS = 1000;

/** Keeps us registered as an extension. */
export class Registration {
  readonly #signalling: Signalling;
  readonly #phoneSystem: PhoneSystem;
  readonly #registrar: Registrar;
  readonly #onState: (problem: string | null) => void;
  #seconds: number;
  /** The URI that the registrar may have for us. */
  #bound: string | undefined;
  #failures = 0;
  #timer: NodeJS.Timeout | undefined;
  #dueMs = 0;
  #underWay: Promise<void> | undefined;
  #isClosed = false;

  constructor(
    { signalling, phoneSystem }: { signalling: Signalling; phoneSystem: PhoneSystem },
    seconds: number,
    onState: (problem: string | null) => void,
  ) {
    this.#signalling = signalling;
    this.#phoneSystem = phoneSystem;
    this.#registrar = new Registrar(signalling, phoneSystem);
    this.#seconds = seconds;
    this.#onState = onState;
  }

  /** Registers now, however the last attempt went. */
  start(): void {
    if (this.#isClosed) return;
    clearTimeout(this.#timer);
    this.#underWay ??= this.#register().finally(() => (this.#underWay = undefined));
  }

  /** The way to the registrar may have broken. After a failure, the wait for the next attempt stands. */
  renewSoon(): void {
    if (this.#failures === 0 && this.#dueMs > performance.now() + MIN_WAIT_MS) this.#startAfter(MIN_WAIT_MS);
  }

  /** Whether a NAT has given us another address since we registered. */
  get hasMoved(): boolean {
    return this.#bound !== this.#contactUri();
  }

  /** Removes our own binding, and leaves those of other machines. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.#underWay;
    if (this.#bound) await this.#registrar.send(() => ({ Contact: `<${this.#bound!}>`, Expires: '0' }));
  }

  async #register(): Promise<void> {
    let reply = await this.#bind();
    const minimum = Number(reply.response?.header('Min-Expires'));
    if (reply.status === 423 && minimum > this.#seconds && minimum <= MAX_SECONDS) {
      this.#seconds = minimum;
      reply = await this.#bind();
    }
    if (isSuccess(reply.status) && this.hasMoved) reply = await this.#bind();
    if (this.#isClosed) return;
    if (isSuccess(reply.status)) {
      this.#failures = 0;
      this.#phoneSystem.registrarAddress = reply.response?.source.address;
      this.#onState(null);
      // At half time, a renewal that fails leaves room for another.
      this.#startAfter((this.#grantedSeconds(reply) * 1000) / 2);
    } else {
      this.#onState(`Not registered as ${this.#phoneSystem.ownAddress.slice(1, -1)}: ${explainFailure(reply)}`);
      this.#startAfter(retrySeconds(reply, this.#failures++) * 1000);
    }
  }

  async #bind(): Promise<Reply> {
    let uri = '';
    const reply = await this.#registrar.send(() => {
      // Anew for each try, since a challenge may have shown the address that a NAT gives us.
      uri = this.#contactUri();
      const outdated = this.#bound && this.hasMoved ? `, <${this.#bound}>;expires=0` : '';
      return { Contact: `<${uri}>${outdated}`, Expires: String(this.#seconds) };
    });
    if (isSuccess(reply.status)) this.#bound = uri;
    return reply;
  }

  #contactUri(): string {
    const own = this.#signalling.addressSeenBy(this.#phoneSystem.firstHop()!);
    return `sip:${escapeUser(this.#phoneSystem.settings.account!.user)}@${hostPartOf(own)}`;
  }

  /** A registrar may have rewritten our Contact. The shortest time that it lists is then safe. */
  #grantedSeconds({ response }: Reply): number {
    const contacts = splitList(response?.header('Contact') ?? '');
    const own = contacts.filter((contact) => parseAddress(contact).uri === this.#bound);
    const listed = (own.length > 0 ? own : contacts).map((contact) => parameterOf(contact, 'expires'));
    const times = [...listed, response?.header('Expires')].map(Number).filter((seconds) => seconds > 0);
    return Math.min(this.#seconds, ...times);
  }

  #startAfter(waitMs: number): void {
    clearTimeout(this.#timer);
    this.#dueMs = performance.now() + waitMs;
    this.#timer = setTimeout(this.start.bind(this), Math.max(MIN_WAIT_MS, waitMs)).unref();
  }
}

function retrySeconds({ status, response }: Reply, earlierFailures: number): number {
  const { first, last } = REFUSALS.includes(status) ? REFUSED_RETRY_SECONDS : RETRY_SECONDS;
  const asked = parseInt(response?.header('Retry-After') ?? '') || 0;
  // Up to a quarter is left to chance, so that clients do not all come back at once (RFC 5626 section 4.5).
  const backOff = Math.min(first * 2 ** earlierFailures, last) * (1 - Math.random() / 4);
  return Math.max(backOff, Math.min(asked, REFUSED_RETRY_SECONDS.last));
}
