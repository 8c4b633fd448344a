import type { Kysely } from 'kysely';
import { partOf, required } from './columns.js';

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('call_sip')
    .addColumn('call_id', 'text', (column) => partOf('calls')(column).primaryKey())
    .addColumn('sip_json', 'text', required)
    .execute();
}
