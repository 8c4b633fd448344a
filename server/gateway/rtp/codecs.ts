import { alaw, mulaw } from '../../audio/g711.js';

export interface Codec {
  name: string;
  /** RFC 3551 section 6. */
  payloadType: number;
  toMulaw(bytes: Uint8Array): Uint8Array;
  fromMulaw(bytes: Uint8Array): Uint8Array;
}

const EVERY_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => byte);
/** The sample that each μ-law byte stands for. */
export const MULAW_SAMPLES = mulaw.decode(EVERY_BYTE);

function byTable(table: Uint8Array): (bytes: Uint8Array) => Uint8Array {
  return (bytes) => {
    const converted = Buffer.allocUnsafe(bytes.length);
    for (let index = 0; index < bytes.length; index++) converted[index] = table[bytes[index]!]!;
    return converted;
  };
}

export const CODECS: Codec[] = [
  { name: 'PCMU', payloadType: 0, toMulaw: (bytes) => bytes, fromMulaw: (bytes) => bytes },
  {
    name: 'PCMA',
    payloadType: 8,
    toMulaw: byTable(mulaw.encode(alaw.decode(EVERY_BYTE))),
    fromMulaw: byTable(alaw.encode(MULAW_SAMPLES)),
  },
];

export function codecOf(payloadType: number): Codec | undefined {
  return CODECS.find((codec) => codec.payloadType === payloadType);
}
