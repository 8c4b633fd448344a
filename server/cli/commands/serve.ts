import { getPriority, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino, type Logger } from 'pino';
import { newToken } from '../../access/tokens.js';
import { waitAtMost } from '../../deadline.js';
import { findProblem } from '../readiness.js';
import { adminTokenPath, attendantUrl, readSettings, sipAddress, type Settings } from '../settings.js';
import { SupervisedRole, waitForSupervisor } from '../supervised-role.js';

export type Role = 'gateway' | 'attendant';

/** For closing down, once the calls have had their time. */
const STOP_LIMIT_MS = 5000;
const READY_POLL_MS = 50;
const READY_POLLS = 40;
/** Where they share cores, the gateway goes first: a packet has 20 ms, and a reply far longer. */
const ATTENDANT_NICENESS = 5;
const MAX_NICENESS = 19;

export async function serve(role: Role | undefined): Promise<void> {
  const settings = readSettings();
  // A full disk must not stop calls: lines that cannot be written are lost.
  const output = process.stdout.on('error', () => undefined);
  const log = pino({ level: settings.LOG_LEVEL, base: { role: role ?? 'supervisor', pid: process.pid } }, output);
  if (!role) return supervise(settings, log);

  const start =
    role === 'gateway'
      ? (await import('../start-gateway.js')).startGateway
      : (await import('../start-attendant.js')).startAttendant;
  await waitForSupervisor();
  // Before its threads are made, since on Linux each has its own priority, which it inherits.
  if (role === 'attendant') setPriority(Math.min(MAX_NICENESS, getPriority() + ATTENDANT_NICENESS));
  const service = await start(settings, log);
  stopOnRequest(settings, () => service.close());
  process.send?.('started');
}

async function supervise(settings: Settings, log: Logger): Promise<void> {
  const environment = { ...process.env, PUTTHROUGH_GATEWAY_TOKEN: settings.GATEWAY_TOKEN ?? newToken() };
  const attendant = new SupervisedRole('attendant', environment, log);
  const gateway = new SupervisedRole('gateway', environment, log);
  const close = () => Promise.all([attendant.close(), gateway.close()]);
  stopOnRequest(settings, () => {
    log.info(`Stopping. Calls in hand have up to ${settings.DRAIN_SECONDS} s to finish`);
    return close();
  });
  // Both load side by side, but the gateway takes no call until there is an attendant to answer it.
  const attendantStart = attendant.start();
  const gatewayStart = gateway.start(attendantStart);
  if (!(await attendantStart) || !(await gatewayStart)) {
    await close();
    process.exit(1);
  }

  const url = attendantUrl(settings);
  let problem = await findProblem(url);
  for (let poll = 0; problem && poll < READY_POLLS; poll++)
    problem = await sleep(READY_POLL_MS).then(() => findProblem(url));
  console.log(`
putthrough is ${problem ? `running, but cannot take calls yet; "npx putthrough ready" says why` : 'ready'}.
  Open   ${url}/ and sign in with the token in ${settings.ADMIN_TOKEN ? 'PUTTHROUGH_ADMIN_TOKEN' : adminTokenPath(settings)}
  Call   ${sipAddress(settings)} (UDP or TCP)
  API    ${url}/api/v1, with the same token
  Try    npx putthrough call --say "can I talk to ${settings.SEED_FILE ? '…' : 'Margaret Sullivan'}"
`);
}

/** Stops on a signal, or when the supervisor has gone. A second Ctrl-C does not wait for calls. */
function stopOnRequest({ DRAIN_SECONDS }: Settings, close: () => Promise<unknown>): void {
  let stopping: Promise<unknown> | undefined;
  process.once('SIGINT', () => process.once('SIGINT', () => process.exit(1)));
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) {
    process.on(event, () => {
      stopping ??= waitAtMost(DRAIN_SECONDS * 1000 + STOP_LIMIT_MS, close()).finally(() => process.exit(0));
    });
  }
}
