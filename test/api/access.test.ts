import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { shippedPath } from '../../server/shipped.js';
import { openMediaStream } from '../support/media-stream.js';
import { GATEWAY_TOKEN, putthrough, startAttendant } from '../support/server.js';

let server;
let reviewer;
let routes;
const statusOf = async (path, as, method = 'GET', to = server) =>
  (await to.request(path, method, undefined, { as })).status;

beforeAll(async () => {
  server = await startAttendant({ LOG_LEVEL: 'debug', INTERNAL_LINES: '500' });
  reviewer = await server.api('tokens', 'POST', { name: 'Rita', role: 'reviewer' });
  const { paths } = await server.api('openapi.json');
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
});
afterAll(() => server.stop());

async function routesOpenTo(token) {
  const open = [];
  for (const route of routes) {
    const [method, path] = route.replace('/api/v1/', '').split(' ');
    if (![401, 403].includes(await statusOf(path.replace(/\{\w+\}/g, '1'), token, method))) open.push(route);
  }
  return open.sort();
}

test('the reason for not being ready is told only to the holder of a token', async () => {
  const gateway = await openMediaStream(server);
  const problem = 'Not registered as sip:700@pbx.example.com';
  gateway.socket.send(JSON.stringify({ event: 'health', problem }));
  const ask = async (token) => {
    const response = await fetch(`${server.url}/readyz`, { headers: token && { Authorization: `Bearer ${token}` } });
    return [response.status, (await response.text()).includes('700@pbx')];
  };
  await expect.poll(() => ask(server.token)).toEqual([503, true]);
  expect([await ask(), await ask(GATEWAY_TOKEN)]).toEqual([
    [503, false],
    [401, false],
  ]);
  expect(await putthrough(['ready'], server.settings)).toMatchObject({ code: 1, stderr: `${problem}\n` });
  gateway.socket.close();
});

test('only health is open, and each token opens only its own door', async () => {
  expect(await routesOpenTo(null)).toEqual([]);
  expect([await statusOf('openapi.json', null), await statusOf('entries', GATEWAY_TOKEN)]).toEqual([401, 401]);
  expect([(await fetch(`${server.url}/healthz`)).status, await server.readiness()]).toEqual([200, 503]);
  await expect(openMediaStream(server, {}, { token: server.token })).rejects.toThrow('401');
  expect((await fetch(`${server.url}/media`)).status).toBe(401);
});

