import type { Channel } from '../../attendant/channel.js';
import { LoopGuard } from '../../attendant/loop-guard.js';
import type { ToAttendant } from '../../stream/messages.js';
import type { Services } from '../services.js';
import type { TwilioSettings } from './settings.js';
import { TwilioCall } from './twilio-call.js';

const MAX_NUMBER_LENGTH = 256;

export interface CallFields {
  CallSid: string;
  From?: string;
  To?: string;
  ForwardedFrom?: string;
}

/** The calls that Twilio has at this node, which its webhooks and sockets find again by their SID. */
export class TwilioCalls {
  readonly #calls = new Map<string, TwilioCall>();
  /** For the calls that go to the operator without the attendant, which has a guard of its own. */
  readonly #loops = new LoopGuard();
  readonly #settings: TwilioSettings;
  readonly #services: Pick<Services, 'attendant' | 'lines' | 'log'>;

  constructor(settings: TwilioSettings, services: Pick<Services, 'attendant' | 'lines' | 'log'>) {
    this.#settings = settings;
    this.#services = services;
  }

  find(callSid: string): TwilioCall | undefined {
    return this.#calls.get(callSid);
  }

  add({ CallSid: callSid, From, To, ForwardedFrom }: CallFields): TwilioCall {
    const { attendant, lines, log } = this.#services;
    const parameters = { from: numberIn(From), to: numberIn(To), forwardedBy: numberIn(ForwardedFrom) };
    const plan = lines.plan(lines.forNumber(parameters.to), new Date());
    const fallbacks = [plan.operator, plan.lastResort ?? []].flat();
    const loop = this.#loops.check({ ...parameters, forwardedBy: [parameters.forwardedBy].filter(Boolean) }, plan);
    const call: TwilioCall = new TwilioCall(
      { callSid, parameters, fallbacks, loop },
      {
        settings: this.#settings,
        log,
        serve(channel) {
          attendant.serve(channel, { kind: 'twilio' });
        },
        forget: () => this.find(callSid) === call && this.#calls.delete(callSid),
      },
    );
    this.#calls.set(callSid, call);
    return call;
  }

  /** Gives a socket that Twilio has signed to the call that awaits it. */
  serve(stream: Channel): void {
    const join = (message: ToAttendant) => {
      if (message.event === 'connected') return;
      stream.off('message', join);
      if (message.event === 'start' && this.find(message.start.callSid)?.attach(stream, message.start)) return;
      this.#services.log.warn("Closed a stream of Twilio's that no call at this node awaits");
      stream.close('unknown');
    };
    stream.on('message', join);
  }
}

/** A call that comes through one of Twilio's SIP domains has URIs in place of numbers. */
function numberIn(address = ''): string {
  return (/^sips?:([^@;]*)/.exec(address)?.[1] ?? address).slice(0, MAX_NUMBER_LENGTH);
}
