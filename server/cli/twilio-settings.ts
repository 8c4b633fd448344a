import { anyText, matching, setting } from './setting-formats.js';

export const TWILIO_SETTINGS = {
  TWILIO_AUTH_TOKEN: setting(anyText, undefined),
  PUBLIC_URL: setting(matching(/^https:\/\/[\w.-]+(:\d{1,5})?$/, 'a URL such as https://phone.example.com'), undefined),
};
