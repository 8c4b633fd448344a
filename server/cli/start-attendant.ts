import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { ensureTokenFile } from '../access/tokens.js';
import { buildApp } from '../api/app.js';
import { Attendant } from '../attendant/attendant.js';
import { DirectoryGraphs } from '../attendant/directory-graphs.js';
import { CallLog } from '../calls/call-log.js';
import { readDirectoryFile } from '../directory/directory-file.js';
import { Directory, type Seed } from '../directory/directory.js';
import { InputError, messageOf } from '../errors.js';
import { loadGrammars } from '../recognizer/grammar/load-grammars.js';
import { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import { GraphBuilder } from '../recognizer/workers/graph-builder.js';
import { shippedPath } from '../shipped.js';
import { openDatabase } from '../store/database.js';
import { PROMPTS } from '../voice/prompts.js';
import { Voice } from '../voice/voice.js';
import { adminTokenPath, gatewayToken, recognizerSettings, type Settings } from './settings.js';

export async function startAttendant(settings: Settings, log: Logger): Promise<{ close(): Promise<void> }> {
  const gateway = gatewayToken(settings);
  const grammars = await loadGrammars(settings.GRAMMAR_DIR);
  await mkdir(settings.DATA_DIR, { recursive: true, mode: 0o700 }).catch(explain('Cannot make PUTTHROUGH_DATA_DIR'));
  // The database and its journal hold callers' numbers.
  process.umask(0o077);
  const database = await openDatabase(join(settings.DATA_DIR, 'putthrough.db'));
  const admin = settings.ADMIN_TOKEN ?? (await ensureTokenFile(adminTokenPath(settings)));
  const directory = await Directory.open(database, () => readSeed(settings.SEED_FILE));
  const callLog = new CallLog(database);

  const builder = new GraphBuilder(grammars, settings.ENTRANCE_PENALTY);
  const graphs = new DirectoryGraphs(directory, builder, log);
  const decoders = new DecoderPool(recognizerSettings(settings), log);
  const voice = new Voice();
  const attendant = new Attendant({
    directory,
    graphs,
    decoders,
    voice,
    callLog,
    log,
    operatorExtension: settings.OPERATOR,
  });
  const [app] = await Promise.all([
    buildApp({ attendant, directory, callLog, tokens: { admin, gateway }, log }),
    graphs.latest,
    decoders.start(settings.DECODER_THREADS),
    voice.speak(PROMPTS.greeting),
  ]);
  await app
    .listen({ host: settings.HTTP_HOST, port: settings.HTTP_PORT })
    .catch(explain('Cannot listen on PUTTHROUGH_HTTP_PORT'));
  // Only now: had the port been taken, the open calls would have been a running server's.
  await callLog.interruptOpenCalls();
  log.info({ entries: directory.all().length }, 'Attendant started');

  return {
    async close() {
      await Promise.all([app.close(), attendant.close()]);
      await Promise.all([decoders.close(), builder.close(), voice.close(), database.destroy()]);
    },
  };
}

async function readSeed(file: string | undefined): Promise<Seed> {
  if (file === 'none') return { entries: [], isSample: false };
  return {
    entries: await readDirectoryFile(file ?? shippedPath('directory/sample.csv')),
    isSample: file === undefined,
  };
}

function explain(what: string): (error: unknown) => never {
  return (error) => {
    throw new InputError(`${what}: ${messageOf(error)}`);
  };
}
