import { sql } from 'kysely';
import { InputError } from '../errors.js';
import type { Database } from '../store/database.js';
import { NO_CONFIDENCE, tenthOf } from './call-digest.js';
import type { CallSummary, Outcome } from './call-record.js';
import { toSummary } from './call-rows.js';

export interface CallFilter {
  /** Times as they are stored. `until` itself is left out. */
  since?: string;
  until?: string;
  /** Any of these spellings. */
  from?: string[];
  to?: string[];
  entryId?: string;
  outcome?: Outcome | 'in-progress';
  minConfidence?: number;
  maxConfidence?: number;
  labelled?: boolean;
  sipCallId?: string;
}

export interface CallPage {
  calls: CallSummary[];
  /** The cursor of the next page, which unlike an offset stays right as calls arrive, and fast however deep it is. */
  next: string | null;
}

/** Newest first. */
export async function searchCalls(
  database: Database,
  filter: CallFilter,
  { limit, offset = 0, cursor }: { limit: number; offset?: number; cursor?: string },
): Promise<CallPage> {
  const { query, time, id } = filtered(database, filter);
  const last = cursor === undefined ? undefined : readCursor(cursor);
  const page = query
    .$if(last !== undefined, (all) =>
      all.where(time, '<=', last!.time).where((is) => is.or([is(time, '<', last!.time), is(id, '<', last!.id)])),
    )
    .select('calls.id')
    .orderBy(time, 'desc')
    .orderBy(id, 'desc')
    .limit(limit)
    .offset(offset);
  // The ids come from an index alone, and only the page's own rows are fetched.
  const rows = await database
    .selectFrom('calls')
    .selectAll()
    .where('id', 'in', page)
    .orderBy('started_at', 'desc')
    .orderBy('id', 'desc')
    .execute();
  const end = rows[limit - 1];
  return {
    calls: rows.map(toSummary),
    next: end ? Buffer.from(`${end.started_at}${end.id}`).toString('base64url') : null,
  };
}

/**
 * The most selective filter chooses the index. Without statistics SQLite could as well pick another and read a million
 * rows, so the others are tested as expressions, which no index serves.
 */
function filtered(database: Database, filter: CallFilter) {
  const { since, until, from, to, entryId, outcome, minConfidence, maxConfidence, labelled, sipCallId } = filter;
  const confidence = minConfidence ?? maxConfidence;
  const leaders = { sipCallId, from, entryId, labelled: labelled || undefined, outcome, confidence, to };
  const leader = Object.entries(leaders).find(([, value]) => value !== undefined)?.[0];
  const column = (name: string, filterName: keyof typeof leaders) =>
    leader === filterName || (leader === 'outcome' && filterName === 'to')
      ? sql.ref<string>(name)
      : sql<string>`coalesce(${sql.ref(name)}, '')`;

  const isByEntry = leader === 'entryId';
  const time = sql.ref<string>(isByEntry ? 'call_entries.started_at' : 'calls.started_at');
  const id = sql.ref<string>(isByEntry ? 'call_entries.call_id' : 'calls.id');
  const own = (name: 'outcome' | 'confidence') => (isByEntry ? (`call_${name}` as const) : name);
  let query = database
    .selectFrom('calls')
    .$if(entryId !== undefined, (calls) =>
      calls.innerJoin('call_entries', 'call_id', 'calls.id').where(column('entry_id', 'entryId'), '=', entryId!),
    );
  if (since !== undefined) query = query.where(time, '>=', since);
  if (until !== undefined) query = query.where(time, '<', until);
  if (sipCallId !== undefined) query = query.where('sip_call_id', '=', sipCallId);
  if (from) query = query.where(column('caller', 'from'), 'in', from);
  if (to) query = query.where(column('dialled', 'to'), 'in', to);
  if (labelled !== undefined) query = query.where('label_facts', labelled ? 'is not' : 'is', null);
  if (minConfidence !== undefined) query = query.where(sql.ref(own('confidence')), '>=', minConfidence);
  if (maxConfidence !== undefined) query = query.where(sql.ref(own('confidence')), '<=', maxConfidence);

  if (outcome === 'in-progress') query = query.where(sql.ref(own('outcome')), 'is', null);
  else if (outcome) query = query.where(column(own('outcome'), 'outcome'), '=', outcome);

  if (leader === 'outcome' || leader === 'confidence') {
    // Listed in full, so that the index gives one run in order of time for each tenth.
    const [first, last] = [
      confidence === undefined ? NO_CONFIDENCE : tenthOf(minConfidence ?? 0),
      tenthOf(maxConfidence ?? 1),
    ];
    query = query.where(
      'confidence_tenth',
      'in',
      Array.from({ length: Math.max(1, last - first + 1) }, (_, index) => first + index),
    );
  }
  return { query, time, id };
}

function readCursor(cursor: string): { time: string; id: string } {
  const [, time, id] = /^(\d{4}-[\d:.T-]+Z)(.*)$/s.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  if (time === undefined || id === undefined)
    throw new InputError('cursor must be the "next" of an earlier page', 'cursor');
  return { time, id };
}
