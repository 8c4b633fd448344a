import swagger from '@fastify/swagger';
import { TypeBoxValidatorCompiler } from '@fastify/type-provider-typebox';
import websocket from '@fastify/websocket';
import Fastify, { type FastifyBaseLogger, type FastifyInstance, type onRequestHookHandler } from 'fastify';
import { bearsToken } from '../access/tokens.js';
import type { Attendant } from '../attendant/attendant.js';
import type { CallLog } from '../calls/call-log.js';
import type { Directory } from '../directory/directory.js';
import { MAX_MESSAGE_BYTES } from '../stream/messages.js';
import { callRoutes } from './call-routes.js';
import { entryRoutes } from './entry-routes.js';
import { handleError, sendProblem } from './problems.js';

const MAX_BODY_BYTES = 64 * 1024;
const REQUEST_LIMIT_MS = 30_000;

export interface AppServices {
  attendant: Pick<Attendant, 'serve' | 'problem'>;
  directory: Directory;
  callLog: CallLog;
  tokens: { admin: string; gateway: string };
  log: FastifyBaseLogger;
}

export async function buildApp({ attendant, directory, callLog, tokens, log }: AppServices): Promise<FastifyInstance> {
  const app = Fastify({
    // Warnings and errors only: a line for every request would bury the calls.
    loggerInstance: log.child({}, { level: log.level === 'info' ? 'warn' : log.level }),
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_LIMIT_MS,
    frameworkErrors: handleError,
  });
  // Unlike Fastify's own validator, this never coerces a body: turning 412 into "412" would hide a lost leading zero.
  app.setValidatorCompiler(TypeBoxValidatorCompiler);
  app.setErrorHandler(handleError);
  app.setNotFoundHandler((_request, reply) => sendProblem(reply, 404, 'No such route; see /api/v1/openapi.json'));
  await app.register(websocket, { options: { maxPayload: MAX_MESSAGE_BYTES } });
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'putthrough', version: '1' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
  });

  const unlisted = { schema: { hide: true } };
  app.get('/healthz', unlisted, () => ({ status: 'ok' }));
  app.get('/readyz', unlisted, (_request, reply) => {
    const { problem } = attendant;
    return problem ? sendProblem(reply, 503, problem) : { status: 'ready' };
  });
  app.get('/media', { ...unlisted, websocket: true, onRequest: requireToken(tokens.gateway) }, (socket) => {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- ws's one class is declared twice
    attendant.serve(socket);
  });

  await app.register(
    async (api) => {
      api.addHook('onRequest', requireToken(tokens.admin));
      api.get('/openapi.json', unlisted, () => app.swagger());
      await api.register(entryRoutes, { directory });
      await api.register(callRoutes, { callLog });
    },
    { prefix: '/api/v1' },
  );
  return app;
}

function requireToken(token: string): onRequestHookHandler {
  return (request, reply, done) => {
    if (bearsToken(request.headers.authorization, token)) done();
    else
      sendProblem(
        reply.header('WWW-Authenticate', 'Bearer'),
        401,
        'Send a valid token as "Authorization: Bearer <token>"',
      );
  };
}
