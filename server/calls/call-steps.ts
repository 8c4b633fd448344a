import type { ExpressionBuilder } from 'kysely';
import { batchesOf, type Database } from '../store/database.js';
import type { Row, Tables } from '../store/tables.js';
import { changingColumns, writeEntryRows, type DigestedCall } from './call-digest.js';
import type { CallSummary, Label } from './call-record.js';
import { beat } from './open-calls.js';

/** A call as it stood at one moment, and what was new in it. Storing a step twice does no harm. It is kept as JSON. */
export interface CallStep {
  call: DigestedCall;
  /** Only in a call's first step. */
  start?: Pick<CallSummary, 'sipCallId' | 'from'>;
  endedAt: string | null;
  /** By number, from 1, with their audio if it is kept. */
  newTurns: Record<number, { mulawBase64?: string }>;
}

type StoredCall = Pick<Row<'calls'>, 'id' | 'started_at' | 'ended_at' | 'label_json' | 'outcome'>;

/**
 * Stores the steps of many calls with a few statements and one sync of the disk. Returns those left out because their
 * id is another call's. A call that has been erased since its start stays so.
 */
export function writeSteps(database: Database, steps: CallStep[]): Promise<CallStep[]> {
  return database.transaction().execute(async (transaction) => {
    // Read by way of a write, which keeps labels and erasures off these rows meanwhile.
    const stored = await beat(
      transaction,
      steps.map(({ call }) => call.id),
    )
      .returning(['id', 'started_at', 'ended_at', 'label_json', 'outcome'])
      .execute();
    const rows = new Map<string, StoredCall>(stored.map((row) => [row.id, row]));
    const accepted = new Map<string, CallStep>();
    const clashing: CallStep[] = [];
    for (const step of steps) {
      const { id, startedAt } = step.call;
      const row = rows.get(id);
      const isOwn = !accepted.has(id) && (row ? row.started_at === startedAt : step.start !== undefined);
      const label = JSON.parse(row?.label_json ?? 'null') as Label | null;
      // After a power cut, a file of steps that were stored long ago may come back.
      if (isOwn && row?.ended_at && !step.endedAt) continue;
      if (isOwn) accepted.set(id, { ...step, call: { ...step.call, label } });
      else if (step.start) clashing.push(step);
    }

    const own = [...accepted.values()];
    if (own.length > 0) await writeCallRows(transaction, own, rows);
    await writeTurns(transaction, own);
    await writeEntryRows(
      transaction,
      own.flatMap(({ call }) => (call.turns.length > 0 || call.outcome ? call : [])),
    );
    await writeSip(transaction, own);
    return clashing;
  });
}

async function writeCallRows(transaction: Database, steps: CallStep[], stored: Map<string, StoredCall>) {
  const opening = steps.filter(({ call }) => !stored.has(call.id));
  const wasOpen = steps.filter(({ call }) => stored.get(call.id)?.outcome === null);
  const openCount = opening.length > 0 ? await countOpenCalls(transaction) : 0;
  const concurrentWith = (step: CallStep) => {
    const place = opening.indexOf(step);
    if (place < 0) return null;
    const ended = [...wasOpen, ...opening.slice(0, place)].filter(
      ({ endedAt }) => endedAt && endedAt <= step.call.startedAt,
    );
    return openCount + place + 1 - ended.length;
  };
  const rows = steps.map((step) => ({
    id: step.call.id,
    sip_call_id: step.start?.sipCallId ?? null,
    caller: step.start?.from ?? null,
    dialled: step.call.to,
    started_at: step.call.startedAt,
    ended_at: step.endedAt,
    concurrent: concurrentWith(step),
    ...changingColumns(step.call),
  }));
  const changing = Object.keys(changingColumns(steps[0]!.call)) as (keyof Row<'calls'>)[];
  const changes = (row: ExpressionBuilder<Tables & { excluded: Row<'calls'> }, 'calls' | 'excluded'>) => ({
    ...Object.fromEntries(changing.map((column) => [column, row.ref(`excluded.${column}`)])),
    ended_at: row.fn.coalesce('calls.ended_at', 'excluded.ended_at'),
  });
  await transaction
    .insertInto('calls')
    .values(rows)
    .onConflict((conflict) => conflict.column('id').doUpdateSet(changes))
    .execute();
}

async function countOpenCalls(database: Database): Promise<number> {
  const open = database.selectFrom('calls').where('outcome', 'is', null);
  return Number((await open.select(({ fn }) => fn.countAll().as('count')).executeTakeFirstOrThrow()).count);
}

/** A turn takes the place of any that had its number. */
async function writeTurns(transaction: Database, steps: CallStep[]): Promise<void> {
  const turns = steps.flatMap(({ call, newTurns }) =>
    Object.entries(newTurns).map(([number, { mulawBase64 }]) => {
      return { key: { call_id: call.id, number: Number(number) }, turn: call.turns[Number(number) - 1]!, mulawBase64 };
    }),
  );
  for (const batch of batchesOf(turns)) {
    await transaction
      .insertInto('turns')
      .values(batch.map(({ key, turn }) => ({ ...key, turn_json: JSON.stringify(turn) })))
      .onConflict((conflict) =>
        conflict.columns(['call_id', 'number']).doUpdateSet((row) => ({ turn_json: row.ref('excluded.turn_json') })),
      )
      .execute();
    const clips = batch.flatMap(({ key, turn, mulawBase64 }) =>
      mulawBase64 === undefined ? [] : { ...key, at: turn.at, mulaw_base64: mulawBase64 },
    );
    if (clips.length === 0) continue;
    await transaction
      .insertInto('turn_audio')
      .values(clips)
      .onConflict((conflict) =>
        conflict
          .columns(['call_id', 'number'])
          .doUpdateSet((row) => ({ at: row.ref('excluded.at'), mulaw_base64: row.ref('excluded.mulaw_base64') })),
      )
      .execute();
  }
}

async function writeSip(transaction: Database, steps: CallStep[]): Promise<void> {
  const rows = steps.flatMap(({ call: { id, sip } }) =>
    sip?.length ? { call_id: id, sip_json: JSON.stringify(sip) } : [],
  );
  if (rows.length === 0) return;
  await transaction
    .insertInto('call_sip')
    .values(rows)
    .onConflict((conflict) =>
      conflict.column('call_id').doUpdateSet((row) => ({ sip_json: row.ref('excluded.sip_json') })),
    )
    .execute();
}
