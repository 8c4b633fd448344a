import { TRANSFER_METHODS } from '../gateway/transfer.js';
import {
  anyText,
  between,
  ipv4Ranges,
  matching,
  oneOf,
  ownAddress,
  port,
  portRange,
  setting,
} from './setting-formats.js';

/** How the gateway meets the phone system. */
export const GATEWAY_SETTINGS = {
  SIP_HOST: setting(ownAddress, '127.0.0.1'),
  SIP_PORT: setting(port, 5060),
  SIP_PEERS: setting(ipv4Ranges, undefined),
  RTP_PORTS: setting(portRange, { first: 20000, last: 20999 }),
  PBX: setting(matching(/^[\w.-]+(:\d{1,5})?(;transport=(udp|tcp))?$/, 'host[:port][;transport=tcp]'), undefined),
  TRANSFER: setting(oneOf(...TRANSFER_METHODS), 'auto' as const),
  // Longer than a phone usually rings before its voicemail answers.
  RING_SECONDS: setting(between(1, 300), 45),
  MAX_CALLS: setting(between(1, 30_000), Infinity),
  SIGNALLING: setting(oneOf('embedded', 'drachtio'), 'embedded'),
  DRACHTIO_HOST: setting(anyText, '127.0.0.1'),
  DRACHTIO_PORT: setting(port, 9022),
  DRACHTIO_SECRET: setting(matching(/^[^\s|]+$/, 'text with no spaces and no "|"'), undefined),
};
