import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { InputError, messageOf } from '../errors.js';
import type { TlsSettings } from '../gateway/sip/embedded/connections.js';
import type { Listener } from '../gateway/sip/embedded/transport.js';
import { PhoneSystem } from '../gateway/sip/phone-system.js';
import { PREFIX, required, type Settings } from './settings.js';

/* What the gateway's settings mean together. Each of these throws if they contradict one another. */

/** Under the 30 s after which many a NAT forgets a UDP mapping. */
const USUAL_KEEPALIVE_SECONDS = 25;
const TLS_FILES = ['SIP_TLS_CERT', 'SIP_TLS_KEY', 'SIP_TLS_CA'] as const;

export function phoneSystemOf(settings: Settings): PhoneSystem {
  const { SIP_USER: user, PBX: pbx, OUTBOUND_PROXY: outboundProxy } = settings;
  if (settings.SIP_PASSWORD ?? settings.SIP_AUTH_USER) required(settings, 'SIP_USER', 'it is whose the password is');
  if (user) required(settings, 'PBX', 'it is where PUTTHROUGH_SIP_USER has its account');
  if (settings.KEEPALIVE_SECONDS) required(settings, 'PBX', 'it is where keep-alives go');
  if (pbx?.endsWith('=tls') && outboundProxy?.endsWith('=tls') === false)
    throw new InputError('PUTTHROUGH_PBX asks for TLS, so PUTTHROUGH_OUTBOUND_PROXY must end in ;transport=tls too');
  const account = user && {
    user,
    authUser: settings.SIP_AUTH_USER ?? user,
    password: required(settings, 'SIP_PASSWORD', 'it is the one that the phone system has for PUTTHROUGH_SIP_USER'),
  };
  const phoneSystem = new PhoneSystem({ pbx, outboundProxy, account: account || undefined });
  if (settings.SRTP === 'required' && (phoneSystem.firstHop()?.transport ?? 'tls') !== 'tls')
    throw new InputError('With PUTTHROUGH_SRTP=required, PUTTHROUGH_PBX or its proxy must end in ;transport=tls');
  return phoneSystem;
}

export function registerSecondsOf({ SIP_USER, REGISTER_SECONDS }: Settings): number {
  return SIP_USER ? REGISTER_SECONDS : 0;
}

export function keepAliveSecondsOf(settings: Settings): number {
  const isUsual = registerSecondsOf(settings) > 0 || (settings.PUBLIC_ADDRESS && settings.PBX);
  return settings.KEEPALIVE_SECONDS ?? (isUsual ? USUAL_KEEPALIVE_SECONDS : 0);
}

/** Who may call, besides a registrar. */
export function peersOf(settings: Settings): string[] {
  const { SIP_HOST, SIP_PEERS } = settings;
  if (SIP_HOST.startsWith('127.')) return SIP_PEERS ?? ['127.0.0.0/8'];
  if (registerSecondsOf(settings) === 0)
    required(settings, 'SIP_PEERS', 'off loopback, only the addresses that it lists may call');
  return [SIP_HOST, ...(SIP_PEERS ?? [])];
}

export function listenerOf(settings: Settings, phoneSystem: PhoneSystem): Listener {
  const { SIP_HOST: address, SIP_PORT: port, PUBLIC_ADDRESS: publicAddress } = settings;
  return { address, port, publicAddress, tls: tlsOf(settings, phoneSystem) };
}

function tlsOf(settings: Settings, phoneSystem: PhoneSystem): TlsSettings {
  if (settings.SIP_TLS_CERT) required(settings, 'SIP_TLS_KEY', 'it is the private key of PUTTHROUGH_SIP_TLS_CERT');
  if (settings.SIP_TLS_KEY) required(settings, 'SIP_TLS_CERT', 'it is the certificate of PUTTHROUGH_SIP_TLS_KEY');
  const [cert, key, ca] = TLS_FILES.map((name) =>
    blaming(name, () => {
      const pem = settings[name] && readFileSync(settings[name], 'utf8');
      // An authority that is not one would be passed over in silence.
      if (pem !== undefined && name !== 'SIP_TLS_KEY') new X509Certificate(pem);
      return pem;
    }),
  );
  return {
    context: (cert ?? ca) ? blaming('SIP_TLS_KEY', () => createSecureContext({ cert, key, ca })) : undefined,
    port: cert ? settings.SIP_TLS_PORT : undefined,
    serverName: settings.SIP_TLS_NAME ?? phoneSystem.firstHop()?.address,
  };
}

function blaming<Result>(name: keyof Settings, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new InputError(`Cannot use ${PREFIX}${name}: ${messageOf(error)}`);
  }
}
