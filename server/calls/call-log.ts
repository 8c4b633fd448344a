import { toMulawBase64 } from '../audio/g711.js';
import { waitAtMost } from '../deadline.js';
import { ConflictError, InputError } from '../errors.js';
import { audit } from '../store/audit-trail.js';
import { readConsistently, type Database } from '../store/database.js';
import { findRequestTurn, writeDigest, type DigestedCall } from './call-digest.js';
import type { CallRecord, CallSummary, Label } from './call-record.js';
import { readCall } from './call-rows.js';
import type { CallStep } from './call-steps.js';
import { beat, OpenCalls } from './open-calls.js';
import { boundSipTraces } from './sip-traces.js';
import type { StepWriter } from './step-writer.js';

const CALLS_A_REWRITE = 50;
const BRIEF_WAIT_MS = 1000;
/** Of a number or a Call-ID. PostgreSQL refuses a row whose index entry is over 2,700 bytes. */
const MAX_PARTY_LENGTH = 512;

const clipped = (text: string | null) => text?.slice(0, MAX_PARTY_LENGTH) ?? null;

/** A call is written step by step as it goes, so a crash loses none but its last moment. No step waits, or fails. */
export class CallLog {
  readonly #database: Database;
  readonly #writer: StepWriter;
  readonly #openCalls: OpenCalls;
  readonly #liveIds = new Set<string>();

  constructor(database: Database, writer: StepWriter) {
    this.#database = database;
    this.#writer = writer;
    this.#openCalls = new OpenCalls(database);
  }

  get backlogBytes(): number {
    return this.#writer.backlogBytes;
  }

  get lostCount(): number {
    return this.#writer.lostCount;
  }

  start({ sipCallId, from, ...call }: DigestedCall & Pick<CallSummary, 'sipCallId' | 'from'>): void {
    this.#liveIds.add(call.id);
    this.#addStep(call, { start: { sipCallId: clipped(sipCallId), from: clipped(from) } });
  }

  /** Stores the last of the call's turns, in place of any that had its number. */
  addTurn(call: DigestedCall, audio: Int16Array | undefined): void {
    this.#addStep(call, { newTurns: { [call.turns.length]: { mulawBase64: audio && toMulawBase64(audio) } } });
  }

  /** With an outcome, this also ends the call, and stores its SIP messages. */
  update(call: DigestedCall): void {
    if (call.outcome) this.#liveIds.delete(call.id);
    // The clock may have been set back during the call.
    const endedAt = call.outcome && new Date(Math.max(Date.now(), Date.parse(call.startedAt))).toISOString();
    this.#addStep(call, { endedAt });
  }

  /** Resolves when every step so far is in the database. */
  flush(): Promise<void> {
    return this.#writer.flush();
  }

  /** Ahead of a read, which must work even while nothing can be written. */
  async flushIfQuick(): Promise<void> {
    await waitAtMost(BRIEF_WAIT_MS, this.flush());
  }

  /** See `OpenCalls`. */
  async interruptAbandonedCalls(patience?: number): Promise<void> {
    await this.flush();
    await this.#openCalls.makeRound(this.#liveIds, patience);
  }

  /** Makes calls of the first storage format ready for filters and reports. It can be stopped at any point. */
  async digestOldCalls(): Promise<void> {
    for (let isDone = false; !isDone;) {
      isDone = await this.#database.transaction().execute(async (transaction) => {
        const lacking = transaction.selectFrom('calls').select('id').where('quarter_hour', 'is', null);
        const rows = await lacking.limit(CALLS_A_REWRITE).execute();
        for (const { id } of rows) await writeDigest(transaction, await readCall(transaction, id));
        return rows.length < CALLS_A_REWRITE;
      });
    }
  }

  async get(id: string): Promise<CallRecord> {
    await this.flushIfQuick();
    return readConsistently(this.#database, (moment) => readCall(moment, id));
  }

  /** Records whom the caller meant. Null takes the label off. */
  async label(
    id: string,
    actor: string,
    given: (Pick<Label, 'meant' | 'entryId' | 'name'> & { turn?: number }) | null,
  ) {
    await this.flushIfQuick();
    return this.#database.transaction().execute(async (transaction): Promise<CallRecord> => {
      // Locks the row against the call's own last write.
      await beat(transaction, [id]).execute();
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

  #addStep(call: DigestedCall, news: Partial<CallStep>): void {
    // The lists are copied, as the call goes on changing them.
    const { turns, transfers, undialled, outcome, sip = [] } = call;
    const lists = { turns: [...turns], transfers: [...transfers], undialled: [...undialled] };
    const now = { ...call, ...lists, to: clipped(call.to), sip: outcome ? boundSipTraces(sip) : [] };
    this.#writer.add({ call: now, endedAt: null, newTurns: {}, ...news });
  }
}
