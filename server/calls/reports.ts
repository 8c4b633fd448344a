import Type, { type Static } from 'typebox';
import { InputError } from '../errors.js';
import { Count, nullable, Text, Time } from '../schema.js';
import type { Database } from '../store/database.js';
import { DAY_MS } from '../time.js';
import { LABEL_FACTS, QUARTER_HOUR_MS } from './call-digest.js';
import { OUTCOMES } from './call-record.js';

const MAX_DAYS = 400;
const MOST_MISSED_COUNT = 20;
/** So many are read at once, so that no one result holds up the event loop. */
const QUARTER_HOURS_A_QUERY = (7 * DAY_MS) / QUARTER_HOUR_MS;

const Share = nullable(Type.Number(), 'From 0 to 1; null when there is nothing to count.');
const tallyFields = {
  calls: Count,
  outcomes: Type.Record(Text, Count),
  peakConcurrentCalls: Count,
  meanReplyMs: nullable(Type.Number(), "Of the reply to each call's first request."),
};

export const Report = Type.Object({
  since: Time,
  until: Time,
  ...tallyFields,
  periods: Type.Array(
    Type.Object({ start: Type.String({ description: 'The local day or hour, as in 2027-01-31T09.' }), ...tallyFields }),
  ),
  mostMissed: Type.Array(Type.Object({ id: nullable(Text), name: Text, calls: Count, labelledCalls: Count })),
  labelled: Type.Object({
    calls: Count,
    putThrough: Count,
    wrongPerson: Count,
    wrongPersonRate: Share,
    namedEntry: Type.Integer({ description: 'Calls in which the caller spoke and meant an entry.' }),
    anynodeRight: Count,
    grammarRight: Count,
    bothRight: Count,
    anynodeRightRate: Share,
    grammarRightRate: Share,
  }),
});
export type Report = Static<typeof Report>;

export interface ReportRange {
  sinceMs: number;
  untilMs: number;
  interval: 'day' | 'hour';
  timeZone: string;
}

type Span = [firstQuarterHour: number, endQuarterHour: number];

/** The range is widened to whole quarters of an hour. */
export async function buildReport(database: Database, range: ReportRange): Promise<Report> {
  const { sinceMs, untilMs } = range;
  if (untilMs <= sinceMs || untilMs - sinceMs > MAX_DAYS * DAY_MS) {
    throw new InputError(`until must be after since, by at most ${MAX_DAYS} days`, 'until');
  }
  const span: Span = [Math.floor(sinceMs / QUARTER_HOUR_MS), Math.ceil(untilMs / QUARTER_HOUR_MS)];
  const [since, until] = span.map((quarterHour) => new Date(quarterHour * QUARTER_HOUR_MS).toISOString()) as [
    string,
    string,
  ];
  const periodOf = periodNamer(range);
  const [tallies, mostMissed, labelled] = await Promise.all([
    tallyCalls(database, span, periodOf),
    findMostMissed(database, span),
    tallyLabels(database, since, until),
  ]);
  return { since, until, ...tallies, mostMissed, labelled };
}

class Tally {
  readonly #outcomes: Record<string, number> = Object.fromEntries(
    [...OUTCOMES, 'in-progress'].map((name) => [name, 0]),
  );
  #peak = 0;
  #replies = 0;
  #totalReplyMs = 0;

  add(row: { outcome: string | null } & Record<'calls' | 'peak' | 'replies' | 'replyMs', unknown>): void {
    this.#outcomes[row.outcome ?? 'in-progress']! += Number(row.calls);
    this.#peak = Math.max(this.#peak, Number(row.peak));
    this.#replies += Number(row.replies);
    this.#totalReplyMs += Number(row.replyMs);
  }

  get fields() {
    return {
      calls: Object.values(this.#outcomes).reduce((sum, count) => sum + count),
      outcomes: this.#outcomes,
      peakConcurrentCalls: this.#peak,
      meanReplyMs: this.#replies > 0 ? Math.round(this.#totalReplyMs / this.#replies) : null,
    };
  }
}

