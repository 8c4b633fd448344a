import { randomUUID } from 'node:crypto';
import type { PhoneSystem } from './sip/phone-system.js';
import type { Headers, Reply, Signalling } from './sip/signalling.js';

/** The statuses by which a phone system turns our account down. */
export const REFUSALS = [401, 403, 404, 407];

/** REGISTER requests in one series (RFC 3261 section 10.2). */
export class Registrar {
  readonly #signalling: Signalling;
  readonly #phoneSystem: PhoneSystem;
  readonly #callId = randomUUID();
  readonly #tag = randomUUID();
  #sequence = 0;

  constructor(signalling: Signalling, phoneSystem: PhoneSystem) {
    this.#signalling = signalling;
    this.#phoneSystem = phoneSystem;
  }

  /** With no Contact among the headers, it changes nothing and lists the bindings (section 10.2.3). */
  send(headers: () => Headers = () => ({})): Promise<Reply> {
    const { ownAddress, uri } = this.#phoneSystem;
    return this.#phoneSystem.authorizing('REGISTER', (credentials) =>
      this.#signalling.request('REGISTER', uri, {
        From: `${ownAddress};tag=${this.#tag}`,
        To: ownAddress,
        'Call-ID': this.#callId,
        CSeq: `${++this.#sequence} REGISTER`,
        ...headers(),
        ...credentials,
      }),
    );
  }
}

/** Why the phone system did not accept a request, and what to look at. */
export function explainFailure({ status, response, failure }: Reply): string {
  if (status === 404) return 'it knows no such extension (404). Check PUTTHROUGH_SIP_USER and PUTTHROUGH_PBX';
  if (REFUSALS.includes(status))
    return `it refused the credentials (${status}). Check PUTTHROUGH_SIP_USER, PUTTHROUGH_SIP_AUTH_USER and PUTTHROUGH_SIP_PASSWORD`;
  if (response && status !== 408) return `it answered ${status}. Its own log will say why`;
  if (/certificate/i.test(failure ?? ''))
    return `its certificate was not accepted (${failure!}). Check PUTTHROUGH_SIP_TLS_CA and PUTTHROUGH_SIP_TLS_NAME`;
  return `it could not be reached (${failure ?? 'no answer'}). Check PUTTHROUGH_PBX, PUTTHROUGH_OUTBOUND_PROXY and the firewall`;
}
