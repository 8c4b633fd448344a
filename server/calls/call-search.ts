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

/** The kind of index that serves a filter. */
function leaderOf(filter: CallFilter): 'sipCallId' | 'caller' | 'entry' | 'label' | 'tenth' | 'time' {
  if (filter.sipCallId !== undefined) return 'sipCallId';
  if (filter.from) return 'caller';
  if (filter.entryId !== undefined) return 'entry';
  if (filter.labelled) return 'label';
  return (filter.to ?? filter.outcome ?? filter.minConfidence ?? filter.maxConfidence) === undefined ? 'time' : 'tenth';
}

function filtered(database: Database, filter: CallFilter) {
  const { since, until, from, to, entryId, outcome, minConfidence, maxConfidence, labelled, sipCallId } = filter;
  const leader = leaderOf(filter);
  // Without statistics SQLite could pick another filter's index and read a million rows; none serves an expression.
  const indexedIf = (kind: typeof leader, name: string) =>
    leader === kind ? sql.ref<string>(name) : sql<string>`coalesce(${sql.ref(name)}, '')`;
  const isByEntry = leader === 'entry';
  const nearest = (name: 'dialled' | 'outcome' | 'confidence' | 'label_facts') => (isByEntry ? `call_${name}` : name);
  const time = sql.ref<string>(isByEntry ? 'call_entries.started_at' : 'calls.started_at');
  const id = sql.ref<string>(isByEntry ? 'call_id' : 'calls.id');

  let query = database
    .selectFrom('calls')
    .$if(entryId !== undefined, (calls) =>
      calls.innerJoin('call_entries', 'call_id', 'calls.id').where(indexedIf('entry', 'entry_id'), '=', entryId!),
    );
  if (since !== undefined) query = query.where(time, '>=', since);
  if (until !== undefined) query = query.where(time, '<', until);
  if (sipCallId !== undefined) query = query.where('sip_call_id', '=', sipCallId);
  if (from) query = query.where(indexedIf('caller', 'caller'), 'in', from);
  if (to) query = query.where(indexedIf('tenth', nearest('dialled')), 'in', to);
  if (labelled !== undefined) query = query.where(sql.ref(nearest('label_facts')), labelled ? 'is not' : 'is', null);
  if (minConfidence !== undefined) query = query.where(sql.ref(nearest('confidence')), '>=', minConfidence);
  if (maxConfidence !== undefined) query = query.where(sql.ref(nearest('confidence')), '<=', maxConfidence);
  if (outcome === 'in-progress') query = query.where(sql.ref(nearest('outcome')), 'is', null);
  else if (outcome) query = query.where(indexedIf('tenth', nearest('outcome')), '=', outcome);
  if (leader === 'tenth') query = query.where('confidence_tenth', 'in', tenthsOf(filter));
  return { query, time, id };
}

/** Listed in full, so that the index gives one run in order of time for each, and only the head of each is read. */
function tenthsOf({ minConfidence, maxConfidence }: CallFilter): number[] {
  const first = (minConfidence ?? maxConfidence) === undefined ? NO_CONFIDENCE : tenthOf(minConfidence ?? 0);
  return Array.from({ length: Math.max(1, tenthOf(maxConfidence ?? 1) - first + 1) }, (_, index) => first + index);
}

function readCursor(cursor: string): { time: string; id: string } {
  const [, time, id] = /^(\d{4}-[\d:.T-]+Z)(.*)$/s.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  if (time === undefined || id === undefined)
    throw new InputError('cursor must be the "next" of an earlier page', 'cursor');
  return { time, id };
}
