import type { FastifyPluginCallbackTypebox } from '@fastify/type-provider-typebox';
import Type from 'typebox';
import type { CallLog } from '../calls/call-log.js';
import { CallRecord, CallSummary } from '../calls/call-record.js';
import { DEFAULT_LIMIT, pagingFields } from './paging.js';

export const callRoutes: FastifyPluginCallbackTypebox<{ callLog: CallLog }> = (app, { callLog }, done) => {
  const querystring = Type.Object({ sipCallId: Type.Optional(Type.String()), ...pagingFields });
  const page = Type.Object({ calls: Type.Array(CallSummary) });
  app.get('/calls', { schema: { querystring, response: { 200: page } } }, async ({ query }) => ({
    calls: await callLog.list({ limit: DEFAULT_LIMIT, offset: 0, ...query }),
  }));

  const params = Type.Object({ id: Type.String() });
  app.get('/calls/:id', { schema: { params, response: { 200: CallRecord } } }, (request) =>
    callLog.get(request.params.id),
  );
  done();
};
