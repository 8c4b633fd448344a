import { dialTargetOf } from '../api/twilio/dial-target.js';
import type { TwilioSettings } from '../api/twilio/settings.js';
import { InputError } from '../errors.js';
import type { Settings } from './settings.js';

/** Undefined if Twilio is not in use. */
export function twilioSettings(settings: Settings): TwilioSettings | undefined {
  const { TWILIO_AUTH_TOKEN: authToken, PUBLIC_URL: publicUrl, TWILIO_SIP_DOMAIN: sipDomain } = settings;
  if (authToken === undefined) return undefined;
  if (publicUrl === undefined) throw new InputError('Set PUTTHROUGH_PUBLIC_URL: it says where Twilio reaches us');
  const twilio = { authToken, publicUrl, sipDomain, country: settings.COUNTRY, ringSeconds: settings.RING_SECONDS };
  if (dialTargetOf(settings.OPERATOR, twilio)) return twilio;
  throw new InputError(
    'Twilio could not dial the operator. Set PUTTHROUGH_TWILIO_SIP_DOMAIN, or make PUTTHROUGH_OPERATOR a phone number',
  );
}
