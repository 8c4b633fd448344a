import { isGone } from './sip/signalling.js';

const QUIET_MS = 60_000;
const CHECK_MS = 15_000;

interface WatchedLeg {
  rtp: { lastPacketMs: number };
  ended: AbortSignal;
  request(method: string): Promise<number>;
  hangUp(): void;
}

/**
 * A far end may send no RTP because it is silent, is holding, or has gone without a BYE. So after each stretch with
 * none it is asked, and the leg ends if the dialog is no more.
 */
export function watchForDeadMedia(leg: WatchedLeg): void {
  let askedMs = -Infinity;
  const timer = setInterval(() => {
    if (performance.now() - Math.max(askedMs, leg.rtp.lastPacketMs) < QUIET_MS) return;
    askedMs = performance.now();
    void leg.request('OPTIONS').then((status) => {
      if (isGone(status)) leg.hangUp();
    });
  }, CHECK_MS);
  leg.ended.addEventListener('abort', () => {
    clearInterval(timer);
  });
}
