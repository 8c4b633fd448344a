import Type from 'typebox';
import { Role, TokenRecord } from '../../access/token-store.js';
import { Text, Time } from '../../schema.js';
import { AuditAction, AuditEvent, listAuditEvents } from '../../store/audit-trail.js';
import { FOR_REVIEWERS } from '../authentication.js';
import type { Api, Services } from '../services.js';
import { exactly, IdParameters, NoContent, optional, pagingFields, withPaging } from '../shapes.js';

export function accessRoutes(api: Api, { database, tickets, tokens }: Services): void {
  api.get(
    '/me',
    { config: FOR_REVIEWERS, schema: { summary: 'See whose token this is', response: { 200: TokenRecord } } },
    ({ user }) => user,
  );

  api.get(
    '/tokens',
    { schema: { summary: 'List the tokens', response: { 200: Type.Object({ tokens: Type.Array(TokenRecord) }) } } },
    async () => ({ tokens: await tokens.list() }),
  );

  const body = exactly({ name: Type.String({ pattern: '^[\\p{L}\\d][\\p{L}\\d .@_-]{0,63}$' }), role: Role });
  const Issued = Type.Object({ ...TokenRecord.properties, token: Type.String({ description: 'Shown this once.' }) });
  api.post(
    '/tokens',
    { schema: { summary: 'Issue a token', body, response: { 201: Issued } } },
    async (request, reply) =>
      reply.code(201).send(await tokens.issue(request.user.name, request.body.name, request.body.role)),
  );

  api.delete(
    '/tokens/:id',
    { schema: { summary: 'Revoke a token', params: IdParameters, response: { 204: NoContent } } },
    async ({ params, user }, reply) => {
      await tokens.revoke(user.name, params.id);
      return reply.code(204).send();
    },
  );

  const Ticket = Type.Object({ ticket: Text, callId: Text, expiresAt: Time });
  api.post(
    '/media-tickets',
    {
      config: FOR_REVIEWERS,
      schema: { summary: 'Get a ticket for one call from a browser', response: { 201: Ticket } },
    },
    async ({ user }, reply) => reply.code(201).send(await tickets.issue(user.id)),
  );

  const querystring = exactly({
    actor: optional(Text),
    action: optional(AuditAction),
    subject: optional(Text),
    ...pagingFields,
  });
  api.get(
    '/audit',
    {
      schema: {
        summary: 'Read the audit trail, newest first',
        querystring,
        response: { 200: Type.Object({ events: Type.Array(AuditEvent) }) },
      },
    },
    async ({ query }) => ({ events: await listAuditEvents(database, withPaging(query)) }),
  );
}
