import { batchesOf, type Database } from '../store/database.js';
import type { Row } from '../store/tables.js';
import type { SipTrace } from '../stream/messages.js';
import { MINUTE_MS } from '../time.js';
import type { CallSummary, Turn } from './call-record.js';

/** Every time zone's days and hours begin on one. */
export const QUARTER_HOUR_MS = 15 * MINUTE_MS;

/** The bits of `label_facts`: what a label shows about its call. */
export const LABEL_FACTS = { putThrough: 1, wrongPerson: 2, namedEntry: 4, anynodeRight: 8, grammarRight: 16 };

export type DigestedCall = Pick<
  CallSummary,
  'id' | 'to' | 'startedAt' | 'outcome' | 'transfers' | 'undialled' | 'label'
> & {
  turns: Turn[];
  sip?: SipTrace[];
};

/** The first turn, from 1, in which the caller said something other than a command; null if there was none. */
export function findRequestTurn(turns: Turn[]): number | null {
  return turns.findIndex(({ speech }) => speech?.command === null) + 1 || null;
}

/** The columns by which a call is filtered and counted, so that neither has to read its turns. */
export function digest(call: DigestedCall) {
  const { label, turns } = call;
  const request = turns[(findRequestTurn(turns) ?? 0) - 1];
  const confidence = request ? (request.speech?.candidates[0]?.confidence ?? 0) : null;
  const reached = call.transfers.find(({ result }) => result === 'answered' || result === 'handed-off')?.entry;
  const missed = findMissed(call, request);
  const spoken = turns[(label?.turn ?? 0) - 1]?.speech;
  const isMeant = (entry?: { id: string } | null) => entry?.id !== undefined && entry.id === label?.entryId;
  const facts: Record<keyof typeof LABEL_FACTS, unknown> = {
    putThrough: reached,
    wrongPerson: reached && !isMeant(reached),
    namedEntry: spoken && label?.meant === 'entry',
    anynodeRight: isMeant(spoken?.anynode),
    grammarRight: isMeant(spoken?.fsg),
  };
  const bits = Object.entries(LABEL_FACTS).map(([fact, bit]) => (facts[fact as keyof typeof facts] ? bit : 0));
  return {
    quarter_hour: Math.floor(Date.parse(call.startedAt) / QUARTER_HOUR_MS),
    reply_ms: request?.replyMs ?? null,
    confidence,
    confidence_tenth: confidence === null ? NO_CONFIDENCE : tenthOf(confidence),
    missed_id: missed?.id ?? null,
    missed_name: missed?.name ?? null,
    label_facts: label && bits.reduce((all, bit) => all | bit),
    label_turn: label?.turn ?? null,
  };
}

export const NO_CONFIDENCE = -1;

export function tenthOf(confidence: number): number {
  return Math.floor(confidence * 10);
}

/** The entries that a call is found under: those that were heard best, dialled or meant. */
export function entryRows(call: DigestedCall): Row<'call_entries'>[] {
  const { turns, transfers, undialled, label } = call;
  const heard = turns.map(({ speech }) => (speech?.decision === 'reject' ? undefined : speech?.candidates[0]));
  const ids = [...heard, ...[...transfers, ...undialled].map(({ entry }) => entry)].map((entry) => entry?.id);
  const { confidence, label_facts } = digest(call);
  return [...new Set([...ids, label?.entryId])]
    .filter((id) => typeof id === 'string')
    .map((entry_id) => ({
      call_id: call.id,
      entry_id,
      started_at: call.startedAt,
      call_dialled: call.to,
      call_outcome: call.outcome,
      call_confidence: confidence,
      call_label_facts: label_facts,
    }));
}

/** Everything in a call's row that can change after its start, except its end time. */
export function changingColumns(call: DigestedCall) {
  const { outcome, transfers, undialled, label } = call;
  return {
    outcome,
    transfers_json: JSON.stringify(transfers),
    undialled_json: JSON.stringify(undialled),
    label_json: label && JSON.stringify(label),
    ...digest(call),
  };
}

export async function writeDigest(transaction: Database, call: DigestedCall): Promise<void> {
  await transaction.updateTable('calls').set(changingColumns(call)).where('id', '=', call.id).execute();
  await writeEntryRows(transaction, [call]);
}

export async function writeEntryRows(transaction: Database, calls: DigestedCall[]): Promise<void> {
  if (calls.length === 0) return;
  const ids = calls.map(({ id }) => id);
  await transaction.deleteFrom('call_entries').where('call_id', 'in', ids).execute();
  for (const rows of batchesOf(calls.flatMap(entryRows))) {
    await transaction.insertInto('call_entries').values(rows).execute();
  }
}

/** Whom the caller wanted and did not get: by the label, or else the name that was heard best in a call that got nobody. */
function findMissed({ label, outcome, transfers }: DigestedCall, request: Turn | undefined) {
  const dialledIds = transfers.flatMap(({ entry }) => entry?.id ?? []);
  if (label) {
    const isMiss = label.name !== null && !dialledIds.includes(label.entryId ?? '');
    return isMiss ? { id: label.entryId, name: label.name } : undefined;
  }
  const gaveUp = dialledIds.length === 0 && outcome !== null && outcome !== 'interrupted';
  const wasNamed =
    request?.speech?.decision !== 'reject' && !request?.speech?.sharedSurname && !request?.speech?.phrase;
  return gaveUp && wasNamed ? request?.speech?.candidates[0] : undefined;
}
