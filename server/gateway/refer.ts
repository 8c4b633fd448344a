import type { TransferResult } from '../stream/messages.js';
import type { Leg } from './leg.js';
import { isSuccess, type DialogRequest } from './sip/signalling.js';

/** Longer than a phone usually rings before its voicemail answers. */
export const RING_LIMIT_MS = 45_000;

export function resultOfStatus(sipStatus: number): TransferResult['result'] {
  if (isSuccess(sipStatus)) return 'answered';
  if ([486, 600, 603].includes(sipStatus)) return 'busy';
  return [408, 480, 487].includes(sipStatus) ? 'no-answer' : 'failed';
}

/** Asks the far end to call `uri` itself, and follows its reports to the last one (RFC 3515). */
export function refer(leg: Leg, uri: string): Promise<TransferResult | 'refused'> {
  return new Promise((resolve) => {
    const stopListening = () => {
      clearTimeout(timer);
      leg.off('notify', onNotify).off('end', onEnd);
    };
    const finish = (result: TransferResult['result'], sipStatus: number | null = null) => {
      stopListening();
      resolve({ result, method: 'refer', sipStatus });
    };
    const onEnd = () => {
      finish('handed-off');
    };
    const onNotify = (request: DialogRequest) => {
      request.respond(200);
      if (!/^refer\b/i.test(request.header('Event') ?? '')) return;
      const status = Number(/^\s*SIP\/2\.0 (\d{3})/.exec(request.body)?.[1]);
      const subscription = request.header('Subscription-State') ?? '';
      if (status >= 200) finish(resultOfStatus(status), status);
      else if (/^terminated/i.test(subscription)) finish(/timeout/i.test(subscription) ? 'no-answer' : 'handed-off');
    };
    const timer = setTimeout(finish, RING_LIMIT_MS, 'no-answer');

    // A NOTIFY can overtake the 202 (section 2.4.4).
    leg.on('notify', onNotify).on('end', onEnd);
    void leg.request('REFER', { headers: { 'Refer-To': `<${uri}>` } }).then((status) => {
      if (isSuccess(status)) return;
      if (status === 408 || status === 481) {
        // The dialog is gone (RFC 3261 section 12.2.1.2), so there is nobody to bridge.
        finish('failed', status);
        leg.hangUp();
      } else {
        stopListening();
        resolve('refused');
      }
    });
  });
}
