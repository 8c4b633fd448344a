import { NotFoundError } from '../errors.js';
import type { Database, Row } from '../store/database.js';
import type { CallRecord, CallSummary, Outcome, Transfer, Turn } from './call-record.js';

/** A call is written step by step as it goes, so a crash loses none of its turns. */
export class CallLog {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async start({ id, sipCallId, from, to }: Pick<CallSummary, 'id' | 'sipCallId' | 'from' | 'to'>): Promise<void> {
    const started_at = new Date().toISOString();
    const row = { id, sip_call_id: sipCallId, caller: from, dialled: to, started_at, transfers_json: '[]' };
    await this.#database.insertInto('calls').values(row).execute();
  }

  async addTurn(id: string, number: number, turn: Turn): Promise<void> {
    await this.#database
      .insertInto('turns')
      .values({ call_id: id, number, turn_json: JSON.stringify(turn) })
      .execute();
  }

  /** With an outcome, this also ends the call. */
  async update(id: string, transfers: Transfer[], outcome?: Outcome): Promise<void> {
    const ending = outcome && { outcome, ended_at: new Date().toISOString() };
    const change = { transfers_json: JSON.stringify(transfers), ...ending };
    await this.#database.updateTable('calls').set(change).where('id', '=', id).execute();
  }

  /** For the calls that an earlier run left open. When they ended is not known. */
  async interruptOpenCalls(): Promise<void> {
    const outcome: Outcome = 'interrupted';
    await this.#database.updateTable('calls').set({ outcome }).where('outcome', 'is', null).execute();
  }

  /** Newest first. */
  async list({
    limit,
    offset,
    sipCallId,
  }: {
    limit: number;
    offset: number;
    sipCallId?: string;
  }): Promise<CallSummary[]> {
    let query = this.#database
      .selectFrom('calls')
      .selectAll()
      .orderBy('started_at', 'desc')
      .limit(limit)
      .offset(offset);
    if (sipCallId !== undefined) query = query.where('sip_call_id', '=', sipCallId);
    return (await query.execute()).map(toSummary);
  }

  async get(id: string): Promise<CallRecord> {
    const call = await this.#database.selectFrom('calls').selectAll().where('id', '=', id).executeTakeFirst();
    if (!call) throw new NotFoundError(`No call has the id ${id}`);
    const turns = await this.#database
      .selectFrom('turns')
      .select('turn_json')
      .where('call_id', '=', id)
      .orderBy('number')
      .execute();
    return { ...toSummary(call), turns: turns.map((row) => JSON.parse(row.turn_json) as Turn) };
  }
}

function toSummary(row: Row<'calls'>): CallSummary {
  return {
    id: row.id,
    sipCallId: row.sip_call_id,
    from: row.caller,
    to: row.dialled,
    startedAt: row.started_at,
    endedAt: row.ended_at,
    outcome: row.outcome as Outcome | null,
    transfers: JSON.parse(row.transfers_json) as Transfer[],
  };
}
