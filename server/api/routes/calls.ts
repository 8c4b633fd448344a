import { Readable } from 'node:stream';
import Type, { type Static } from 'typebox';
import { exportCalls } from '../../calls/call-export.js';
import { CallRecord, CallSummary, Meant, OUTCOMES } from '../../calls/call-record.js';
import { searchCalls, type CallFilter } from '../../calls/call-search.js';
import { spellingsOf } from '../../calls/caller-numbers.js';
import { buildReport, Report } from '../../calls/reports.js';
import { Entry } from '../../directory/entry.js';
import { InputError } from '../../errors.js';
import { nullable, Text } from '../../schema.js';
import { audit } from '../../store/audit-trail.js';
import { DAY_MS } from '../../time.js';
import { FOR_REVIEWERS as config } from '../authentication.js';
import type { Api, Services } from '../services.js';
import {
  asDownload,
  exactly,
  fileOf,
  Flag,
  IdParameters as params,
  optional,
  pagingFields,
  withPaging,
} from '../shapes.js';

const DEFAULT_REPORT_DAYS = 30;
const CSV_TYPE = 'text/csv; charset=utf-8';

const Moment = optional(
  Type.Union([Type.String({ format: 'date-time' }), Type.String({ format: 'date' })], {
    description: 'An RFC 3339 time, or a date for its midnight in UTC.',
  }),
);
const Confidence = optional(Type.Number({ minimum: 0, maximum: 1 }));
const FilterQuery = exactly({
  since: Moment,
  until: Moment,
  from: optional(Type.String({ description: "The caller's number, in any usual spelling." })),
  to: optional(Type.String({ description: 'The line that was dialled.' })),
  entryId: optional(Type.String({ description: 'An entry that was heard best, dialled or meant.' })),
  outcome: optional(Type.Enum([...OUTCOMES, 'in-progress'])),
  minConfidence: Confidence,
  maxConfidence: Confidence,
  labelled: Flag,
  sipCallId: optional(Text),
});

const LabelBody = exactly({
  meant: optional(Meant),
  entryId: optional(Type.String({ description: 'Implies that an entry was meant.' })),
  name: optional(Entry.properties.name),
  turn: optional(Type.Integer({ minimum: 1, description: 'By default, the first that was speech and no command.' })),
});

export function callRoutes(api: Api, { callLog, database, dialPolicy, directory }: Services): void {
  const toFilter = ({ since, until, from, to, ...rest }: Static<typeof FilterQuery>): CallFilter => ({
    ...rest,
    since: since && new Date(toMs(since, 'since')).toISOString(),
    until: until && new Date(toMs(until, 'until')).toISOString(),
    from: from === undefined ? undefined : spellingsOf(from, dialPolicy.country),
    to: to === undefined ? undefined : spellingsOf(to, dialPolicy.country),
  });

  const querystring = exactly({ ...FilterQuery.properties, ...pagingFields, cursor: optional(Text) });
  const page = Type.Object({ calls: Type.Array(CallSummary), next: nullable(Text, 'The cursor of the next page.') });
  api.get(
    '/calls',
    { config, schema: { summary: 'Find calls, newest first', querystring, response: { 200: page } } },
    async ({ query }) => {
      await callLog.flushIfQuick();
      return searchCalls(database, toFilter(query), withPaging(query));
    },
  );

  const callResponse = { 200: CallRecord };
  api.get(
    '/calls/:id',
    { config, schema: { summary: 'Read a call with its turns', params, response: callResponse } },
    (request) => callLog.get(request.params.id),
  );

  api.put(
    '/calls/:id/label',
    { config, schema: { summary: 'Say whom the caller meant', params, body: LabelBody, response: callResponse } },
    ({ params: { id }, body: { meant = 'entry', entryId, name, turn }, user }) => {
      if ((meant === 'entry') !== (entryId !== undefined)) {
        throw new InputError('Give entryId, or else say in meant that it was unlisted, operator or nobody', 'entryId');
      }
      if (name !== undefined && meant !== 'unlisted') throw new InputError('name is only for someone unlisted', 'name');
      const meantName = entryId === undefined ? (name ?? null) : directory.get(entryId).entry.name;
      return callLog.label(id, user.name, { meant, entryId: entryId ?? null, name: meantName, turn });
    },
  );

  api.delete(
    '/calls/:id/label',
    { config, schema: { summary: 'Take a label off', params, response: callResponse } },
    (request) => callLog.label(request.params.id, request.user.name, null),
  );

  api.get(
    '/exports/calls',
    {
      config,
      schema: { summary: 'Export calls as CSV', querystring: FilterQuery, response: { 200: fileOf(CSV_TYPE) } },
    },
    async ({ query, user }, reply) => {
      const filter = toFilter(query);
      // Not the filters' values, which may be a number that is later to be erased.
      await audit(database, user.name, { action: 'calls.export', details: { filters: Object.keys(query) } });
      return asDownload(reply, CSV_TYPE, 'calls.csv').send(Readable.from(exportCalls(database, filter)));
    },
  );

  const ReportQuery = exactly({
    since: Moment,
    until: Moment,
    interval: optional(Type.Enum(['day', 'hour'], { default: 'day' })),
    timeZone: optional(Type.String({ default: 'UTC' })),
  });
  api.get(
    '/report',
    {
      config,
      schema: {
        summary: 'Count calls over a time, by default 30 days',
        querystring: ReportQuery,
        response: { 200: Report },
      },
    },
    ({ query: { since, until, interval = 'day', timeZone = 'UTC' } }) => {
      const untilMs = until ? toMs(until, 'until') : Date.now();
      const sinceMs = since ? toMs(since, 'since') : untilMs - DEFAULT_REPORT_DAYS * DAY_MS;
      return buildReport(database, { sinceMs, untilMs, interval, timeZone });
    },
  );
}

function toMs(moment: string, field: string): number {
  const ms = Date.parse(moment);
  // RFC 3339 allows a leap second, which Date does not.
  if (Number.isNaN(ms)) throw new InputError(`${field} must be a time such as 2027-01-31T09:00:00Z`, field);
  return ms;
}
