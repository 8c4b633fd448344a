import { fromMulawBase64 } from '../audio/g711.js';
import type { Database } from '../store/database.js';
import type { Label } from './call-record.js';

export interface KeptTurn {
  callId: string;
  turn: number;
  caller: string | null;
  /** Only if it is about this turn. */
  label: Label | null;
}

export async function readTurnAudio(database: Database, { callId, turn }: Pick<KeptTurn, 'callId' | 'turn'>) {
  const query = database.selectFrom('turn_audio').select('mulaw_base64');
  const row = await query.where('call_id', '=', callId).where('number', '=', turn).executeTakeFirst();
  return row && fromMulawBase64(row.mulaw_base64);
}

/** The newest turns that have audio: those that a reviewer has labelled, and then any others that are wanted. */
export async function listKeptTurns(
  database: Database,
  { limit, labelledOnly }: { limit: number; labelledOnly: boolean },
): Promise<KeptTurn[]> {
  const newest = database
    .selectFrom('turn_audio')
    .innerJoin('calls', 'calls.id', 'call_id')
    .select(['call_id', 'number', 'caller', 'label_json']);
  const labelled = await newest
    .where('label_facts', 'is not', null)
    .whereRef('number', '=', 'label_turn')
    .orderBy('started_at', 'desc')
    .limit(limit)
    .execute();
  const others = await newest
    .where('label_facts', 'is', null)
    .orderBy('at', 'desc')
    .limit(labelledOnly ? 0 : limit - labelled.length)
    .execute();
  return [...labelled, ...others].map(({ call_id, number, caller, label_json }) => {
    return { callId: call_id, turn: number, caller, label: JSON.parse(label_json ?? 'null') as Label | null };
  });
}