async function tallyCalls(database: Database, [first, end]: Span, periodOf: (quarterHour: number) => string) {
  const total = new Tally();
  const periods = new Map<string, Tally>();
  for (let start = first; start < end; start += QUARTER_HOURS_A_QUERY) {
    const length = Math.min(QUARTER_HOURS_A_QUERY, end - start);
    const tallies = Array.from({ length }, (_, index) => {
      const period = periodOf(start + index);
      return periods.get(period) ?? periods.set(period, new Tally()).get(period)!;
    });
    const rows = await database
      .selectFrom('calls')
      .select(({ fn }) => [
        'quarter_hour',
        'outcome',
        fn.countAll().as('calls'),
        fn.max('concurrent').as('peak'),
        fn.count('reply_ms').as('replies'),
        fn.sum('reply_ms').as('replyMs'),
      ])
      .where('quarter_hour', '>=', start)
      .where('quarter_hour', '<', start + length)
      .groupBy(['quarter_hour', 'outcome'])
      .execute();
    for (const row of rows) for (const tally of [total, tallies[row.quarter_hour! - start]!]) tally.add(row);
  }
  return { ...total.fields, periods: [...periods].map(([start, { fields }]) => ({ start, ...fields })) };
}

async function findMostMissed(database: Database, [first, end]: Span): Promise<Report['mostMissed']> {
  const rows = await database
    .selectFrom('calls')
    .select(({ fn }) => ['missed_id', 'missed_name', fn.countAll().as('count'), fn.count('label_facts').as('labelled')])
    .where('missed_name', 'is not', null)
    .where('quarter_hour', '>=', first)
    .where('quarter_hour', '<', end)
    .groupBy(['missed_name', 'missed_id'])
    .orderBy('count', 'desc')
    .orderBy('missed_name')
    .limit(MOST_MISSED_COUNT)
    .execute();
  return rows.map(({ missed_id, missed_name, count, labelled }) => {
    return { id: missed_id, name: missed_name!, calls: Number(count), labelledCalls: Number(labelled) };
  });
}

async function tallyLabels(database: Database, since: string, until: string): Promise<Report['labelled']> {
  const rows = await database
    .selectFrom('calls')
    .select(({ fn }) => ['label_facts', fn.countAll().as('count')])
    .where('label_facts', 'is not', null)
    .where('started_at', '>=', since)
    .where('started_at', '<', until)
    .groupBy('label_facts')
    .execute();
  const having = (bits: number) =>
    rows.reduce((sum, { label_facts, count }) => sum + ((label_facts! & bits) === bits ? Number(count) : 0), 0);
  const shareOf = (part: number, whole: number) => (having(whole) > 0 ? having(part) / having(whole) : null);
  const { putThrough, wrongPerson, namedEntry, anynodeRight, grammarRight } = LABEL_FACTS;
  return {
    calls: having(0),
    putThrough: having(putThrough),
    wrongPerson: having(wrongPerson),
    wrongPersonRate: shareOf(wrongPerson, putThrough),
    namedEntry: having(namedEntry),
    anynodeRight: having(anynodeRight),
    grammarRight: having(grammarRight),
    bothRight: having(anynodeRight | grammarRight),
    anynodeRightRate: shareOf(anynodeRight, namedEntry),
    grammarRightRate: shareOf(grammarRight, namedEntry),
  };
}

function periodNamer({ interval, timeZone }: ReportRange): (quarterHour: number) => string {
  try {
    // Swedish dates are written as in ISO 8601.
    const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
    const length = (interval === 'day' ? 'YYYY-MM-DD' : 'YYYY-MM-DDThh').length;
    return (quarterHour) =>
      format
        .format(quarterHour * QUARTER_HOUR_MS)
        .replace(' ', 'T')
        .slice(0, length);
  } catch {
    throw new InputError('timeZone must be an IANA name, such as Europe/London', 'timeZone');
  }
}
