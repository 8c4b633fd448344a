import type { FastifyInstance } from 'fastify';
import { requireScraper } from './authentication.js';
import { sendProblem } from './problems.js';
import type { Services } from './services.js';

const schema = { hide: true };

/** For supervisors, load balancers and Prometheus. */
export function monitoringRoutes(app: FastifyInstance, services: Services): void {
  const { attendant } = services;
  attendant.metrics.gauge('ready', 'One if /readyz is content, and else zero.', () => Number(!attendant.problem));

  app.get('/healthz', { schema }, () => ({ status: 'ok' }));
  app.get('/readyz', { schema }, (_request, reply) => {
    const { problem } = attendant;
    return problem ? sendProblem(reply, 503, problem) : { status: 'ready' };
  });
  app.get('/metrics', { schema, onRequest: requireScraper(services) }, async (_request, reply) => {
    const { registry } = attendant.metrics;
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
