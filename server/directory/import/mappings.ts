import { NotFoundError } from '../../errors.js';
import { announcing } from '../../store/announcements.js';
import { audit } from '../../store/audit-trail.js';
import type { Database } from '../../store/database.js';
import type { Mapping } from './columns.js';

export async function listMappings(database: Database): Promise<{ name: string; columns: Mapping }[]> {
  const rows = await database.selectFrom('import_mappings').selectAll().orderBy('name').execute();
  return rows.map(({ name, columns_json }) => ({ name, columns: JSON.parse(columns_json) as Mapping }));
}

export async function readMapping(database: Database | undefined, name: string): Promise<Mapping> {
  const saved = database && (await listMappings(database)).find((mapping) => mapping.name === name);
  if (!saved) throw new NotFoundError(`No mapping is called ${name}`, 'mapping');
  return saved.columns;
}

/** Null removes it. */
export function saveMapping(database: Database, actor: string, name: string, columns: Mapping | null): Promise<void> {
  return announcing(database, 'mappings', async (transaction) => {
    if (!columns) await readMapping(transaction, name);
    await transaction.deleteFrom('import_mappings').where('name', '=', name).execute();
    if (columns)
      await transaction
        .insertInto('import_mappings')
        .values({ name, columns_json: JSON.stringify(columns) })
        .execute();
    await audit(transaction, actor, {
      action: columns ? 'mapping.save' : 'mapping.remove',
      subject: name,
      details: { ...columns },
    });
  });
}
