import { alaw, mulaw } from '../../audio/g711.js';

export interface Codec {
  name: string;
  /** RFC 3551 section 6. */
  payloadType: number;
  toMulaw(bytes: Uint8Array): Uint8Array;
  fromMulaw(bytes: Uint8Array): Uint8Array;
}

export const CODECS: Codec[] = [
  { name: 'PCMU', payloadType: 0, toMulaw: (bytes) => bytes, fromMulaw: (bytes) => bytes },
  {
    name: 'PCMA',
    payloadType: 8,
    toMulaw: (bytes) => mulaw.encode(alaw.decode(bytes)),
    fromMulaw: (bytes) => alaw.encode(mulaw.decode(bytes)),
  },
];

export function codecOf(payloadType: number): Codec | undefined {
  return CODECS.find((codec) => codec.payloadType === payloadType);
}
