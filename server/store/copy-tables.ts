import { sql } from 'kysely';
import { readConsistently, type Database } from './database.js';
import type { Row, Tables } from './tables.js';

/** Few enough that rows of audio fit in memory. */
const ROWS_A_PAGE = 200;

/** The key of every table, each after the tables that it refers to. */
const KEYS: { [Table in keyof Tables]: (keyof Row<Table> & string)[] } = {
  facts: ['name'],
  settings: ['name'],
  revisions: ['topic'],
  directory: ['version'],
  entries: ['id'],
  name_recordings: ['id'],
  imports: ['id'],
  import_changes: ['import_id', 'entry_id'],
  import_mappings: ['name'],
  lines: ['id'],
  prompts: ['name'],
  prompt_recordings: ['id'],
  calls: ['id'],
  turns: ['call_id', 'number'],
  call_sip: ['call_id'],
  turn_audio: ['call_id', 'number'],
  call_entries: ['call_id', 'entry_id'],
  tokens: ['id'],
  tickets: ['sha256'],
  audit_events: ['id'],
};
const TABLES = Object.keys(KEYS) as (keyof Tables)[];

/** Copies one moment of a database into a new one of the same format, of either kind. All of it is stored, or none. */
export function copyTables(source: Database, target: Database): Promise<void> {
  return readConsistently(source, (moment) =>
    target.transaction().execute(async (transaction) => {
      // Migrations leave these their first rows.
      for (const table of ['directory', 'lines'] as const) await transaction.deleteFrom(table).execute();
      if (await holdsRows(transaction)) throw new Error('it is in use already. Make a new, empty database');
      for (const table of TABLES) await copyTable(moment, transaction, table);
    }),
  );
}

async function holdsRows(database: Database): Promise<boolean> {
  for (const table of TABLES) if (await database.selectFrom(table).selectAll().limit(1).executeTakeFirst()) return true;
  return false;
}

async function copyTable(source: Database, target: Database, table: keyof Tables): Promise<void> {
  const keys = sql.join(KEYS[table].map((column) => sql.ref(column)));
  let last: Record<string, unknown> | undefined;
  do {
    const after = last ? sql`where (${keys}) > (${sql.join(KEYS[table].map((column) => last![column]))})` : sql``;
    const page = sql<
      Row<keyof Tables>
    >`select * from ${sql.table(table)} ${after} order by ${keys} limit ${ROWS_A_PAGE}`;
    const { rows } = await page.execute(source);
    if (rows.length > 0) await target.insertInto(table).values(rows).execute();
    last = rows[ROWS_A_PAGE - 1];
  } while (last);
}
