import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import type { TransferResult } from '../stream/messages.js';
import { COMMAND_LINE_CALLER } from '../test-callers.js';
import { bridge, type Trunk } from './bridge.js';
import type { Leg } from './leg.js';
import { refer } from './refer.js';
import { escapeUser, hostPartOf, parameterOf, parseAddress, userOf } from './sip/addresses.js';
import type { IncomingCall } from './sip/signalling.js';

export const TRANSFER_METHODS = ['auto', 'refer', 'bridge'] as const;
const MARK_PARAMETER = 'putthrough';

export interface TransferSettings {
  /** `auto` is REFER, and a bridge if that is refused. */
  transferMethod: (typeof TRANSFER_METHODS)[number];
  ringMs: number;
  /** Where SIP listens. A call from there was made on this machine. */
  ownAddress: string;
}

type Context = Trunk & TransferSettings & { log: Logger };

/** Carries out transfers, and knows one of its own when the phone system sends it back. */
export class Transfers {
  readonly #context: Context;
  /** The number that each caller dialled, by a mark that their transfer carries while it is under way. */
  readonly #underWay = new Map<string, string>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** A transfer to another of our lines is no loop. */
  isLoop(call: IncomingCall): boolean {
    const referral = parameterOf(call.header('Referred-By') ?? '', MARK_PARAMETER);
    return this.#underWay.get(referral ?? call.callId) === userOf(call.uri);
  }

  /** `onBridge` is given the Call-ID of a second leg before that is dialled. */
  async transfer(
    leg: Leg,
    call: IncomingCall,
    extension: string,
    onBridge: (callId: string) => void,
  ): Promise<TransferResult> {
    const { phoneSystem, ringMs, ownAddress, log } = this.#context;
    const { pbx = hostPartOf(call.source) } = phoneSystem.settings;
    const caller = userOf(parseAddress(call.from).uri);
    // A test call only pretends to follow a REFER, where a bridge would ring a real phone.
    const isTest = caller === COMMAND_LINE_CALLER && call.source.address === ownAddress;
    const transferMethod = isTest ? 'refer' : this.#context.transferMethod;
    const uri = extension.startsWith('sip:') ? extension : `sip:${escapeUser(extension)}@${pbx}`;
    const [mark, dialled] = [randomUUID(), userOf(call.uri)];
    this.#underWay.set(mark, dialled);
    try {
      if (transferMethod !== 'bridge') {
        // The far end copies this into its INVITE (RFC 3892 section 2.2).
        const referredBy = `<sip:${escapeUser(dialled || 'attendant')}@${pbx}>;${MARK_PARAMETER}=${mark}`;
        const { isRefused, ...result } = await refer(leg, { uri, referredBy, ringMs });
        if (!isRefused || transferMethod === 'refer') return result;
      }
      if (leg.mustBeEncrypted && call.source.transport === 'tls' && phoneSystem.firstHop(uri)?.transport !== 'tls') {
        log.error(`An encrypted call was not bridged to ${uri}, since its key would be sent without TLS`);
        return { result: 'failed', method: 'bridge', sipStatus: null };
      }
      onBridge(mark);
      const fromUser = escapeUser(caller || 'anonymous');
      return await bridge(leg, { uri, fromUser, callId: mark, ringMs }, this.#context);
    } finally {
      this.#underWay.delete(mark);
    }
  }
}
