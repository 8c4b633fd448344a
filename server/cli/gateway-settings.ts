import { peerOf } from '../gateway/sip/addresses.js';
import { TRANSFER_METHODS } from '../gateway/transfer.js';
import {
  anyText,
  between,
  ipv4,
  ipv4Ranges,
  matching,
  oneOf,
  ownAddress,
  port,
  portRange,
  setting,
  type Format,
} from './setting-formats.js';

export const sipHost: Format<string> = {
  expected: 'host[:port][;transport=tcp] or host[:port];transport=tls',
  parse: (text) =>
    /^[\w.-]+(:\d{1,5})?(;transport=(udp|tcp|tls))?$/.test(text) && peerOf(`sip:${text}`) ? text : undefined,
};
const sipName = matching(/^[!-~]{1,128}$/, 'a name with no spaces');

/** How the gateway meets the phone system. */
export const GATEWAY_SETTINGS = {
  SIP_HOST: setting(ownAddress, '127.0.0.1'),
  SIP_PORT: setting(port, 5060),
  SIP_PEERS: setting(ipv4Ranges, undefined),
  RTP_PORTS: setting(portRange, { first: 20000, last: 20999 }),
  PUBLIC_ADDRESS: setting(ipv4, undefined),
  PBX: setting(sipHost, undefined),
  OUTBOUND_PROXY: setting(sipHost, undefined),
  SIP_USER: setting(sipName, undefined),
  SIP_AUTH_USER: setting(sipName, undefined),
  SIP_PASSWORD: setting(anyText, undefined),
  REGISTER_SECONDS: setting(between(0, 86_400), 300),
  KEEPALIVE_SECONDS: setting(between(0, 3600), undefined),
  SRTP: setting(oneOf('auto', 'required'), 'auto'),
  SIP_TLS_PORT: setting(port, 5061),
  SIP_TLS_CERT: setting(anyText, undefined),
  SIP_TLS_KEY: setting(anyText, undefined),
  SIP_TLS_CA: setting(anyText, undefined),
  SIP_TLS_NAME: setting(matching(/^[\w.-]+$/, 'a host name'), undefined),
  TRANSFER: setting(oneOf(...TRANSFER_METHODS), 'auto' as const),
  // Longer than a phone usually rings before its voicemail answers.
  RING_SECONDS: setting(between(1, 300), 45),
  MAX_CALLS: setting(between(1, 30_000), Infinity),
  SIGNALLING: setting(oneOf('embedded', 'drachtio'), 'embedded'),
  DRACHTIO_HOST: setting(anyText, '127.0.0.1'),
  DRACHTIO_PORT: setting(port, 9022),
  DRACHTIO_SECRET: setting(matching(/^[^\s|]+$/, 'text with no spaces and no "|"'), undefined),
};
