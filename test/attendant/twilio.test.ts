import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { dialTargetOf } from '../../server/api/twilio/dial-target.js';
import { isSigned } from '../../server/api/twilio/signature.js';
import { readSettings } from '../../server/cli/settings.js';
import { twilioSettings } from '../../server/cli/twilio-settings.js';
import { parseToAttendant } from '../../server/stream/messages.js';
import { PROMPTS } from '../../server/voice/prompts.js';
import { startAttendant } from '../support/server.js';
import { postWebhook, sign, TWILIO, twilioCall } from '../support/twilio.js';

// Twilio itself is played by test/support/twilio.ts. All speech is synthetic.

const STAFF = `id,name,extension,fallback
ann,Ann Lee,2041
raj,Raj Patel,2042,(202) 555-0143
gordon,Gordon Smith,3175`;
const HANG_UP = '<?xml version="1.0" encoding="UTF-8"?><Response><Hangup/></Response>';
const atPbx = (extension) => `sip:${extension}@pbx.example.com;transport=tls`;

describe("Twilio's own examples", () => {
  // The values with which twilio-node tests its validator.
  const form = {
    To: '+18005551212',
    From: '+14158675309',
    Digits: '1234',
    Caller: '+14158675309',
    CallSid: 'CA1234567890ABCDE',
  };
  const example = { origin: 'https://mycompany.com', path: '/myapp.php?foo=1&bar=2', form };
  const signature = 'RSOYDt4T1cUTdK1PDd93/VVr8B8=';

  test.each([
    ['as it is', { signature }, true],
    ['with a port that was not signed', { signature, origin: 'https://mycompany.com:1234' }, true],
    ['signed with port 443', { signature: 'kvajT1Ptam85bY51eRf/AJRuM3w=' }, true],
    ['with a field changed', { signature, form: { ...form, Digits: '1235' } }, false],
    ['with a field given twice', { signature, form: { ...form, To: [form.To, '+1900'] } }, false],
    ['at another path', { signature, path: '/myapp.php' }, false],
    ['unsigned', {}, false],
  ])('a signed request %s', (_, change, isValid) => {
    expect(isSigned('12345', { ...example, ...change })).toBe(isValid);
  });

  test('every kind of stream message is read, with all the fields that Twilio sends', () => {
    const sids = { accountSid: 'AC123', callSid: 'CA123' };
    const streamSid = 'MZ18ad3ab5a668481ce02b83e7395059f0';
    const mediaFormat = { encoding: 'audio/x-mulaw', sampleRate: 8000, channels: 1 };
    const bodies = {
      start: { ...sids, streamSid, tracks: ['inbound'], mediaFormat, customParameters: { FirstName: 'Jane' } },
      media: { track: 'inbound', chunk: '1', timestamp: '5', payload: 'no+JhoaJjpzS' },
      dtmf: { track: 'inbound_track', digit: '1' },
      mark: { name: 'my label' },
      stop: sids,
    };
    const messages = [
      { event: 'connected', protocol: 'Call', version: '1.0.0' },
      ...Object.entries(bodies).map(([event, body]) => ({ event, sequenceNumber: '2', streamSid, [event]: body })),
    ];
    expect(messages.map((message) => parseToAttendant(JSON.stringify(message)))).toEqual(messages);
  });
});

test('an extension needs a SIP domain, and a set-up that could not reach the operator is refused', () => {
  const targets = ['2041', '*72', '02079460000', '+12025550143', 'sip:a@b.example'].map((destination) =>
    dialTargetOf(destination, { country: 'GB' }),
  );
  expect(targets.map((target) => target?.address)).toEqual([
    ...[undefined, undefined, '+442079460000', '+12025550143', 'sip:a@b.example'],
  ]);
  const read = (settings) =>
    twilioSettings(readSettings(Object.fromEntries(Object.entries(settings).map(([k, v]) => [`PUTTHROUGH_${k}`, v]))));
  expect(read({})).toBeUndefined();
  expect(() => read({ ...TWILIO, PUBLIC_URL: '' })).toThrow('PUTTHROUGH_PUBLIC_URL');
  expect(() => read(TWILIO)).toThrow('could not dial the operator');
  expect(read({ ...TWILIO, OPERATOR: '+12025550143' })).toBeDefined();
});

