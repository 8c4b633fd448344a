import { createHmac, randomBytes } from 'node:crypto';
import { openMediaStream } from './media-stream.js';

export const TWILIO = {
  TWILIO_AUTH_TOKEN: '0123456789abcdef0123456789abcdef',
  PUBLIC_URL: 'https://phone.example.com',
};

export function sign(url, form = {}, token = TWILIO.TWILIO_AUTH_TOKEN) {
  const fields = Object.entries(form).sort(([one], [other]) => (one < other ? -1 : 1));
  return createHmac('sha1', token)
    .update(url + fields.flat().join(''))
    .digest('base64');
}

/** As from Twilio to the public `url`, through a proxy that ends TLS. */
export function postWebhook(server, url, form, signature = sign(url, form)) {
  const headers = signature ? { 'X-Twilio-Signature': signature } : {};
  return fetch(server.url + new URL(url).pathname, { method: 'POST', headers, body: new URLSearchParams(form) });
}

/** Stands in for Twilio on one call. It knows only the first URL, and takes every other from the TwiML. */
export function twilioCall(server, fields = {}) {
  const sid = `CA${randomBytes(16).toString('hex')}`;
  const form = {
    CallSid: sid,
    From: `+1212555${randomBytes(2).readUInt16BE() % 10_000}`,
    To: '+12025550100',
    ...fields,
  };
  const find = (pattern) => pattern.exec(call.twiml)?.[1];
  const ask = async (url, more) => {
    const response = await postWebhook(call.server, url, { ...form, CallStatus: 'in-progress', ...more });
    return (call.twiml = await response.text());
  };
  const call = {
    ...{ sid, form, server, twiml: '' },
    arrive: () => ask(`${TWILIO.PUBLIC_URL}/twilio/voice`, { CallStatus: 'ringing' }),
    connect: (pass = find(/<Parameter name="pass" value="(.*?)"/)) => {
      const headers = { 'X-Twilio-Signature': sign(find(/<Stream url="(.*?)"/)) };
      return openMediaStream(call.server, { pass, from: 'forged' }, { headers, callSid: sid });
    },
    redirect: () => ask(find(/<Redirect>(.*?)</)),
    dialled: () => find(/<(?:Sip|Number) .*?>(.*?)</),
    answer: () =>
      postWebhook(call.server, find(/statusCallback="(.*?)"/), { CallSid: 'CAleg', CallStatus: 'in-progress' }),
    endDial: (DialCallStatus, more) => ask(find(/<Dial action="(.*?)"/), { DialCallStatus, ...more }),
    /** Waits out the announcement and the stream's end, and gives what is dialled. */
    async transfer(stream) {
      await stream.finishPrompt();
      await stream.closed;
      await call.redirect();
      return call.dialled();
    },
    record: () => call.server.api(`calls/${sid}`),
  };
  return call;
}
