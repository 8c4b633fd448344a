import { existsSync } from 'node:fs';
import { copyFile, mkdtemp, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sql } from 'kysely';
import { InputError, messageOf } from '../errors.js';
import { closingAfter, connectDatabase, openDatabase, type Database } from './database.js';

/** Copies one moment of a database that may be in use. */
export async function backUp(databasePath: string, backupPath: string): Promise<void> {
  if (!existsSync(databasePath)) throw new InputError(`There is no database at ${databasePath}`);
  if (existsSync(backupPath)) throw new InputError(`${backupPath} exists already, and a backup overwrites nothing`);
  await writeWhole(backupPath, async (draft) => {
    await closingAfter(connectDatabase(databasePath), (database) => sql`vacuum into ${draft}`.execute(database));
    await closingAfter(connectDatabase(draft), checkIntact);
  });
}

/** Only where there is no database, so that it can neither lose one nor pull one from under a running server. */
export async function restore(backupPath: string, databasePath: string): Promise<void> {
  const inTheWay = [databasePath, `${databasePath}-wal`].find((path) => existsSync(path));
  if (inTheWay) throw new InputError(`${inTheWay} is in the way. Stop the server, and move ${databasePath}* elsewhere`);
  await writeWhole(databasePath, async (draft) => {
    await copyFile(backupPath, draft);
    await closingAfter(connectDatabase(draft), checkIntact);
    await (await openDatabase(draft)).destroy();
  });
}

async function checkIntact(database: Database): Promise<void> {
  const { rows } = await sql<{ quick_check: string }>`pragma quick_check(1)`.execute(database);
  if (rows[0]?.quick_check !== 'ok') throw new Error('the backup is damaged');
  const tables = await database.introspection.getTables();
  if (!tables.some(({ name }) => name === 'entries')) throw new Error("the backup is not one of putthrough's");
}

/** The file appears complete and on disk, or not at all. */
async function writeWhole(path: string, write: (draftPath: string) => Promise<void>): Promise<void> {
  let folder: string | undefined;
  try {
    folder = await mkdtemp(join(dirname(path), '.putthrough-'));
    const draft = join(folder, 'draft.db');
    await write(draft);
    const file = await open(draft, 'r+');
    await Promise.all([file.chmod(0o600), file.sync()]).finally(() => file.close());
    await rename(draft, path);
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}`);
  } finally {
    if (folder) await rm(folder, { recursive: true });
  }
}
