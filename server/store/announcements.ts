import { sql } from 'kysely';
import { isPostgres, type Database } from './database.js';

export const CHANNEL = 'putthrough_changes';

export type Topic = 'directory' | 'mappings' | 'lines' | 'prompts' | 'grammar' | 'privacy' | 'tokens';

/**
 * Runs `change` in a transaction, with the topic locked against every other writer in any process. Once it is stored,
 * every attendant's `ChangeFeed` learns of it.
 */
export function announcing<Result>(
  database: Database,
  topic: Topic,
  change: (transaction: Database) => Promise<Result>,
): Promise<Result> {
  return database.transaction().execute(async (transaction) => {
    await transaction
      .insertInto('revisions')
      .values({ topic, revision: 1 })
      .onConflict((conflict) =>
        conflict.column('topic').doUpdateSet((row) => ({ revision: row('revisions.revision', '+', 1) })),
      )
      .execute();
    if (isPostgres(transaction)) await sql`notify ${sql.id(CHANNEL)}`.execute(transaction);
    return change(transaction);
  });
}