test('docs/api.md lists exactly the routes that there are, and just those that a reviewer may use', async () => {
  const rows = [
    ...readFileSync(shippedPath('docs/api.md'), 'utf8').matchAll(/^\| `(\w+) (\/[^`]+)` +\| (admin|reviewer)/gm),
  ];
  const documented = (...roles) =>
    rows
      .filter((row) => roles.includes(row[3]))
      .map((row) => `${row[1]} /api/v1${row[2]}`)
      .sort();
  expect(documented('admin', 'reviewer')).toEqual(routes.toSorted());
  expect(await routesOpenTo(reviewer.token)).toEqual(documented('reviewer'));
});

test('a reviewer can read the directory and not change it', async () => {
  const change = await server.request('entries', 'POST', { name: 'A', extension: '1' }, { as: reviewer.token });
  expect([change.status, await statusOf('entries', reviewer.token)]).toEqual([403, 200]);
  expect(await server.api('me', 'GET', undefined, { as: reviewer.token })).toMatchObject({
    name: 'Rita',
    role: 'reviewer',
  });
});

test('a revoked token stops working at once, for a gateway too, and so do its tickets', async () => {
  const [user, gateway] = [
    await server.api('tokens', 'POST', { name: 'Temp', role: 'reviewer' }),
    await server.api('tokens', 'POST', { name: 'Leeds', role: 'gateway' }),
  ];
  const ticket = await server.api('media-tickets', 'POST', undefined, { as: user.token });
  await (await openMediaStream(server, {}, gateway)).next('admit');
  for (const { id } of [user, gateway]) await server.api(`tokens/${id}`, 'DELETE');
  expect(await statusOf('entries', user.token)).toBe(401);
  for (const secret of [gateway, ticket]) await expect(openMediaStream(server, {}, secret)).rejects.toThrow('401');
  expect((await server.api(`audit?subject=${user.id}`)).events.map(({ action }) => action)).toEqual([
    'token.revoke',
    'token.issue',
  ]);
});

test("a browser's ticket opens one call, and the browser cannot say which line it dialled or vouch for a gateway", async () => {
  await server.api('entries', 'POST', { name: 'Gordon Smith', extension: '2009', visibility: 'internal' });
  const ticket = await server.api('media-tickets', 'POST', undefined, { as: reviewer.token });
  const call = await openMediaStream(server, { to: '500', from: '+15555550100' }, ticket);
  call.socket.send(JSON.stringify({ event: 'health', problem: null }));
  expect((await call.press('2009#')).reply).toMatch(/don't have that extension/);
  expect([await call.record(), await server.readiness()]).toMatchObject([
    { id: ticket.callId, from: 'browser:Rita', to: null },
    503,
  ]);
  await expect(openMediaStream(server, {}, ticket)).rejects.toThrow('401');

  const folder = server.settings.DATA_DIR;
  const stored = readdirSync(folder)
    .filter((file) => file !== 'admin-token')
    .map((file) => readFileSync(join(folder, file), 'latin1'));
  const everything = [
    server.output.stdout,
    server.output.stderr,
    JSON.stringify(await server.api('tokens')),
    ...stored,
  ].join();
  expect(everything).toContain('"path":"/media"');
  for (const secret of [ticket.ticket, reviewer.token, server.token, GATEWAY_TOKEN])
    expect(everything).not.toContain(secret);
});

test('guessing is stopped, without locking out those who are signed in, or calls', async () => {
  const own = await startAttendant();
  onTestFinished(() => own.stop());
  const unused = await own.api('tokens', 'POST', { name: 'New', role: 'admin' });
  const guesses = await Promise.all(
    Array.from({ length: 15 }, (_, index) => statusOf('me', `guess-${index}`, 'GET', own)),
  );
  expect(guesses.sort()).toEqual([...Array(10).fill(401), ...Array(5).fill(429)]);
  const blocked = await own.request('me', 'GET', undefined, { as: unused.token });
  expect([blocked.status, Number(blocked.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect((await own.api('audit?action=sign-in.block')).events).toMatchObject([{ details: { address: '127.0.0.1' } }]);

  for (let guess = 0; guess < 10; guess++) await fetch(`${own.url}/media?ticket=${guess}`);
  await expect(openMediaStream(own, {}, { token: 'guess' })).rejects.toThrow('429');
  expect(await (await openMediaStream(own)).next('admit')).toEqual({ fallbackExtension: '0' });
});

test('a new first token replaces the old one, but not from a server that fails to start', async () => {
  const ADMIN_TOKEN = 'another-admin-token-for-tests';
  const first = await startAttendant();
  onTestFinished(() => first.stop());
  await expect(startAttendant({ ...first.settings, ADMIN_TOKEN })).rejects.toThrow('Cannot listen');
  expect(await statusOf('me', first.token, 'GET', first)).toBe(200);
  await first.stop();
  const second = await startAttendant({ ...first.settings, ADMIN_TOKEN });
  onTestFinished(() => second.stop());
  expect([await statusOf('me', first.token, 'GET', second), await statusOf('me', ADMIN_TOKEN, 'GET', second)]).toEqual([
    401, 200,
  ]);
});

test('the first token can be revoked once there is another admin, stays so, and can be made anew', async () => {
  let own = await startAttendant();
  onTestFinished(() => own.stop());
  const restart = async () => (own = await own.stop().then(() => startAttendant(own.settings)));
  const { id } = await own.api('me');
  expect(await statusOf(`tokens/${id}`, own.token, 'DELETE', own)).toBe(409);
  await own.api('tokens', 'POST', { name: 'Second', role: 'admin' });
  await own.api(`tokens/${id}`, 'DELETE');
  await restart();
  expect(await statusOf('me', own.token, 'GET', own)).toBe(401);
  if (own.settings.ADMIN_TOKEN) own.settings.ADMIN_TOKEN += '-anew';
  else rmSync(join(own.settings.DATA_DIR, 'admin-token'));
  await restart();
  expect(await statusOf('me', own.token, 'GET', own)).toBe(200);
});
