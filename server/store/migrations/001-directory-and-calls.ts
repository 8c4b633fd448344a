import type { Kysely } from 'kysely';
import { primaryKey, required } from './columns.js';

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema.createTable('facts').addColumn('name', 'text', primaryKey).execute();
  await schema
    .createTable('entries')
    .addColumn('id', 'text', primaryKey)
    .addColumn('name', 'text', required)
    .addColumn('extension', 'text', required)
    .addColumn('department', 'text')
    .addColumn('aliases_json', 'text', required)
    .addColumn('is_sample', 'integer', required)
    .execute();
  await schema
    .createTable('calls')
    .addColumn('id', 'text', primaryKey)
    .addColumn('sip_call_id', 'text')
    .addColumn('caller', 'text')
    .addColumn('dialled', 'text')
    .addColumn('started_at', 'text', required)
    .addColumn('ended_at', 'text')
    .addColumn('outcome', 'text')
    .addColumn('transfers_json', 'text', required)
    .execute();
  for (const column of ['started_at', 'sip_call_id', 'outcome']) {
    await schema.createIndex(`calls_by_${column}`).on('calls').column(column).execute();
  }
  await schema
    .createTable('turns')
    .addColumn('call_id', 'text', (column) => column.notNull().references('calls.id').onDelete('cascade'))
    .addColumn('number', 'integer', required)
    .addColumn('turn_json', 'text', required)
    .addPrimaryKeyConstraint('turns_key', ['call_id', 'number'])
    .execute();
}
