import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DESK, findBarriers, openConsole, PHONE, pressUntil, sayIntoMicrophone } from '../support/browser.js';
import { scratchFile } from '../support/environment.js';
import { openMediaStream } from '../support/media-stream.js';
import { startAttendant } from '../support/server.js';

// Each page in Chromium. All speech is synthetic.

const MARKUP = '<img src=x onerror=alert(1)>';
const MARKED_NAME = `Gordon Smith ${MARKUP}`;

let server;

beforeAll(async () => {
  server = await startAttendant();
});
afterAll(() => server.stop());

test('empty pages say what to do next, and one that cannot be read offers to try again', async (context) => {
  const page = await openConsole(context, server);
  const advice = {
    '/': 'Calls cannot arrive. No gateway is connected.',
    '/calls': 'Place one from this browser',
    '/calls/none': 'It may have expired',
    '/review': 'turns recording on',
    '/directory': 'import a staff list',
    '/overview': 'Choose a longer time',
    '/nowhere': 'Go to the first page',
  };
  for (const [path, text] of Object.entries(advice)) {
    await page.visit(path);
    await page.shows(text);
  }
  await page.context().setOffline(true);
  await page.visit('/settings/tokens');
  await page.shows('The server cannot be reached');
  await page.context().setOffline(false);
  await page.button('Try again').click();
  await page.getByRole('cell', { name: 'admin', exact: true }).waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('every page keeps markup as text, passes axe and fits a phone', async (context) => {
  const page = await openConsole(context, server, { path: '/nowhere' });
  const entry = { id: 'gs', name: MARKED_NAME, aliases: ['Gordon Smith'], department: MARKUP, extension: null };
  await server.api('entries', 'POST', entry);
  await server.api('privacy', 'PATCH', { keepAudio: true });
  const stream = await openMediaStream(server, { from: MARKUP, to: MARKUP, sipCallId: MARKUP });
  stream.send('sip', { direction: 'received', atMs: 0, text: `INVITE ${MARKUP}\r\nSubject: ${MARKUP}\r\n` });
  await stream.say('can I talk to Gordon Smith please');
  const { id } = await stream.hangUp();
  await server.api(`calls/${id}/label`, 'PUT', { entryId: 'gs' });

  const line = await server.api('lines', 'POST', {
    ...{ name: MARKUP, numbers: ['600'], timeZone: 'UTC', hours: [{ days: ['mon'], from: '09:00', to: '17:00' }] },
    holidays: [{ name: MARKUP, date: '2030-12-25' }],
    urgent: [{ phrases: ['gas leak'], destination: '99' }],
  });

  const texts = {
    '/': MARKUP,
    '/calls': MARKUP,
    [`/calls/${id}`]: MARKED_NAME,
    [`/review?call=${id}`]: `Meant: ${MARKED_NAME}`,
    '/directory': MARKED_NAME,
    '/directory?entry=gs': 'Recorded name',
    '/directory/health': MARKED_NAME,
    '/directory/import': 'None in the last 30 days',
    '/overview': MARKED_NAME,
    [`/settings/lines?line=${line.id}`]: MARKUP,
    '/settings/lines': MARKUP,
    '/settings/prompts?prompt=confirm': 'Record these words',
    '/settings/grammar': 'No mistakes found',
    '/settings/recording': 'Days to keep audio',
    '/settings/tokens': 'Revoke',
    '/settings/audit': MARKUP,
  };
  for (const [path, text] of Object.entries(texts)) {
    await page.visit(path);
    await page.shows(text);
    for (const size of [PHONE, DESK]) {
      await page.setViewportSize(size);
      await expect.poll(() => findBarriers(page), { message: `${path} at ${size.width} px` }).toEqual([]);
    }
    expect(await page.locator('img[onerror]').count()).toBe(0);
  }
});

test('calls are filtered and exported, and one shows where its name lay', async (context) => {
  const page = await openConsole(context, server, { path: '/calls' });
  await page.field('Outcome').selectOption('Operator');
  await page.shows('No call matches');
  await page.button('Clear filters').click();
  await page.field('Caller').fill(MARKUP);
  await page.waitForURL(/from=/);
  const [download] = await Promise.all([page.waitForEvent('download'), page.button('Export').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toContain(MARKUP);

  await page.getByRole('table').getByRole('link').click();
  await page.button('Play turn 1').click();
  await page.button('Pause turn 1').waitFor();
  const { nameSpan, durationMs } = (await server.api(`calls/${page.url().split('/').at(-1)}`)).turns[0].speech;
  const [leading, name, trailing] = await Promise.all(
    ['Leading anynode', 'Name', 'Trailing anynode'].map(
      async (part) => (await page.getByTitle(`${part},`).boundingBox()).width,
    ),
  );
  expect(leading / (leading + name + trailing)).toBeCloseTo(nameSpan.startMs / durationMs, 2);
  expect(await page.getByRole('group', { name: 'Grammar' }).innerText()).toContain('Gordon Smith');

  await page.getByRole('button', { name: `received: INVITE ${MARKUP}` }).click();
  await page.shows(`Subject: ${MARKUP}`);
});

test("a health warning leads to its fix, and another admin's change is not overwritten", async (context) => {
  const page = await openConsole(context, server, { path: '/directory/health' });
  await page.getByRole('link', { name: 'Add a number' }).click();
  await page.field('Extension').and(page.locator(':focus')).waitFor();
  await page.keyboard.type('twelve\n');
  await page.shows('Extension must be');
  await page.field('Extension').fill('0412');
  await server.api('entries/gs', 'PATCH', { site: 'Leeds' });
  await page.button('Save').click();
  await page.button('Load the latest, and keep my edits').click();
  await expect.poll(() => page.field('Site').inputValue()).toBe('Leeds');
  await page.button('Save').click();
  await page.getByText('It has no number').waitFor({ state: 'hidden' });
  expect(await server.api('entries/gs')).toMatchObject({ extension: '0412', site: 'Leeds' });
});

test('an entry is added, respelt, heard, recorded and removed', async (context) => {
  const page = await openConsole(context, server, { path: '/directory?add=Siobhan+Kelly' });
  await page.field('Extension').fill('7');
  await page.button('Respell').click();
  await page.field('Pronunciation 1').fill('Siobhan=shi-VAWN');
  const [heard] = await Promise.all([page.waitForResponse(/speech$/), page.button('Hear pronunciation 1').click()]);
  expect(heard.headers()['content-type']).toBe('audio/wav');
  const stayed = page.waitForEvent('dialog').then((question) => question.dismiss());
  await Promise.all([stayed, page.keyboard.press('Escape')]);
  await page.button('Save').click();

  await page.getByRole('link', { name: 'Siobhan Kelly' }).click();
  await sayIntoMicrophone('Shivawn Kelly');
  await page.button('Record the name').click();
  await page.button('Stop recording').waitFor();
  await page.waitForTimeout(1500);
  await page.button('Stop recording').click();
  await page.shows('Callers hear a recording');
  expect((await server.api('entries?q=kelly')).entries).toMatchObject([
    { pronunciations: ['Siobhan=shi-VAWN'], hasRecording: true },
  ]);

  await page.button('Remove').click();
  await page.getByRole('dialog', { name: 'Remove Siobhan Kelly?' }).getByRole('button', { name: 'Remove' }).click();
  await page.shows('Removed Siobhan Kelly');
  expect((await server.api('entries?q=kelly')).total).toBe(0);
});

test("a pronunciation is learned from a caller's turn, or from a recording", async (context) => {
  const page = await openConsole(context, server, { path: '/nowhere' });
  await server.api('entries', 'POST', { id: 'md', name: 'Mhairi Dalziel', extension: '8' });
  const stream = await openMediaStream(server);
  await stream.say('Varry Deeyell');
  const { id } = await stream.hangUp();
  await server.api(`calls/${id}/label`, 'PUT', { entryId: 'md' });

  await page.visit('/directory?entry=md');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.button('Use a WAV file').first().click(),
  ]);
  await chooser.setFiles(scratchFile('name.wav', await server.download(`calls/${id}/turns/1/audio`)));
  expect(await page.field('Pronunciation 1').inputValue()).toMatch(/^(Mhairi|Dalziel)=[A-Z]/);

  const reviewing = await openConsole(context, server, { path: `/review?call=${id}` });
  await reviewing.button('Learn the pronunciation').waitFor();
  await pressUntil(
    reviewing,
    'l',
    reviewing
      .locator('[data-loading]')
      .or(reviewing.getByText(/^Heard /))
      .first(),
  );
  await reviewing.shows('Fixes this call for Mhairi Dalziel');
  await reviewing.keyboard.press('Enter');
  await reviewing.shows(/With the same audio, a caller is now .* Mhairi Dalziel/);
  expect((await server.api('entries/md')).pronunciations).not.toEqual([]);
});

test("a grammar's mistake is shown with its line, and a token is shown once", async (context) => {
  const page = await openConsole(context, server, { path: '/settings/grammar' });
  await page.field('Carrier grammar').fill('public <a> = <name>;\npublic <b> = <polite> <name>;');
  await page.shows('Line 2: <polite> is not defined');
  expect(await page.button('Save').isDisabled()).toBe(true);
  await page.button('Go to the line').click();
  await page.keyboard.type('public <b> = kindly <name>;');
  await page.button('Save').click();
  await page.button('Reset').waitFor();
  expect((await server.api('grammar')).text).toBe('public <a> = <name>;\npublic <b> = kindly <name>;');

  await page.getByRole('tab', { name: 'Tokens' }).click();
  await page.field('Whose it is').fill('reception');
  await page.keyboard.press('Enter');
  const token = await page.getByRole('status').locator('code').innerText();
  expect(await server.api('me', 'GET', undefined, { as: token })).toMatchObject({
    name: 'reception',
    role: 'reviewer',
  });
});

test('a line gets hours and a holiday, and is asked what happens at a time on its own clock', async (context) => {
  const page = await openConsole(context, server, { path: '/settings/lines?add', timezoneId: 'America/Chicago' });
  await page.getByLabel('Name').fill('Melbourne');
  await page.getByRole('combobox', { name: 'Numbers' }).fill('700');
  await page.field('Operator').fill('100');
  await page.getByRole('textbox', { name: 'Greeting when closed' }).fill('We have gone home.');
  await page.field('Time zone').selectOption('Australia/Melbourne');
  await page.field('Always open').uncheck();
  await page.field('After the greeting').selectOption('Say goodbye');
  await page.button('Add holiday').click();
  await page.getByRole('textbox', { name: 'Holiday' }).fill('Australia Day');
  await page.getByLabel('First day').fill('2032-01-26');
  await page.button('Save').click();

  const answers = {
    '2032-01-27T16:59': 'Those who need a person go to 100.',
    '2032-01-27T17:00': 'We have gone home.',
    '2032-01-26T12:00': 'for Australia Day',
  };
  for (const [time, answer] of Object.entries(answers)) {
    await page.field('Time in Australia/Melbourne').fill(time);
    await page.shows(answer);
  }

  await page.getByRole('tab', { name: 'Prompts' }).click();
  await page.getByRole('link', { name: 'Confirm', exact: true }).click();
  await page.getByRole('textbox', { name: 'Words' }).fill('Was that right?');
  await page.button('Save').click();
  await page.shows('must hold {name}');
  await page.getByRole('textbox', { name: 'Words' }).fill('Was that {name}?');
  await page.button('Save').click();
  await page.shows('Reworded');
  expect((await server.api('prompts')).prompts).toContainEqual(expect.objectContaining({ text: 'Was that {name}?' }));
});
