import type { Database } from '../store/database.js';
import { changeDirectory, writeChanges } from './entry-store.js';
import type { Entry } from './entry.js';

const SEEDED = 'directory-seeded';

export interface Seed {
  entries: Entry[];
  source: string;
}

/** `readSeed` is called only for a new database, so a directory that an admin emptied stays empty. */
export async function seedDirectory(database: Database, readSeed: () => Promise<Seed>): Promise<void> {
  if (await database.selectFrom('facts').selectAll().where('name', '=', SEEDED).executeTakeFirst()) return;
  const { entries, source } = await readSeed();
  await changeDirectory(database, async (transaction) => {
    if (!(await markSeeded(transaction))) return;
    const added = entries.map((entry) => {
      return { id: entry.id, before: null, after: { entry, source, handEdited: [], recordingId: null } };
    });
    await writeChanges(transaction, added);
  });
}

/** Says whether the database was new. */
export async function markSeeded(transaction: Database): Promise<boolean> {
  const insert = transaction.insertInto('facts').values({ name: SEEDED });
  const result = await insert.onConflict((conflict) => conflict.doNothing()).executeTakeFirstOrThrow();
  return result.numInsertedOrUpdatedRows === 1n;
}
