import { batchesOf, type Database } from '../store/database.js';

/** So many rounds without a heartbeat mean that a call's attendant is gone. */
export const SILENT_ROUNDS = 4;

export function beat(database: Database, callIds: string[]) {
  return database
    .updateTable('calls')
    .set((row) => ({ heartbeat: row(row.fn.coalesce('heartbeat', row.lit(0)), '+', 1) }))
    .where('id', 'in', callIds);
}

/**
 * Ends the calls that a dead attendant left open, and shows other attendants that this one's are alive. It counts
 * rounds and heartbeats, so it needs no clock that the nodes agree on. An attendant that was only cut off puts the
 * outcome right when it is back.
 */
export class OpenCalls {
  readonly #database: Database;
  #others = new Map<string, { heartbeat: number | null; silentRounds: number }>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** With a `patience` of 0, every call that is not our own is interrupted at once. When it ended is not known. */
  async makeRound(ownIds: ReadonlySet<string>, patience = SILENT_ROUNDS): Promise<void> {
    const database = this.#database;
    for (const ids of batchesOf([...ownIds])) await beat(database, ids).execute();

    const open = await database.selectFrom('calls').select(['id', 'heartbeat']).where('outcome', 'is', null).execute();
    const others = open.filter(({ id }) => !ownIds.has(id));
    this.#others = new Map(
      others.map(({ id, heartbeat }) => {
        const before = this.#others.get(id);
        return [id, { heartbeat, silentRounds: before?.heartbeat === heartbeat ? before.silentRounds + 1 : 0 }];
      }),
    );
    const abandoned = [...this.#others].filter(([, { silentRounds }]) => silentRounds >= patience).map(([id]) => id);
    for (const ids of batchesOf(abandoned)) await interrupt(database, ids);
  }
}

function interrupt(database: Database, ids: string[]): Promise<void> {
  return database.transaction().execute(async (transaction) => {
    const calls = transaction.updateTable('calls').where('id', 'in', ids).where('outcome', 'is', null);
    await calls.set({ outcome: 'interrupted' }).execute();
    const entries = transaction.updateTable('call_entries').where('call_id', 'in', ids);
    await entries.where('call_outcome', 'is', null).set({ call_outcome: 'interrupted' }).execute();
  });
}
