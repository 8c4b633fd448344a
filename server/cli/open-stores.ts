import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { TokenStore } from '../access/token-store.js';
import { CallLog } from '../calls/call-log.js';
import { readPrivacy } from '../calls/privacy.js';
import { StepWriter } from '../calls/step-writer.js';
import { findDialBar } from '../directory/dial-policy.js';
import { Directory } from '../directory/directory.js';
import { SAMPLE_SOURCE } from '../directory/entry-store.js';
import { FILE_SOURCE } from '../directory/import/plan.js';
import { seedDirectory, type Seed } from '../directory/seed.js';
import { InputError, UnavailableError } from '../errors.js';
import { Lines } from '../lines/lines.js';
import { shippedPath } from '../shipped.js';
import { ChangeFeed } from '../store/change-feed.js';
import { openDatabase, type Database } from '../store/database.js';
import { StoredCopy } from '../store/stored-copy.js';
import { MINUTE_MS } from '../time.js';
import { PromptStore } from '../voice/prompt-store.js';
import { databaseLocation, sqlitePath, waitingCallsFolder } from './data-folder.js';
import { dialPolicy, type Settings } from './settings.js';

/** Machines that boot together come up in any order. */
const DATABASE_WAIT_MS = MINUTE_MS;
const RETRY_MS = 1000;

/** The database, and the copies of it in memory from which calls are served. */
export async function openStores(settings: Settings, log: Logger) {
  const location = databaseLocation(settings);
  const database = await waitForDatabase(location, log);
  await seedDirectory(database, () => readSeed(settings));
  const changes = new ChangeFeed(database, log);
  const [tokens, directory, lines, promptStore, privacy, writer] = await Promise.all([
    TokenStore.open(database, changes),
    Directory.open(database),
    Lines.open(database, {
      country: settings.COUNTRY,
      operator: settings.OPERATOR,
      findDialBar: (destination) => findDialBar(destination, dialPolicy(settings)),
    }),
    PromptStore.open(database),
    StoredCopy.open(database, 'privacy', readPrivacy),
    StepWriter.open(database, waitingCallsFolder(settings), log),
  ]);
  changes.follow('directory', directory);
  changes.follow('lines', lines);
  changes.follow('lines', promptStore);
  changes.follow('prompts', promptStore);
  changes.follow('privacy', privacy);
  changes.start(location);

  return {
    stores: { database, changes, tokens, directory, lines, promptStore, callLog: new CallLog(database, writer) },
    privacy,
    closeStores: async () => {
      changes.close();
      await writer.close();
      await database.destroy();
    },
  };
}

async function waitForDatabase(location: string, log: Logger): Promise<Database> {
  const giveUpMs = performance.now() + DATABASE_WAIT_MS;
  for (let attempt = 0; ; attempt++) {
    try {
      return await openDatabase(location);
    } catch (error) {
      if (!(error instanceof UnavailableError) || performance.now() > giveUpMs) throw error;
      if (attempt === 0) log.error(`${error.message}. Trying again for a minute`);
    }
    await sleep(RETRY_MS);
  }
}

/** For a database that is new. */
async function readSeed(settings: Settings): Promise<Seed> {
  const [file, former] = [settings.SEED_FILE, sqlitePath(settings)];
  if (settings.DATABASE_URL !== undefined && existsSync(former)) {
    throw new InputError(
      `PostgreSQL is empty, and this site's data is in ${former}. Back that up and restore it into PostgreSQL, ` +
        'as docs/several-machines.md shows; or move it away, to start afresh',
    );
  }
  if (file === 'none') return { entries: [], source: FILE_SOURCE };
  // Only a first start needs the readers of files.
  const { readDirectoryFile } = await import('../directory/directory-file.js');
  return {
    entries: await readDirectoryFile(file ?? shippedPath('directory/sample.csv')),
    source: file === undefined ? SAMPLE_SOURCE : FILE_SOURCE,
  };
}
