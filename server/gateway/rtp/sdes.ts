import { MASTER_BYTES, TAG_BYTES, type Suite } from './srtp.js';

/** One `a=crypto` line (RFC 4568): the key that its writer encrypts with. */
export interface Sdes {
  tag: number;
  suite: Suite;
  master: Buffer;
}

export const OFFERED_SDES = { tag: 1, suite: 'AES_CM_128_HMAC_SHA1_80' } as const;

interface CryptoLine {
  id: number;
  suite: string;
  config: string;
  sessionConfig?: string | undefined;
}

/** The first line that we can use: one key with no MKI, and no parameter that turns protection off (section 6.3). */
export function readSdes(lines: CryptoLine[] = []): Sdes | undefined {
  for (const { id, suite, config, sessionConfig = '' } of lines) {
    const master = Buffer.from(/^inline:([\w+/]+)(?:\|(?:2\^)?\d+)?$/.exec(config)?.[1] ?? '', 'base64');
    const isUsable = Object.hasOwn(TAG_BYTES, suite) && master.length === MASTER_BYTES && Number.isSafeInteger(id);
    if (isUsable && /^(WSH=\d+)?$/.test(sessionConfig)) return { tag: id, suite: suite as Suite, master };
  }
  return undefined;
}

export function formatSdes({ tag, suite, master }: Sdes): string {
  return `a=crypto:${tag} ${suite} inline:${master.toString('base64')}`;
}
