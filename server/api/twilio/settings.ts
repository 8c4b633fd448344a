import type { CountryCode } from 'libphonenumber-js/max';

export interface TwilioSettings {
  authToken: string;
  /** The origin at which Twilio reaches this node. Its signatures cover it, whatever a proxy makes of the request. */
  publicUrl: string;
  /** Where extensions are dialled. Without it, only phone numbers and SIP addresses can be. */
  sipDomain: string | undefined;
  country: CountryCode;
  ringSeconds: number;
}
