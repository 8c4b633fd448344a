import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { mulaw } from '../../server/audio/g711.js';
import { trimmed } from '../../server/audio/loudness.js';
import { joinSamples, levelDb } from '../../server/audio/samples.js';
import { PROMPTS } from '../../server/voice/prompts.js';
import { cough, mix, silence, speech, tone, wavFile } from '../support/audio.js';
import { openMediaStream } from '../support/media-stream.js';
import { Phone } from '../support/phone.js';
import { startServer } from '../support/server.js';

// The whole server, with its real recognizer. All speech is synthetic.

const STAFF = `id,name,extension,department,fallback
ann,Ann Lee,2041
raj,Raj Patel,2042,,2043
gordon,Gordon Smith,3175
${['Sales', 'Payroll', 'Marketing'].map((department, index) => `m${index},Maria Garcia,${2050 + index},${department}`).join('\n')}`;

let server;
beforeAll(async () => {
  server = await startServer({ SEED_FILE: 'none', OPERATOR: '100', RING_SECONDS: 2, DRAIN_SECONDS: 20 });
  await server.api('imports', 'POST', STAFF);
  await server.api('lines/default', 'PATCH', { lastResort: '199' });
  // Real calls wait for every word.
  await server.api('prompts/fallback', 'PUT', { text: 'Hold on.' });
});
afterAll(() => server.kill());

async function dial(onTestFinished, from) {
  const phone = await Phone.create(server.settings.SIP_PORT);
  phone.local = phone.local.replace('+15555550100', from);
  onTestFinished(() => phone.close());
  await phone.invite();
  const record = async () => server.api(`calls/${(await server.api(`calls?from=${from}`)).calls[0].id}`);
  return Object.assign(phone, {
    record,
    async press(keys) {
      for (const key of keys)
        await sleep(120).then(() => phone.sendRtp(101, ['0123456789*#'.indexOf(key), 0x8a, 3, 0]));
    },
    /** Accepts the next REFER, reports as told, and gives its extension. */
    async referred(...statuses) {
      const refer = await phone.nextRequest('REFER');
      phone.respond(refer, 202);
      for (const status of statuses) await phone.notify(status);
      return /sip:(\w+)@/.exec(refer.header('Refer-To'))[1];
    },
  });
}

describe.concurrent('over SIP and RTP', () => {
  test('keys 200 ms into the greeting stop it; a busy line keeps the caller, who gets the operator and then voicemail', async ({
    expect,
    onTestFinished,
  }) => {
    const phone = await dial(onTestFinished, '501');
    await sleep(80);
    await phone.press('2041');
    await sleep(500);
    expect(levelDb(mulaw.decode(phone.rtpReceived.at(-1).payload))).toBeLessThan(-60);
    expect(await phone.referred(100, 486)).toBe('2041');
    await phone.press('1');
    expect([await phone.referred(486), await phone.referred(200)]).toEqual(['100', '199']);
    await phone.nextRequest('BYE');
    await expect.poll(phone.record).toMatchObject({
      outcome: 'operator',
      turns: [{ keys: '2041' }, { prompt: PROMPTS.busyChoice }],
      transfers: [{ result: 'busy' }, { result: 'busy' }, { result: 'answered' }],
    });
  });

  test('a REFER with no report leads to the fallback, and a BYE after the next is a hand-off', async ({
    expect,
    onTestFinished,
  }) => {
    const phone = await dial(onTestFinished, '502');
    await phone.press('2042#');
    expect([await phone.referred(), await phone.referred()]).toEqual(['2042', '2043']);
    expect((await phone.ask('BYE')).status).toBe(200);
    await expect
      .poll(phone.record)
      .toMatchObject({ outcome: 'handed-off', transfers: [{ result: 'no-answer' }, { result: 'handed-off' }] });
  });

  test('a test call may dial any line', async ({ expect }) => {
    await server.api('lines', 'POST', {
      name: 'Leeds',
      numbers: ['+441134960000'],
      greeting: 'Leeds.',
      operator: '110',
    });
    expect((await server.call('--to', '+441134960000', '--say', 'receptionist')).stdout).toMatch(
      /Leeds\..*extension 110\n$/s,
    );
  });

  test('a turn ends though no RTP follows it', async ({ expect, onTestFinished }) => {
    const audio = mulaw.encode(await speech(200, 'Gordon Smith'));
    const phone = await dial(onTestFinished, '503');
    for (let start = 0; start < audio.length; start += 160)
      await sleep(19).then(() => phone.sendRtp(0, audio.subarray(start, start + 160)));
    expect(await phone.referred(200)).toBe('3175');
  });
});

