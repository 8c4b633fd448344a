import { afterAll, beforeAll, expect, test } from 'vitest';
import { speech, wavFile } from '../support/audio.js';
import { dropFile, findBarriers, openConsole, pressUntil, sayIntoMicrophone } from '../support/browser.js';
import { startServer } from '../support/server.js';

// An admin's first day, in order, in Chromium. All speech is synthetic.

const STAFF = 'Mitarbeiter;Durchwahl\nMargaret Sullivan;0412\nGordon Smith;0413\nBad Number;1.5E+10\n';
const LONGER_THAN_THE_GREETING_MS = 3500;

let server;
const names = async () => (await server.api('entries')).entries.map(({ name }) => name);

/** The attendant may ask first, as when a busy machine makes the fake microphone stutter. */
async function expectTransfer(page, name, extension) {
  await page.shows(new RegExp(`(Did you say|Putting you through to) ${name}`));
  if (await page.getByText('Did you say').isVisible()) await page.keyboard.press('1');
  await page.shows(`Transferred to extension ${extension}`);
}

beforeAll(async () => {
  server = await startServer();
  // Calls wait for every word.
  await server.api('prompts/greeting', 'PUT', { text: 'Hello.' });
});
afterAll(() => server.stop());

test('a wrong token is refused, and the right one opens Try it until the admin signs out', async (context) => {
  const page = await openConsole(context, server, { token: null });
  for (const wrong of ['not-the-token', '“curly”']) {
    await page.field('Token').fill(wrong);
    await page.button('Sign in').click();
    await page.shows('That token does not open the console');
  }
  expect(await findBarriers(page)).toEqual([]);
  await page.field('Token').fill(` ${server.token} `);
  await page.keyboard.press('Enter');
  await page.shows('It holds 240 made-up names');
  await page.reload();
  await page.shows('0 of 4 done');
  expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });

  await page.button('Sign out').click();
  await page.reload();
  await page.field('Token').waitFor();
});

test('a dropped file is mapped, previewed, imported and undone', async (context) => {
  const page = await openConsole(context, server, { path: '/directory/import' });
  await dropFile(page, 'Drop your staff list', 'liste.csv', STAFF);
  await page.shows('no header with a column for names');
  await page.field('Name').selectOption('Mitarbeiter');
  await page.field('Extension').selectOption('Durchwahl');
  await page.shows('2 added, 240 removed, 1 skipped. Nothing has changed yet.');
  await page.getByRole('tab', { name: 'Skipped' }).click();
  await page.shows('Bad Number');
  expect(await findBarriers(page)).toEqual([]);
  expect(await names()).toHaveLength(240);

  await page.button('Import').click();
  await page.shows('The import is done');
  expect(await names()).toEqual(['Margaret Sullivan', 'Gordon Smith']);

  await page.button('Undo').first().click();
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click();
  await page.shows('Undone');
  expect(await names()).toHaveLength(240);
});

test('an import that removes much of the directory waits for a yes', async (context) => {
  await server.api('imports', 'POST', 'name,extension\nAnn Lee,1\nBo Chan,2\n');
  const page = await openConsole(context, server, { path: '/directory/import' });
  await dropFile(page, 'Drop your staff list', 'staff.csv', STAFF.replace(/.*/, 'Name;Extension'));
  await page.shows('This removes more than a fifth');
  expect(await page.button('Import').isDisabled()).toBe(true);
  await page.getByLabel('they should go').check();
  await page.button('Import').click();
  await page.shows('The import is done');
  expect(await names()).toEqual(['Margaret Sullivan', 'Gordon Smith']);
});

test('recording is turned on', async (context) => {
  const page = await openConsole(context, server, { path: '/settings/recording' });
  await page.getByRole('switch').press('Space');
  await page.button('Save').click();
  await page.shows('Saved');
  expect(await server.api('privacy')).toMatchObject({ keepAudio: true });
});

// Calls take real time, so these three overlap.

test.concurrent('a call from the microphone is transferred, and shows its candidates', async (context) => {
  const page = await openConsole(context, server);
  await sayIntoMicrophone(LONGER_THAN_THE_GREETING_MS, 'can I talk to Gordon Smith', 1000);
  await page.button('Call with the microphone').click();
  await page.shows('The attendant is speaking');
  await page.getByRole('list', { name: 'Candidates' }).getByText('Gordon Smith').waitFor();
  await expectTransfer(page, 'Gordon Smith', '0413');
  await page.shows('Transfer to Gordon Smith');
  expect(await findBarriers(page)).toEqual([]);
  await page.getByRole('link', { name: 'Open this call' }).click();
  await page.shows(/^Transferred$/);
});

