import { sql, type Kysely } from 'kysely';
import { partOf, primaryKey, required } from './columns.js';

/** What this migration reads and writes, as it was then. */
interface Tables {
  facts: { name: string };
  settings: { name: string; value_json: string };
  directory: { version: number };
  entries: Record<string, string | number | null>;
  old_entries: {
    id: string;
    name: string;
    extension: string;
    department: string | null;
    aliases_json: string;
    is_sample: number;
  };
}

export async function up(database: Kysely<Tables>): Promise<void> {
  await upgradeDirectory(database);
  await addImports(database);
  await upgradeCalls(database);
  await addReview(database);
  await addAccess(database);
  await addSettings(database);
}

async function upgradeDirectory(database: Kysely<Tables>): Promise<void> {
  const { schema } = database;
  await schema.createTable('directory').addColumn('version', 'integer', required).execute();
  await database.insertInto('directory').values({ version: 1 }).execute();

  await schema.alterTable('entries').renameTo('old_entries').execute();
  const oldEntries = await database.selectFrom('old_entries').selectAll().execute();
  await schema.dropTable('old_entries').execute();
  await schema
    .createTable('entries')
    .addColumn('id', 'text', primaryKey)
    .addColumn('version', 'integer', required)
    .addColumn('recording_id', 'text')
    .addColumn('stored_json', 'text', required)
    .execute();
  await schema.createIndex('entries_by_version').on('entries').column('version').execute();
  for (const { id, name, extension, department, aliases_json, is_sample } of oldEntries) {
    const aliases = JSON.parse(aliases_json) as string[];
    // Whether it came from the seed file or the API is not known, so no import may remove it or drop its aliases.
    const stored = {
      entry: { id, name, extension, department, aliases },
      source: is_sample ? 'sample' : 'manual',
      handEdited: aliases.length > 0 ? ['aliases'] : [],
      recordingId: null,
    };
    await database
      .insertInto('entries')
      .values({ id, version: 1, stored_json: JSON.stringify(stored) })
      .execute();
  }
  await schema
    .createTable('name_recordings')
    .addColumn('id', 'text', primaryKey)
    .addColumn('mulaw_base64', 'text', required)
    .execute();
}

async function addImports({ schema }: Kysely<Tables>): Promise<void> {
  await schema
    .createTable('imports')
    .addColumn('id', 'text', primaryKey)
    .addColumn('at', 'text', required)
    .addColumn('actor', 'text', required)
    .addColumn('source', 'text', required)
    .addColumn('counts_json', 'text', required)
    .addColumn('undone_at', 'text')
    .execute();
  await schema
    .createTable('import_changes')
    .addColumn('import_id', 'text', partOf('imports'))
    .addColumn('entry_id', 'text', required)
    .addColumn('before_json', 'text')
    .addColumn('after_json', 'text')
    .addColumn('recording_id', 'text')
    .addPrimaryKeyConstraint('import_changes_key', ['import_id', 'entry_id'])
    .execute();
  await schema
    .createTable('import_mappings')
    .addColumn('name', 'text', primaryKey)
    .addColumn('columns_json', 'text', required)
    .execute();
}

async function upgradeCalls({ schema }: Kysely<Tables>): Promise<void> {
  const columns = {
    quarter_hour: 'integer',
    concurrent: 'integer',
    reply_ms: 'integer',
    confidence: 'double precision',
    confidence_tenth: 'integer',
    missed_id: 'text',
    missed_name: 'text',
    undialled_json: 'text',
    label_json: 'text',
    label_facts: 'integer',
    label_turn: 'integer',
  } as const;
  for (const [name, type] of Object.entries(columns)) await schema.alterTable('calls').addColumn(name, type).execute();

  // Each index holds the columns that are filtered with it, so that calls which do not match are never fetched.
  const filtered = ['started_at', 'id', 'outcome', 'confidence'];
  const index = (name: string, keys: string[]) => schema.createIndex(`calls_by_${name}`).on('calls').columns(keys);
  for (const name of ['started_at', 'outcome']) await schema.dropIndex(`calls_by_${name}`).execute();
  await index('time', ['started_at', 'id']).execute();
  const byTenth = ['confidence_tenth', 'started_at', 'id', 'confidence'];
  await index('outcome', ['outcome', ...byTenth]).execute();
  await index('line', ['dialled', ...byTenth]).execute();
  await index('line_and_outcome', ['dialled', 'outcome', ...byTenth]).execute();
  await index('confidence', byTenth).execute();
  await index('caller', ['caller', ...filtered]).execute();
  await index('quarter_hour', ['quarter_hour', 'outcome', 'concurrent', 'reply_ms']).execute();
  await index('miss', ['quarter_hour', 'missed_name', 'missed_id', 'label_facts'])
    .where(sql.ref('missed_name'), 'is not', null)
    .execute();
  await index('label', [...filtered, 'label_facts'])
    .where(sql.ref('label_facts'), 'is not', null)
    .execute();
}

async function addReview({ schema }: Kysely<Tables>): Promise<void> {
  await schema
    .createTable('call_entries')
    .addColumn('call_id', 'text', partOf('calls'))
    .addColumn('entry_id', 'text', required)
    .addColumn('started_at', 'text', required)
    .addColumn('call_dialled', 'text')
    .addColumn('call_label_facts', 'integer')
    .addColumn('call_outcome', 'text')
    .addColumn('call_confidence', 'double precision')
    .addPrimaryKeyConstraint('call_entries_key', ['call_id', 'entry_id'])
    .execute();
  await schema
    .createIndex('call_entries_by_entry')
    .on('call_entries')
    .columns([
      'entry_id',
      'started_at',
      'call_id',
      'call_outcome',
      'call_confidence',
      'call_dialled',
      'call_label_facts',
    ])
    .execute();
  await schema
    .createTable('turn_audio')
    .addColumn('call_id', 'text', partOf('calls'))
    .addColumn('number', 'integer', required)
    .addColumn('at', 'text', required)
    .addColumn('mulaw_base64', 'text', required)
    .addPrimaryKeyConstraint('turn_audio_key', ['call_id', 'number'])
    .execute();
  await schema.createIndex('turn_audio_by_time').on('turn_audio').column('at').execute();
}

async function addAccess({ schema }: Kysely<Tables>): Promise<void> {
  await schema
    .createTable('tokens')
    .addColumn('id', 'text', primaryKey)
    .addColumn('name', 'text', required)
    .addColumn('role', 'text', required)
    .addColumn('sha256', 'text', (column) => column.notNull().unique())
    .addColumn('created_at', 'text', required)
    .addColumn('revoked_at', 'text')
    .execute();
  await schema
    .createTable('audit_events')
    .addColumn('id', 'text', primaryKey)
    .addColumn('at', 'text', required)
    .addColumn('actor', 'text', required)
    .addColumn('action', 'text', required)
    .addColumn('subject', 'text')
    .addColumn('details_json', 'text', required)
    .execute();
  for (const keys of [['at'], ['subject', 'at']]) {
    await schema.createIndex(`audit_events_by_${keys[0]!}`).on('audit_events').columns(keys).execute();
  }
}

async function addSettings(database: Kysely<Tables>): Promise<void> {
  await database.schema
    .createTable('settings')
    .addColumn('name', 'text', primaryKey)
    .addColumn('value_json', 'text', required)
    .execute();
  // A database already in use was promised that its calls are kept.
  if (await database.selectFrom('facts').selectAll().executeTakeFirst()) {
    await database.insertInto('settings').values({ name: 'privacy', value_json: '{"callDays":null}' }).execute();
  }
}