/** Plays a recording after the greeting, and gives the reply to the whole of it. */
async function replyTo(samples) {
  const stream = await openMediaStream(server);
  await stream.finishPrompt();
  stream.play(joinSamples([samples, silence(2000)]));
  await expect
    .poll(async () => (await stream.record()).turns.at(-1)?.speech?.durationMs)
    .toBeGreaterThan(samples.length / 8 - 1500);
  return (await stream.hangUp()).turns.at(-1).reply;
}

test('a caller who speaks 1 s into a 6 s greeting stops it, and the start of the name is kept', async () => {
  const { id } = await server.api('lines', 'POST', { name: 'Long', numbers: ['600'] });
  await server.api(`lines/${id}/recordings/greeting`, 'PUT', wavFile(tone(400, 6000)));
  const stream = await openMediaStream(server, { to: '600' });
  await stream.next('mark');
  stream.play(await speech(1000, 'Raj Patel', 1200));
  await stream.next('clear');
  expect(await stream.transfer()).toBe('2042');
});

test.each([300, 700, 1200])(
  '"This is Ann Lee", %i ms, "calling for Raj Patel" is never Ann Lee unasked',
  async (pauseMs) => {
    const [own, wanted] = [trimmed(await speech('This is Ann Lee')), trimmed(await speech('calling for Raj Patel'))];
    expect(await replyTo(joinSamples([own, silence(pauseMs), wanted]))).toMatch(/^(Did you say|.* Raj Patel)/);
  },
);

test('music, a cough, a sentence with no name and an unlisted name put nobody through', async () => {
  const music = joinSamples([262, 330, 392, 523, 392, 330].map((hz) => mix(tone(hz, 400), tone(1.5 * hz, 400))));
  for (const sound of [music, cough(), await speech('I want to pay my bill'), await speech('Gordon Brown')]) {
    const stream = await openMediaStream(server);
    await stream.finishPrompt();
    stream.play(joinSamples([sound, silence(2000), await speech(2000, 'operator', 1200)]));
    await expect.poll(async () => (await stream.record()).turns.at(-1)?.reply).toBe(PROMPTS.operator);
    expect((await stream.hangUp()).turns.map(({ reply }) => reply).join()).not.toMatch(/through to (?!the operator)/);
  }
});

async function converse(...utterances) {
  const stream = await openMediaStream(server);
  const replies = [];
  for (const words of utterances) replies.push((await stream.say(words)).reply);
  return { replies, stream };
}

test('"no, Raj Patel" corrects a question in one breath', async () => {
  const stream = await openMediaStream(server);
  expect((await stream.press('533#')).reply).toBe('Did you say Ann Lee?');
  expect((await stream.say('no, Raj Patel')).reply).toContain('Raj Patel');
});

test('"cancel" during the announcement stops the transfer', async () => {
  const { stream } = await converse('Gordon Smith');
  await stream.next('mark');
  stream.play(await speech(800, 'cancel', 1200));
  await expect.poll(async () => (await stream.record()).turns.at(-1).reply).toBe(PROMPTS.declined);
  expect((await stream.hangUp()).transfers).toEqual([]);
});

test('three of one name get a question about the department', async () => {
  const { replies, stream } = await converse('Maria Garcia', 'she works in marketing');
  expect(replies).toEqual([PROMPTS.department, expect.stringContaining('Maria Garcia, in Marketing')]);
  await stream.hangUp();
});

test.each([
  ['extension two oh four one', '2041'],
  ['thirty one seventy five please', '3175'],
])('"%s" is read back and dialled', async (words, extension) => {
  const { replies, stream } = await converse(words, 'yes');
  expect([replies[0], await stream.transfer()]).toEqual([`Did you say extension ${extension}?`, extension]);
});

test('a server that is told to stop finishes the call in hand, and refuses the next', async ({ onTestFinished }) => {
  const phone = await dial(onTestFinished, '504');
  const stopped = server.stop();
  await expect.poll(server.readiness).toBe(503);
  const late = await Phone.create(server.settings.SIP_PORT);
  onTestFinished(() => late.close());
  expect((await late.invite()).status).toBe(503);
  await phone.press('3175#');
  expect(await phone.referred(200)).toBe('3175');
  await stopped;
});
