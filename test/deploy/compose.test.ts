import { execFileSync, execSync, spawn, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { shippedPath } from '../../server/shipped.js';
import { drachtioOptions, startDrachtio } from '../support/drachtio.js';
import { freePort, LOOPBACK, needProgram, scratchFolder, stopProcess } from '../support/environment.js';

const REQUIRED = {
  PUTTHROUGH_SIP_HOST: LOOPBACK,
  PUTTHROUGH_SIP_PEERS: LOOPBACK,
  PUTTHROUGH_GATEWAY_TOKEN: 'a-gateway-token-for-tests',
  PUTTHROUGH_DRACHTIO_SECRET: 'test-secret',
};

function composeConfig(variables) {
  const args = ['--env-file', '/dev/null', '-f', shippedPath('docker-compose.yml'), 'config', '--format', 'json'];
  return JSON.parse(
    execFileSync('docker-compose', args, { env: { PATH: process.env.PATH, ...variables }, stdio: 'pipe' }),
  );
}

test('docker-compose.yml publishes no port and keeps the admin port on loopback', (context) => {
  needProgram(context, 'docker-compose');
  const { services } = composeConfig(REQUIRED);
  expect(Object.keys(services).sort()).toEqual(['attendant', 'drachtio', 'gateway']);
  for (const service of Object.values(services))
    expect([service.network_mode, service.ports]).toEqual(['host', undefined]);
  expect(services.drachtio.command.join(' ')).toContain('--address 127.0.0.1 ');
  expect(services.drachtio.environment).toEqual({ DRACHTIO_SECRET: 'test-secret' });
});

test.for(Object.keys(REQUIRED))('docker-compose.yml has no default for %s', (name, context) => {
  needProgram(context, 'docker-compose');
  expect(() => composeConfig({ ...REQUIRED, [name]: '' })).toThrow(name);
});

/** Carries out the Dockerfile's COPY and RUN steps in a clean folder, and returns the other instructions. */
function buildImage(folder) {
  const lines = readFileSync(shippedPath('Dockerfile'), 'utf8')
    .replaceAll('\\\n', '')
    .match(/^[A-Z]+ .*/gm);
  const instructions = {};
  for (const [keyword, ...words] of lines.map((line) => line.split(/ +/))) {
    if (keyword === 'RUN') {
      execSync(words.filter((word) => !word.startsWith('--mount')).join(' '), { cwd: folder, stdio: 'pipe' });
    } else if (keyword === 'COPY') {
      const target = words.pop();
      for (const source of words) {
        cpSync(shippedPath(source), join(folder, target, target.endsWith('/') ? basename(source) : ''), {
          recursive: true,
        });
      }
    } else {
      instructions[keyword] = words.join(' ');
    }
  }
  return instructions;
}

test(
  "the image's steps and Compose's commands give a healthy server that transfers a call",
  { timeout: 300_000 },
  async (context) => {
    if (!process.env.SKIP_NO_TEST) context.skip('needs root and the npm registry, so it runs only in .ci/run');
    const cwd = scratchFolder();
    for (const folder of [cwd, dirname(cwd)]) chmodSync(folder, 0o755);
    const { USER, ENTRYPOINT, HEALTHCHECK } = buildImage(cwd);
    const [uid, gid] = USER.split(':').map(Number);
    expect(uid).toBeGreaterThan(0);

    const drachtio = await drachtioOptions();
    onTestFinished((await startDrachtio(drachtio)).stop);
    const { services } = composeConfig({
      ...REQUIRED,
      PUTTHROUGH_SIP_PORT: drachtio.sipPort,
      PUTTHROUGH_DRACHTIO_PORT: drachtio.adminPort,
      PUTTHROUGH_HTTP_PORT: await freePort(),
      PUTTHROUGH_SEED_FILE: 'directory/sample.csv',
    });
    const inContainer = (run, { environment }, [program, ...args]) =>
      run(program, args, { cwd, uid, gid, env: { PATH: process.env.PATH, ...environment } });
    const healthCommand = JSON.parse(HEALTHCHECK.split('CMD ')[1]);
    const health = () =>
      [services.gateway, services.attendant].map((service) => inContainer(spawnSync, service, healthCommand).status);

    expect(health()).toEqual([1, 1]);
    for (const service of [services.attendant, services.gateway]) {
      const child = inContainer(spawn, service, [...JSON.parse(ENTRYPOINT), ...service.command]);
      onTestFinished(() => stopProcess(child));
    }
    await expect.poll(health, { timeout: 30_000, interval: 500 }).toEqual([0, 0]);
    const caller = inContainer(spawn, services.attendant, [
      ...JSON.parse(ENTRYPOINT),
      'call',
      '--say',
      'Gordon Smith please',
    ]);
    expect((await caller.stdout.toArray()).join('')).toMatch(/Gordon Smith\.\nTransferred to extension 2009/);
  },
);
