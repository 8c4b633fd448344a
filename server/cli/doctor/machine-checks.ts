import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { constants, existsSync } from 'node:fs';
import { access } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { dirname, resolve } from 'node:path';
import { countEntries } from '../../directory/entry-store.js';
import { InputError, messageOf } from '../../errors.js';
import { RtpPorts } from '../../gateway/rtp/rtp-ports.js';
import { loadAcousticModel, loadPhonetics } from '../../recognizer/acoustic/load.js';
import { loadGrammars } from '../../recognizer/grammar/load-grammars.js';
import { closingAfter, connectDatabase } from '../../store/database.js';
import { databaseExists, isPostgresUrl } from '../../store/location.js';
import { databaseLocation } from '../data-folder.js';
import { explainProblem } from '../readiness.js';
import { attendantUrl, recognizerSettings } from '../settings.js';
import type { Site } from './site.js';

const CONNECT_MS = 3000;

export async function checkPorts({ settings, listener, isRunning }: Site): Promise<string> {
  const { SIP_HOST, SIP_PORT, RTP_PORTS, DRACHTIO_HOST, DRACHTIO_PORT } = settings;
  const rtp = await new RtpPorts(SIP_HOST, RTP_PORTS).open();
  if (!rtp)
    throw new InputError(
      `No port for audio is free at ${SIP_HOST}. Set PUTTHROUGH_SIP_HOST to an address of this machine, or widen PUTTHROUGH_RTP_PORTS`,
    );
  rtp.close();
  if (settings.SIGNALLING === 'drachtio') {
    const socket = connect(DRACHTIO_PORT, DRACHTIO_HOST);
    await advising(
      'Start drachtio-server, or check PUTTHROUGH_DRACHTIO_HOST and PUTTHROUGH_DRACHTIO_PORT',
      once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) }).finally(() => socket.destroy()),
    );
  } else if (!isRunning) {
    await tryPort('SIP_PORT', createServer().listen(SIP_PORT, SIP_HOST));
    await tryPort('SIP_PORT', createSocket('udp4').bind(SIP_PORT, SIP_HOST));
    if (listener.tls?.port) await tryPort('SIP_TLS_PORT', createServer().listen(listener.tls.port, SIP_HOST));
  }
  if (!isRunning && !settings.ATTENDANT_URL)
    await tryPort('HTTP_PORT', createServer().listen(settings.HTTP_PORT, settings.HTTP_HOST));
  const sipPorts = [SIP_PORT, listener.tls?.port ?? []].flat().join(' and ');
  return `A firewall must let the phone system reach ${SIP_HOST} on ${sipPorts} for SIP, and UDP ${RTP_PORTS.first}-${RTP_PORTS.last}`;
}

export async function checkModel({ settings }: Site): Promise<string> {
  const recognizer = recognizerSettings(settings);
  await advising(
    'Check PUTTHROUGH_MODEL_DIR and PUTTHROUGH_DICTIONARY, or install putthrough again',
    Promise.all([loadAcousticModel(recognizer), loadPhonetics(recognizer)]),
  );
  await advising('Check PUTTHROUGH_GRAMMAR_DIR', loadGrammars(settings.GRAMMAR_DIR));
  return `The ${recognizer.model} model and the grammars load`;
}

/** Makes and converts nothing: an older server may still be using the database. */
export async function checkDatabase({ settings }: Site): Promise<string> {
  const location = databaseLocation(settings);
  const isShared = isPostgresUrl(location);
  let nearest = resolve(isShared ? settings.DATA_DIR : location);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  await advising('Give this user that folder, or set PUTTHROUGH_DATA_DIR', access(nearest, constants.W_OK));
  if (!databaseExists(location)) return `${location} will be made at the first start`;
  const count = await advising(
    isShared
      ? 'Start PostgreSQL, or check PUTTHROUGH_DATABASE_URL'
      : 'If it is damaged, move it away and use "putthrough restore"',
    closingAfter(connectDatabase(location), async (database) =>
      (await database.introspection.getTables()).length > 0 ? countEntries(database) : 0,
    ),
  );
  return count > 0 ? `${count} entries` : 'No entries yet. Load them with "putthrough import"';
}

export async function checkServer({ settings }: Site): Promise<string> {
  const problem = await explainProblem(settings);
  if (problem) throw new InputError(problem);
  return `Ready at ${attendantUrl(settings)}`;
}

function tryPort(setting: string, socket: NodeJS.EventEmitter & { close(): unknown }): Promise<unknown> {
  return advising(
    `Stop the program that has it, or set another PUTTHROUGH_${setting}`,
    once(socket, 'listening').finally(() => socket.close()),
  );
}

function advising<Result>(advice: string, attempt: Promise<Result>): Promise<Result> {
  return attempt.catch((error: unknown) => {
    throw new InputError(`${messageOf(error)}. ${advice}`);
  });
}
