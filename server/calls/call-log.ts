import { toMulawBase64 } from '../audio/g711.js';
import { ConflictError, InputError } from '../errors.js';
import { audit } from '../store/audit-trail.js';
import type { Database } from '../store/database.js';
import { digest, findRequestTurn, writeDigest, type DigestedCall } from './call-digest.js';
import type { CallRecord, CallSummary, Label } from './call-record.js';
import { readCall } from './call-rows.js';
import { boundSipTraces } from './sip-traces.js';

const CALLS_A_REWRITE = 50;

/** A call is written step by step as it goes, so a crash loses none of its turns. */
export class CallLog {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async start(call: DigestedCall & Pick<CallSummary, 'sipCallId' | 'from'>): Promise<void> {
    const concurrent = this.#database
      .selectFrom('calls')
      .select((query) => query(query.fn.countAll<number>(), '+', 1).as('count'))
      .where('outcome', 'is', null);
    const { id, sipCallId, from, to, startedAt } = call;
    const row = { id, sip_call_id: sipCallId, caller: from, dialled: to, started_at: startedAt, transfers_json: '[]' };
    await this.#database
      .insertInto('calls')
      .values({ ...row, ...digest(call), concurrent })
      .execute();
  }

  /** Stores the last of the call's turns, in place of any that had its number. */
  addTurn(call: DigestedCall, audio: Int16Array | undefined): Promise<void> {
    const key = { call_id: call.id, number: call.turns.length };
    const turn = call.turns.at(-1)!;
    return this.#database.transaction().execute(async (transaction) => {
      for (const table of ['turns', 'turn_audio'] as const) {
        await transaction.deleteFrom(table).where('call_id', '=', call.id).where('number', '=', key.number).execute();
      }
      await transaction
        .insertInto('turns')
        .values({ ...key, turn_json: JSON.stringify(turn) })
        .execute();
      const audioRow = audio && { ...key, at: turn.at, mulaw_base64: toMulawBase64(audio) };
      if (audioRow) await transaction.insertInto('turn_audio').values(audioRow).execute();
      await writeDigest(transaction, call);
    });
  }

  /** With an outcome, this also ends the call. */
  update(call: DigestedCall): Promise<void> {
    const ended_at = call.outcome && new Date().toISOString();
    return this.#database.transaction().execute(async (transaction) => {
      await transaction.updateTable('calls').set({ ended_at }).where('id', '=', call.id).execute();
      await writeDigest(transaction, call);
      if (!call.sip?.length) return;
      const sip_json = JSON.stringify(boundSipTraces(call.sip));
      await transaction
        .insertInto('call_sip')
        .values({ call_id: call.id, sip_json })
        .onConflict((conflict) => conflict.column('call_id').doUpdateSet({ sip_json }))
        .execute();
    });
  }

  /** For the calls that an earlier run left open. When they ended is not known. */
  interruptOpenCalls(): Promise<void> {
    return this.#rewriteThoseLacking('outcome', { outcome: 'interrupted' });
  }

  /** Makes calls of the first storage format ready for filters and reports. It can be stopped at any point. */
  digestOldCalls(): Promise<void> {
    return this.#rewriteThoseLacking('quarter_hour', {});
  }

  get(id: string): Promise<CallRecord> {
    return readCall(this.#database, id);
  }

  /** Records whom the caller meant. Null takes the label off. */
  label(id: string, actor: string, given: (Pick<Label, 'meant' | 'entryId' | 'name'> & { turn?: number }) | null) {
    return this.#database.transaction().execute(async (transaction): Promise<CallRecord> => {
      const call = await readCall(transaction, id);
      if (call.outcome === null) throw new ConflictError('A call can be labelled only when it has ended');
      if (given?.turn !== undefined && !call.turns[given.turn - 1]?.speech) {
        throw new InputError(`The caller did not speak in turn ${given.turn}`, 'turn');
      }
      // A request may itself have been taken for a command.
      const turn =
        given?.turn ?? findRequestTurn(call.turns) ?? (call.turns.findIndex(({ speech }) => speech) + 1 || null);
      const labelled = { ...call, label: given && { ...given, turn, by: actor, at: new Date().toISOString() } };
      await writeDigest(transaction, labelled);
      const details = { meant: given?.meant ?? null, entryId: given?.entryId ?? null };
      await audit(transaction, actor, { action: 'call.label', subject: id, details });
      return labelled;
    });
  }

  async #rewriteThoseLacking(column: 'outcome' | 'quarter_hour', change: Partial<DigestedCall>): Promise<void> {
    for (let isDone = false; !isDone;) {
      isDone = await this.#database.transaction().execute(async (transaction) => {
        const lacking = transaction.selectFrom('calls').select('id').where(column, 'is', null);
        const rows = await lacking.limit(CALLS_A_REWRITE).execute();
        for (const { id } of rows) await writeDigest(transaction, { ...(await readCall(transaction, id)), ...change });
        return rows.length < CALLS_A_REWRITE;
      });
    }
  }
}
