import swagger, { type SwaggerTransform } from '@fastify/swagger';
import websocket from '@fastify/websocket';
import Fastify, { type FastifyInstance, type FastifyRequest } from 'fastify';
import { MAX_MESSAGE_BYTES } from '../stream/messages.js';
import { MINUTE_MS } from '../time.js';
import { FOR_REVIEWERS, requireUser } from './authentication.js';
import { consolePages } from './console-pages.js';
import { mediaRoutes } from './media.js';
import { monitoringRoutes } from './monitoring.js';
import { handleError, Problem, PROBLEM_TYPE, sendProblem } from './problems.js';
import { accessRoutes } from './routes/access.js';
import { audioRoutes } from './routes/audio.js';
import { callRoutes } from './routes/calls.js';
import { entryRoutes } from './routes/entries.js';
import { grammarRoutes } from './routes/grammar.js';
import { healthRoutes } from './routes/health.js';
import { importRoutes } from './routes/imports.js';
import { lineRoutes } from './routes/lines.js';
import { promptRoutes } from './routes/prompts.js';
import { pronunciationRoutes } from './routes/pronunciations.js';
import { reviewRoutes } from './routes/review.js';
import { tryoutRoutes } from './routes/tryout.js';
import type { Api, Services } from './services.js';
import { fileOf } from './shapes.js';
import { compileValidator } from './validation.js';

const MAX_BODY_BYTES = 64 * 1024;
/** For a request to arrive, the largest file included. */
const REQUEST_LIMIT_MS = 2 * MINUTE_MS;
const ROUTES = [
  entryRoutes,
  importRoutes,
  healthRoutes,
  callRoutes,
  audioRoutes,
  pronunciationRoutes,
  accessRoutes,
  lineRoutes,
  promptRoutes,
  grammarRoutes,
  reviewRoutes,
  tryoutRoutes,
];

export async function buildApp(services: Services): Promise<FastifyInstance> {
  const { changes, log } = services;
  // A query may hold a ticket or a caller's number.
  const req = ({ method, url, ip }: FastifyRequest) => ({ method, path: url.split('?')[0], address: ip });
  const app = Fastify({
    // Warnings and errors only: a line for every request would bury the calls.
    loggerInstance: log.child({}, { level: log.level === 'info' ? 'warn' : log.level, serializers: { req } }),
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_LIMIT_MS,
    frameworkErrors: handleError,
  });
  app.setValidatorCompiler(compileValidator);
  // The compiler holds responses to their schemas; Fastify's serializer would validate every nullable field again.
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
  app.setErrorHandler(handleError);
  app.setNotFoundHandler((_request, reply) => sendProblem(reply, 404, 'No such route; see /api/v1/openapi.json'));
  await app.register(websocket, {
    options: { maxPayload: MAX_MESSAGE_BYTES },
    // ws has closed the socket already, and the fault is the peer's.
    errorHandler: ({ message }) => {
      log.warn(`A media stream broke: ${message}`);
    },
  });
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'putthrough', version: '1' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
    transform: documentRoute,
  });

  const unlisted = { schema: { hide: true } };
  monitoringRoutes(app, services);
  await mediaRoutes(app, services);
  await app.register(consolePages);
  await app.register(
    (api: Api, _options, done) => {
      api.addHook('onRequest', requireUser(services));
      api.addHook('preHandler', async (_request, reply) => {
        void reply.headers({ 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' });
        // Another node or the command line may have changed something since the last request.
        await changes.catchUp();
      });
      api.get('/openapi.json', { ...unlisted, config: FOR_REVIEWERS }, () => app.swagger());
      for (const addRoutes of ROUTES) addRoutes(api, services);
      done();
    },
    { prefix: '/api/v1' },
  );
  return app;
}

/** Adds what every route has in common to its description. */
const documentRoute: SwaggerTransform = ({ schema, url, route: { config } }) => ({
  url,
  schema: {
    ...schema,
    description: config?.forReviewers ? 'For admins and reviewers.' : 'For admins.',
    ...(config?.takesFile && { body: fileOf('application/octet-stream') }),
    response: {
      ...(schema.response as object),
      default: { description: 'An error.', content: { [PROBLEM_TYPE]: { schema: Problem } } },
    },
  },
});
