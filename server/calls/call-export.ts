import { BATCH_ROWS, type Database } from '../store/database.js';
import { formatCsv } from '../table.js';
import type { CallSummary } from './call-record.js';
import { searchCalls, type CallFilter } from './call-search.js';

const COLUMNS: Record<string, (call: CallSummary) => string | number | null | undefined> = {
  id: ({ id }) => id,
  started_at: ({ startedAt }) => startedAt,
  ended_at: ({ endedAt }) => endedAt,
  from: ({ from }) => from,
  to: ({ to }) => to,
  outcome: ({ outcome }) => outcome,
  confidence: ({ confidence }) => confidence,
  entry_id: ({ transfers }) => transfers.findLast(({ entry }) => entry)?.entry?.id,
  entry_name: ({ transfers }) => transfers.findLast(({ entry }) => entry)?.entry?.name,
  last_dialled: ({ transfers }) => transfers.at(-1)?.extension,
  transfer_result: ({ transfers }) => transfers.at(-1)?.result,
  sip_status: ({ transfers }) => transfers.at(-1)?.sipStatus,
  meant: ({ label }) => label?.meant,
  meant_id: ({ label }) => label?.entryId,
  meant_name: ({ label }) => label?.name,
  sip_call_id: ({ sipCallId }) => sipCallId,
};

/** Every call that matches, as CSV, a page at a time. */
export async function* exportCalls(database: Database, filter: CallFilter): AsyncGenerator<string> {
  yield formatCsv([Object.keys(COLUMNS)]);
  let cursor: string | undefined;
  do {
    const { calls, next } = await searchCalls(database, filter, { limit: BATCH_ROWS, cursor });
    yield formatCsv(
      calls.map((call) => Object.values(COLUMNS).map((read) => read(call) ?? null)),
      { isFirst: false },
    );
    cursor = next ?? undefined;
  } while (cursor);
}
