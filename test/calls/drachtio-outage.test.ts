import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { DRACHTIO_KIND, drachtioOptions, startDrachtio } from '../support/drachtio.js';
import { Phone } from '../support/phone.js';
import { startServer } from '../support/server.js';

/** Long enough for a retry, which must add no message. */
const RETRY_MS = 2500;

test(`with the ${DRACHTIO_KIND} absent, refusing or restarted: one message, not ready, and then calls again`, async () => {
  const options = await drachtioOptions();
  const { sipPort: SIP_PORT, adminPort: DRACHTIO_PORT, secret: DRACHTIO_SECRET } = options;
  const server = await startServer({ SIGNALLING: 'drachtio', SIP_PORT, DRACHTIO_PORT, DRACHTIO_SECRET });
  onTestFinished(server.stop);
  const errors = () =>
    server
      .logs()
      .filter(({ level }) => level >= 50)
      .map(({ msg }) => msg);
  const start = async (change) => {
    const drachtio = await startDrachtio({ ...options, ...change });
    onTestFinished(drachtio.stop);
    return drachtio;
  };
  const absent = `Cannot reach drachtio-server at 127.0.0.1:${DRACHTIO_PORT}; still trying`;

  await sleep(RETRY_MS);
  expect([errors(), await server.readiness()]).toEqual([[absent], 503]);

  const refusing = await start({ secret: 'another' });
  await expect.poll(errors).toHaveLength(2);
  await sleep(RETRY_MS);
  expect([errors(), await server.readiness()]).toEqual([[absent, expect.stringContaining('refused the secret')], 503]);
  await refusing.stop();

  const working = await start();
  await expect.poll(server.readiness).toBe(200);
  const phone = await Phone.create(SIP_PORT);
  onTestFinished(() => phone.close());
  expect((await phone.invite()).status).toBe(200);
  await working.stop();
  await expect.poll(server.readiness).toBe(503);
  await expect.poll(async () => (await server.api('calls')).calls[0].endedAt).not.toBeNull();

  await start();
  await expect.poll(server.readiness).toBe(200);
  expect((await server.call('--say', 'Gordon Smith please')).stdout).toContain('Transferred to extension 2009');
  expect(server.output.stdout + server.output.stderr).not.toMatch(/test-secret|started again/);
});
