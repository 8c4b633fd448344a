import type { Kysely } from 'kysely';
import { partOf, primaryKey, required } from './columns.js';

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('call_sip')
    .addColumn('call_id', 'text', (column) => partOf('calls')(column).primaryKey())
    .addColumn('sip_json', 'text', required)
    .execute();
  await schema.alterTable('calls').addColumn('heartbeat', 'integer').execute();
  await schema
    .createTable('revisions')
    .addColumn('topic', 'text', primaryKey)
    .addColumn('revision', 'integer', required)
    .execute();
  await schema
    .createTable('tickets')
    .addColumn('sha256', 'text', primaryKey)
    .addColumn('token_id', 'text', required)
    .addColumn('call_id', 'text', required)
    .addColumn('issued_at', 'text', required)
    .execute();
}