describe('against a running attendant', () => {
  let server;
  beforeAll(async () => {
    server = await startAttendant({ ...TWILIO, TWILIO_SIP_DOMAIN: 'pbx.example.com;transport=tls', OPERATOR: '100' });
    await server.api('imports', 'POST', STAFF);
    await server.api('lines/default', 'PATCH', { lastResort: '199' });
  });
  afterAll(() => server.kill());

  async function answered(fields) {
    const call = twilioCall(server, fields);
    await call.arrive();
    return [call, await call.connect()];
  }

  test('it is ready with no gateway, and its metrics need a token even from this machine', async () => {
    expect([await server.readiness(), (await fetch(`${server.url}/metrics`)).status]).toEqual([200, 401]);
  });

  test('a webhook with a wrong signature, or none, is refused', async () => {
    const form = { CallSid: 'CA1', From: '+12125550100' };
    for (const path of ['voice', 'after-stream', 'answered/CA1', 'after-dial']) {
      const url = `${TWILIO.PUBLIC_URL}/twilio/${path}`;
      const wrong = [null, sign(url, form, 'another-token'), sign(url, { CallSid: 'CA1' }), sign(`${url}x`, form)];
      for (const signature of wrong) expect((await postWebhook(server, url, form, signature)).status).toBe(403);
    }
  });

  test.each([
    ['no token', {}, 401],
    ['a wrong signature', { 'X-Twilio-Signature': sign('wss://phone.example.com/media', {}, 'another-token') }, 403],
    ['a signature that ends in a slash', { 'X-Twilio-Signature': sign('wss://phone.example.com/media/') }, 101],
  ])('a socket with %s', async (_, headers, status) => {
    const socket = new WebSocket(`${server.url.replace('http', 'ws')}/media`, { headers }).on('error', () => {});
    const response = await new Promise((resolve) =>
      socket.on('upgrade', resolve).on('unexpected-response', (_request, refusal) => resolve(refusal)),
    );
    socket.terminate();
    expect(response.statusCode).toBe(status);
  });

  test("a signed socket joins a call only with the call's pass, and only once", async () => {
    const call = twilioCall(server);
    expect(await call.arrive()).toBe(await call.arrive());
    expect(await (await call.connect('a guess')).closed).toBe(1008);
    const stream = await call.connect();
    await stream.next('mark');
    expect(await (await call.connect()).closed).toBe(1008);
    expect(await stream.hangUp()).toMatchObject({ outcome: 'hung-up', from: call.form.From, to: call.form.To });
  });

  test('a spoken name is dialled, and logged as soon as it is answered', async () => {
    const [call, stream] = await answered();
    const sent = [];
    stream.socket.on('message', (data) => sent.push(JSON.parse(data)));
    await stream.say('can I talk to Gordon Smith');
    await call.transfer(stream);
    expect(call.twiml).toBe(
      '<?xml version="1.0" encoding="UTF-8"?><Response>' +
        '<Dial action="https://phone.example.com/twilio/after-dial" timeout="45">' +
        `<Sip statusCallbackEvent="answered" statusCallback="https://phone.example.com/twilio/answered/${call.sid}">` +
        `${atPbx(3175)}</Sip></Dial></Response>`,
    );
    for (const { event, streamSid } of sent) expect(`${event} ${streamSid}`).toMatch(/^(media|mark|clear) CA/);
    await call.answer();
    await expect
      .poll(call.record)
      .toMatchObject({ outcome: 'transferred', transfers: [{ extension: '3175', result: 'answered' }] });
    expect(await call.endDial('completed')).toBe(HANG_UP);
  });

  test('busy, no answer and failure come back to the caller, all in one row of the log', async () => {
    const [call, first] = await answered({ From: 'anonymous' });
    await first.press('2042#');
    expect(await call.transfer(first)).toBe(atPbx(2042));
    await call.endDial('no-answer');
    expect(await call.transfer(await call.connect())).toBe('+12025550143');
    expect(call.twiml).toMatch(/callerId="\+12025550100"><Number /);
    expect(await call.endDial('busy')).toContain('<Connect>');
    const third = await call.connect();
    await third.finishPrompt();
    third.send('dtmf', { digit: '1' });
    expect(await call.transfer(third)).toBe(atPbx(100));
    await call.endDial('failed', { DialSipResponseCode: '404' });
    expect(await call.transfer(await call.connect())).toBe(atPbx(199));
    expect(await call.endDial('completed', { CallStatus: 'completed' })).toBe(HANG_UP);
    await expect.poll(call.record).toMatchObject({
      outcome: 'operator',
      turns: [{ keys: '2042#' }, { prompt: PROMPTS.busyChoice }],
      transfers: [{ result: 'no-answer' }, { result: 'busy' }, { sipStatus: 404 }, { result: 'answered' }],
    });
    expect((await server.api('calls?from=anonymous')).calls).toHaveLength(1);
  });

  test('a caller who hangs up while it rings is dialled no further', async () => {
    const [call, stream] = await answered();
    await stream.press('2042#');
    await call.transfer(stream);
    expect(await call.endDial('no-answer', { CallStatus: 'completed' })).toBe(HANG_UP);
    await expect.poll(call.record).toMatchObject({ outcome: 'hung-up' });
  });

  test('neither keys nor stream messages can dial what is not listed', async () => {
    const [call, stream] = await answered();
    stream.send('transferred', { result: 'answered', method: 'refer', sipStatus: 200 });
    await stream.press('19005550100#');
    stream.send('transfer', { extension: '+19005550100' });
    expect(await stream.closed).toBe(1007);
    await call.redirect();
    expect(call.dialled()).toBe(atPbx(100));
    await expect.poll(call.record).toMatchObject({ outcome: 'interrupted', transfers: [] });
  });

  test('a stream that never opens leads to the operator, the last resort and then the end', async () => {
    const call = twilioCall(server);
    await call.arrive();
    await call.redirect();
    expect(call.dialled()).toBe(atPbx(100));
    await call.endDial('busy');
    expect(call.dialled()).toBe(atPbx(199));
    expect(await call.endDial('no-answer')).toBe(HANG_UP);
  });

  test('an operator who forwards back to us makes no loop, even with no stream', async () => {
    const dialled = [];
    for (let round = 0; round < 3; round++) {
      const call = twilioCall(server, { From: '+12125550199' });
      await call.arrive();
      await call.redirect();
      dialled.push(call.dialled());
    }
    expect(dialled).toEqual([atPbx(100), atPbx(199), undefined]);
  });

  test('a closed line says goodbye', async () => {
    const closed = {
      numbers: ['+12025550177'],
      closure: { until: new Date(Date.now() + 3_600_000) },
      whenClosed: 'hang-up',
    };
    expect(await server.api('lines', 'POST', { name: 'Shut', ...closed })).toHaveProperty('id');
    const [call, stream] = await answered({ To: '+12025550177' });
    await call.transfer(stream);
    expect(call.twiml).toBe(HANG_UP);
    await expect.poll(call.record).toMatchObject({ outcome: 'closed' });
  });

  test('after the attendant is killed, the node that Twilio asks next dials the operator', async () => {
    const [[talking, stream], [ringing, other]] = [await answered(), await answered()];
    await other.press('2041#');
    await ringing.transfer(other);
    await Promise.all([once(stream.socket, 'close'), server.kill()]);
    talking.server = ringing.server = server = await startAttendant(server.settings);
    await talking.redirect();
    await ringing.endDial('busy');
    expect([talking.dialled(), ringing.dialled()]).toEqual([atPbx(100), atPbx(100)]);
  });
});
