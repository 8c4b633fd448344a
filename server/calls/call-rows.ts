import { NotFoundError } from '../errors.js';
import type { Database } from '../store/database.js';
import type { Row } from '../store/tables.js';
import type { CallRecord, CallSummary, Label, Outcome, Transfer, Turn, Undialled } from './call-record.js';

export async function readCall(database: Database, id: string): Promise<CallRecord> {
  const call = await database.selectFrom('calls').selectAll().where('id', '=', id).executeTakeFirst();
  if (!call) throw new NotFoundError(`No call has the id ${id}`);
  const turns = await database
    .selectFrom('turns')
    .leftJoin('turn_audio', (join) =>
      join.onRef('turn_audio.call_id', '=', 'turns.call_id').onRef('turn_audio.number', '=', 'turns.number'),
    )
    .select(['turn_json', 'turn_audio.at'])
    .where('turns.call_id', '=', id)
    .orderBy('turns.number')
    .execute();
  const sip = await database.selectFrom('call_sip').select('sip_json').where('call_id', '=', id).executeTakeFirst();
  return {
    ...toSummary(call),
    ...(sip && { sip: JSON.parse(sip.sip_json) as CallRecord['sip'] }),
    turns: turns.map((row) => ({ ...parseTurn(row.turn_json), hasAudio: row.at !== null })),
  };
}

export function toSummary(row: Row<'calls'>): CallSummary {
  return {
    id: row.id,
    sipCallId: row.sip_call_id,
    from: row.caller,
    to: row.dialled,
    startedAt: row.started_at,
    endedAt: row.ended_at,
    outcome: row.outcome as Outcome | null,
    transfers: JSON.parse(row.transfers_json) as Transfer[],
    undialled: JSON.parse(row.undialled_json ?? '[]') as Undialled[],
    confidence: row.confidence,
    label: JSON.parse(row.label_json ?? 'null') as Label | null,
  };
}

/** A field that is newer than the row is null. */
function parseTurn(json: string): Turn {
  const turn = JSON.parse(json) as Turn;
  const withNulls = <Fields extends object>(fields: Fields, ...names: (keyof Fields)[]): Fields => ({
    ...fields,
    ...Object.fromEntries(names.map((name) => [name, fields[name] ?? null])),
  });
  const speech = turn.speech && {
    ...withNulls(turn.speech, 'nameSpan', 'sharedSurname'),
    candidates: turn.speech.candidates.map((candidate) => withNulls(candidate, 'withheld')),
  };
  return { ...withNulls(turn, 'replyMs', 'directoryVersion'), speech };
}
