import type { TransferResult } from '../stream/messages.js';
import { Leg } from './leg.js';
import { resultOfStatus } from './refer.js';
import type { RtpPorts } from './rtp/rtp-ports.js';
import { tones } from './rtp/tones.js';
import type { PhoneSystem } from './sip/phone-system.js';
import { isSuccess, type Signalling } from './sip/signalling.js';

/** The two ends' clocks drift, and audio piles up during a hold; delay beyond this is cut. */
const MAX_RELAY_DELAY_MS = 200;
/** With no packet from either end for this long, both have gone, whatever a server between them answers. */
const DEAD_MEDIA_MS = 30 * 60_000;
const DEAD_MEDIA_CHECK_MS = 60_000;

/** North American ringback: 440 and 480 Hz for two seconds in six. */
const RINGBACK = tones([440, 480], 2000, 2000, 4000);

export interface Trunk {
  signalling: Signalling;
  phoneSystem: PhoneSystem;
  rtpPorts: RtpPorts;
}

/** Calls `uri` on a second leg. If it answers, the two are joined until either hangs up. */
export async function bridge(
  caller: Leg,
  { ringMs, ...target }: { uri: string; fromUser: string; callId: string; ringMs: number },
  trunk: Trunk,
): Promise<TransferResult> {
  const rtp = await trunk.rtpPorts.open();
  if (!rtp || caller.ended.aborted) {
    rtp?.close();
    return { result: 'failed', method: 'bridge', sipStatus: null };
  }
  const callee = new Leg(rtp, { isEncrypted: caller.mustBeEncrypted });
  const hangUpCallee = callee.hangUp.bind(callee);
  caller.once('end', hangUpCallee);
  while (caller.rtp.playout.queuedMs < ringMs) caller.rtp.playout.play(RINGBACK);

  const ringTimer = setTimeout(hangUpCallee, ringMs);
  const sipStatus = await callee.dial(trunk.signalling, target);
  clearTimeout(ringTimer);
  caller.rtp.playout.clear();
  if (!isSuccess(sipStatus)) caller.off('end', hangUpCallee);
  else if (callee.ended.aborted) caller.hangUp();
  else join(caller, callee);
  return { result: resultOfStatus(sipStatus), method: 'bridge', sipStatus };
}

function join(caller: Leg, callee: Leg): void {
  relay(caller, callee);
  relay(callee, caller);
  const watchdog = setInterval(() => {
    if (performance.now() - Math.max(caller.rtp.lastPacketMs, callee.rtp.lastPacketMs) > DEAD_MEDIA_MS) caller.hangUp();
  }, DEAD_MEDIA_CHECK_MS);
  callee.once('end', () => {
    clearInterval(watchdog);
    caller.hangUp();
  });
}

function relay(from: Leg, { rtp: to }: Leg): void {
  from.rtp.on('audio', (audio) => {
    if (to.playout.queuedMs > MAX_RELAY_DELAY_MS) to.playout.clear();
    to.playout.play(audio);
  });
  from.on('key', (key) => {
    to.sendKey(key);
  });
}
