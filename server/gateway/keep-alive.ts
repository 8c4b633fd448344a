import { randomUUID } from 'node:crypto';
import type { PhoneSystem } from './sip/phone-system.js';
import type { Reply, Signalling } from './sip/signalling.js';

/** Any answer shows that the other end is there, so a challenge is left unanswered. */
export function sendOptions(signalling: Signalling, { ownAddress, uri }: PhoneSystem): Promise<Reply> {
  return signalling.request('OPTIONS', uri, {
    From: `${ownAddress};tag=${randomUUID()}`,
    To: `<${uri}>`,
    'Call-ID': randomUUID(),
    CSeq: '1 OPTIONS',
  });
}

/** Holds a NAT's mapping or a connection open, and says after each try whether it was answered. Returns a function that stops it. */
export function keepAlive(
  { signalling, phoneSystem }: { signalling: Signalling; phoneSystem: PhoneSystem },
  everyMs: number,
  onResult: (isAnswered: boolean) => void,
): () => void {
  const timer = setInterval(() => {
    void sendOptions(signalling, phoneSystem).then(({ status, response }) => {
      onResult(response !== undefined && status !== 408);
    });
  }, everyMs).unref();
  return () => {
    clearInterval(timer);
  };
}
