import { execFileSync, execSync, spawn, spawnSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../server/cli/settings.js';
import { shippedPath } from '../../server/shipped.js';
import { drachtioOptions, startDrachtio } from '../support/drachtio.js';
import { freePort, LOOPBACK, needProgram, scratchFile, scratchFolder, stopProcess } from '../support/environment.js';
import { Phone, take } from '../support/phone.js';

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

const CLUSTER = { ...REQUIRED, COMPOSE_PROFILES: 'cluster', CLUSTER_DATABASE_PASSWORD: 'secret' };

test('the cluster profile gives both nodes one database, their own ports, and no default password', (context) => {
  needProgram(context, 'docker-compose');
  const settingsOf = (name, variables) => readSettings(composeConfig(variables).services[name].environment);
  const [one, two, gateway] = ['attendant', 'attendant-2', 'gateway-2'].map((name) => settingsOf(name, CLUSTER));
  expect(one.DATABASE_URL).toBe('postgres://putthrough:secret@127.0.0.1:5432/putthrough');
  expect(two).toEqual({ ...one, SIP_PORT: 5080, HTTP_PORT: 8081 });
  expect(gateway).toMatchObject({ SIP_PORT: 5080, HTTP_PORT: 8081, RTP_PORTS: { first: 21000 } });
  expect(settingsOf('attendant', REQUIRED).DATABASE_URL).toBeUndefined();

  const { postgres } = composeConfig({ ...CLUSTER, CLUSTER_DATABASE_PASSWORD: '' }).services;
  expect(postgres.environment.POSTGRES_PASSWORD).toBe('');
  expect(postgres.command).toContain('listen_addresses=127.0.0.1');
});

test("Compose's command for Kamailio starts one that finds a gateway, for the peers alone", async (context) => {
  for (const program of ['docker-compose', 'kamailio']) needProgram(context, program);
  const [CLUSTER_SIP_PORT, PUTTHROUGH_SIP_PORT, CLUSTER_SECOND_SIP_PORT] = [
    await freePort(),
    await freePort(),
    await freePort(),
  ];
  const peers = { PUTTHROUGH_SIP_PEERS: '192.0.2.10,127.0.0.2/31' };
  const ports = { CLUSTER_SIP_PORT, PUTTHROUGH_SIP_PORT, CLUSTER_SECOND_SIP_PORT };
  const { services, configs } = composeConfig({ ...CLUSTER, ...peers, ...ports });
  const entrypoint = JSON.parse(/ENTRYPOINT (.*)/.exec(readFileSync(shippedPath('kamailio/Dockerfile'), 'utf8'))[1]);
  const [program, ...args] = [...entrypoint, ...services.kamailio.command].map((word) =>
    word
      .replace('/tmp', scratchFolder)
      .replace('/etc/kamailio', shippedPath('kamailio'))
      .replace('/gateways.list', () => scratchFile('gateways.list', configs['gateways.list'].content)),
  );
  const gateway = createSocket('udp4').bind(CLUSTER_SECOND_SIP_PORT, LOOPBACK);
  const child = spawn(program, args, { stdio: 'ignore' });
  onTestFinished(() => stopProcess(child).then(() => void gateway.close()));
  const received = [];
  gateway.on('message', (bytes) => received.push(String(bytes)));
  await take(received, (text) => text.startsWith('OPTIONS'), 'probe');

  const [peer, stranger] = await Promise.all(
    ['127.0.0.3', '127.0.0.4'].map((address) => Phone.create(CLUSTER_SIP_PORT, { address })),
  );
  onTestFinished(() => [peer, stranger].forEach((phone) => phone.close()));
  expect((await stranger.invite()).status).toBe(403);
  peer.request('INVITE', { body: peer.sdp() });
  await take(received, (text) => text.startsWith('INVITE') && text.includes('Record-Route'), 'INVITE');
});

/** Carries out the Dockerfile's COPY and RUN steps in a clean folder, and returns the other instructions. */
function buildImage(folder) {
  const lines = readFileSync(shippedPath('Dockerfile'), 'utf8')
    .replaceAll('\\\n', '')
    .match(/^[A-Z]+ .*/gm);
  const env = { ...process.env, npm_config_prefer_offline: 'true', npm_config_audit: 'false' };
  const instructions = {};
  for (const [keyword, ...words] of lines.map((line) => line.split(/ +/))) {
    if (keyword === 'RUN') {
      execSync(words.filter((word) => !word.startsWith('--mount')).join(' '), { cwd: folder, env, stdio: 'pipe' });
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