test.concurrent(
  'with the microphone blocked, a missed call is reviewed by keyboard, and the same audio then succeeds',
  async (context) => {
    const page = await openConsole(context, server, { permissions: [] });
    await page.button('Call with the microphone').click();
    await page.shows('The microphone is blocked');
    await dropFile(page, 'Drop a WAV file', 'notes.wav', 'no sound at all');
    await page.shows('Not a WAV file');
    const request = wavFile(await speech('Peggy Thompson please'));
    await dropFile(page, 'Drop a WAV file', 'request.wav', request);
    await page.shows('Not understood');
    await page.button('Hang up').click();
    await page.shows('Hung up');

    await page.visit('/review');
    await page.shows(/^Missed$/);
    await page.button('Play turn 1').and(page.locator(':enabled')).waitFor();
    await page.keyboard.press('p');
    await page.button('Pause turn 1').waitFor();
    await page.keyboard.type('smarg');
    await page.getByRole('option', { name: 'Margaret Sullivan' }).waitFor();
    await page.keyboard.press('Enter');
    await page.button('Try this alias').waitFor();
    await pressUntil(page, 'a', page.field('Another name that the caller used').and(page.locator(':focus')));
    await page.keyboard.type('Peggy Thompson\n');
    await page.shows(/Fixes this call for Margaret Sullivan: not understood → .* Margaret Sullivan/);
    await page.shows('Breaks 0');
    expect(await findBarriers(page)).toEqual([]);
    expect((await server.api('entries?q=peggy')).total).toBe(0);
    await page.keyboard.press('Enter');
    await page.shows(/With the same audio, a caller is now .* Margaret Sullivan/);

    await page.visit('/');
    await dropFile(page, 'Drop a WAV file', 'request.wav', request);
    await expectTransfer(page, 'Margaret Sullivan', '0412');
  },
);

test.concurrent('typed text places a call, which the keypad can finish and another page sees live', async (context) => {
  const { token } = await server.api('tokens', 'POST', { name: 'desk', role: 'reviewer' });
  const page = await openConsole(context, server, { token });
  const watcher = await openConsole(context, server, { path: '/calls?from=browser:desk' });
  await watcher.shows('No call matches');
  await page.field('Type what a caller says').fill('what a lovely day');
  await page.keyboard.press('Enter');
  await watcher.getByRole('cell', { name: 'Live' }).waitFor();
  await page.shows('Not understood');
  for (const key of '0413#') await page.button(key).click();
  await page.shows('Transferred to extension 0413');
  await watcher.getByRole('cell', { name: 'Transferred' }).waitFor();
  expect(await watcher.getByRole('row').nth(1).innerText()).toMatch(/desk \(browser\).*Gordon Smith/s);
});

test('a reviewer can label a call and try a fix, but cannot change the directory', async (context) => {
  const { id, token } = await server.api('tokens', 'POST', { name: 'reception', role: 'reviewer' });
  const before = await server.api('entries');
  const page = await openConsole(context, server, { path: '/review', token });
  await page.field('Someone else in the directory').fill('gordon');
  await page.getByRole('option', { name: 'Gordon Smith' }).click();
  await page.field('Another name that the caller used').fill('Lovely Day');
  await page.button('Try this alias').click();
  await page.shows('Only an admin can change the directory');
  expect(await page.getByRole('button', { name: 'Add the alias' }).count()).toBe(0);

  await page.visit('/directory');
  await page.getByRole('link', { name: 'Gordon Smith' }).click();
  expect(await page.field('Extension').isEditable()).toBe(false);
  expect(await page.getByText(/^(Save|Remove|Add an entry|Import|Settings|Record the name)$/).count()).toBe(0);
  for (const path of ['/directory/import', '/settings/tokens']) {
    await page.visit(path);
    await page.shows('Only an admin may do this');
  }
  const status = await page.evaluate(async (entryId) => {
    const headers = { Authorization: `Bearer ${sessionStorage.getItem('putthrough-token')}` };
    return (await fetch(`api/v1/entries/${entryId}`, { method: 'DELETE', headers })).status;
  }, before.entries[0].id);
  expect([status, await server.api('entries')]).toEqual([403, before]);

  await server.api(`tokens/${id}`, 'DELETE');
  await page.visit('/calls');
  await page.shows('Your token no longer works');
});
