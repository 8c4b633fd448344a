import { existsSync, statSync } from 'node:fs';
import { chmod, copyFile, mkdtemp, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sql } from 'kysely';
import { InputError, messageOf } from '../errors.js';
import { copyTables } from './copy-tables.js';
import {
  closingAfter,
  connectDatabase,
  hasOurFormat,
  openDatabase,
  scrubDeletedRows,
  type Database,
} from './database.js';
import { databaseExists, describeLocation, isPostgresUrl } from './location.js';

/** Copies one moment of a database that may be in use. A backup is a SQLite file, whatever it was made from. */
export async function backUp(location: string, backupPath: string): Promise<void> {
  if (!databaseExists(location)) throw new InputError(`There is no database at ${location}`);
  if (existsSync(backupPath)) throw new InputError(`${backupPath} exists already, and a backup overwrites nothing`);
  await writeWhole(backupPath, async (draft) => {
    if (isPostgresUrl(location)) await copy(location, draft);
    else await closingAfter(connectDatabase(location), (database) => sql`vacuum into ${draft}`.execute(database));
    await closingAfter(connectDatabase(draft), checkIntact);
  });
}

/** Only where there is no database, so that it can neither lose one nor pull one from under a running server. */
export async function restore(backupPath: string, location: string, scratchFolder: string): Promise<void> {
  if (statSync(`${backupPath}-wal`, { throwIfNoEntry: false })?.size) {
    throw new InputError(
      `${backupPath} has its latest changes in a file beside it. Make a backup of it, and restore that`,
    );
  }
  const unpack = async (draft: string) => {
    await copyFile(backupPath, draft);
    // The copy has the backup's mode, which may allow no writing.
    await chmod(draft, 0o600);
    await closingAfter(connectDatabase(draft), checkIntact);
    await closingAfter(await openDatabase(draft), scrubDeletedRows);
  };
  if (isPostgresUrl(location)) {
    await withDraft(scratchFolder, location, (draft) => unpack(draft).then(() => copy(draft, location)));
    return;
  }
  const inTheWay = [location, `${location}-wal`].find((path) => existsSync(path));
  if (inTheWay) throw new InputError(`${inTheWay} is in the way. Stop the server, and move ${location}* elsewhere`);
  await writeWhole(location, unpack);
}

async function copy(from: string, to: string): Promise<void> {
  await closingAfter(connectDatabase(from), async (source) => {
    // It is not converted, since a server of another release may be using it.
    if (!(await hasOurFormat(source))) throw new Error('the database is of another release. Use that one, or pg_dump');
    await closingAfter(await openDatabase(to), (target) =>
      copyTables(source, target).then(() => scrubDeletedRows(target)),
    );
  });
}

async function checkIntact(database: Database): Promise<void> {
  const { rows } = await sql<{ quick_check: string }>`pragma quick_check(1)`.execute(database);
  if (rows[0]?.quick_check !== 'ok') throw new Error('the backup is damaged');
  const tables = await database.introspection.getTables();
  if (!tables.some(({ name }) => name === 'entries')) throw new Error("the backup is not one of putthrough's");
}

/** The file appears complete and on disk, or not at all. */
function writeWhole(path: string, write: (draftPath: string) => Promise<void>): Promise<void> {
  return withDraft(dirname(path), path, async (draft) => {
    await write(draft);
    const file = await open(draft, 'r+');
    await Promise.all([file.chmod(0o600), file.sync()]).finally(() => file.close());
    await rename(draft, path);
  });
}

async function withDraft(parent: string, target: string, use: (draftPath: string) => Promise<void>): Promise<void> {
  let folder: string | undefined;
  try {
    folder = await mkdtemp(join(parent, '.putthrough-'));
    await use(join(folder, 'draft.db'));
  } catch (error) {
    throw new InputError(`Cannot write ${describeLocation(target)}: ${messageOf(error)}`);
  } finally {
    if (folder) await rm(folder, { recursive: true });
  }
}
