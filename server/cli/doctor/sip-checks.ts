import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { mulaw } from '../../audio/g711.js';
import { within } from '../../deadline.js';
import { InputError } from '../../errors.js';
import { sendOptions } from '../../gateway/keep-alive.js';
import { resultOfStatus } from '../../gateway/refer.js';
import { explainFailure, Registrar } from '../../gateway/registrar.js';
import { keyTones } from '../../gateway/rtp/tones.js';
import { escapeUser, splitList } from '../../gateway/sip/addresses.js';
import { isSuccess, type Reply, type Signalling } from '../../gateway/sip/signalling.js';
import { openTestLeg, placeTestCall, withTestPhone } from '../../gateway/test-caller.js';
import { registerSecondsOf } from '../phone-system-settings.js';
import { required } from '../settings.js';
import type { Site } from './site.js';

/** SIP itself would wait 32 s. */
const ANSWER_MS = 8000;
const BYE_MS = 1000;

const log = pino({ level: 'silent' });

/** Asks for our bindings and makes none, so no call is taken away from a running server. */
export function checkPhoneSystem(site: Site): Promise<string> {
  const { settings, phoneSystem, isRunning } = site;
  const registers = registerSecondsOf(settings) > 0;
  return withOwnPhone(site, async (signalling) => {
    const asking = registers ? new Registrar(signalling, phoneSystem).send() : sendOptions(signalling, phoneSystem);
    const reply = await within<Reply>(ANSWER_MS, asking, () => ({ status: 408 }));
    if (registers ? !isSuccess(reply.status) : !reply.response)
      throw new InputError(`${phoneSystem.uri}: ${explainFailure(reply)}`);
    if (!registers) return `${phoneSystem.uri} answers OPTIONS with ${reply.status}`;
    const bindings = splitList(reply.response?.header('Contact') ?? '');
    if (bindings.length === 0 && isRunning)
      throw new InputError('The password is right, but nothing is registered. Start the server with these settings');
    // The registrar's own text goes to a terminal.
    const where = bindings.join(', ').replace(/[^ -~]/g, '?');
    return `The password is right${where && `, and ${settings.SIP_USER!} is registered at ${where}`}`;
  });
}

/** Calls the server and presses 0. The transfer is reported as answered, and nobody is rung. */
export async function checkTestTransfer({ settings }: Site): Promise<string> {
  const server = { address: settings.SIP_HOST, port: settings.SIP_PORT, isEncrypted: settings.SRTP === 'required' };
  const { extension } = await placeTestCall(server, [mulaw.decode(keyTones('0'))], log).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `${error.message}. Check PUTTHROUGH_SIP_HOST and PUTTHROUGH_SIP_PORT; the server's log says why it refuses a call`,
    );
  });
  if (extension === undefined)
    throw new InputError(
      'A call was answered, but 0 led nowhere. Look at it in the call log, and at its line and hours',
    );
  return `A call that pressed 0 was sent to ${extension}, which was not rung`;
}

/** Dials as a bridged transfer would. */
export async function checkRinging(site: Site, extension: string): Promise<string> {
  const { settings } = site;
  const uri = `sip:${escapeUser(extension)}@${required(settings, 'PBX', 'it is what would ring the phone')}`;
  return withOwnPhone(site, async (signalling) => {
    const leg = await openTestLeg(settings.SIP_HOST, settings.SRTP === 'required');
    const ringTimer = setTimeout(leg.hangUp.bind(leg), settings.RING_SECONDS * 1000);
    const status = await leg.dial(signalling, { uri, fromUser: 'doctor' });
    clearTimeout(ringTimer);
    leg.hangUp();
    if (isSuccess(status)) return sleep(BYE_MS, `${extension} answered`);
    const result = resultOfStatus(status);
    if (result === 'busy') throw new InputError(`${extension} is busy (SIP ${status}). Try again, or try another`);
    if (result === 'no-answer') throw new InputError(`${extension} did not answer (SIP ${status}). Did it ring?`);
    throw new InputError(`${uri} failed with SIP ${status}. Check that the phone system lets us dial it, with G.711`);
  });
}

/** The embedded stack on a free port, whichever back end the server uses. */
function withOwnPhone(
  { listener, phoneSystem }: Site,
  use: (signalling: Signalling) => Promise<string>,
): Promise<string> {
  const tls = listener.tls && { ...listener.tls, port: undefined };
  return withTestPhone({ ...listener, port: 0, tls }, phoneSystem, log, use);
}
