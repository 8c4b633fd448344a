import type { FastifyInstance } from 'fastify';
import { requireScraper } from './authentication.js';
import { sendProblem } from './problems.js';
import type { Services } from './services.js';

const schema = { hide: true };

/** For supervisors, load balancers and Prometheus. */
export function monitoringRoutes(app: FastifyInstance, services: Services): void {
  const { attendant, callLog, changes } = services;
  const { metrics } = attendant;
  metrics.gauge('ready', 'Whether /readyz is 200.', () => Number(!attendant.problem));
  metrics.gauge('database_up', 'Whether the database answers.', () => Number(!changes.isAway));
  metrics.gauge('call_log_backlog_bytes', 'Call records that wait for the database.', () => callLog.backlogBytes);
  metrics.total('call_log_lost_total', 'Steps of calls that could not be kept.', () => callLog.lostCount);

  app.get('/healthz', { schema }, () => ({ status: 'ok' }));
  app.get('/readyz', { schema }, (_request, reply) => {
    const { problem } = attendant;
    return problem ? sendProblem(reply, 503, problem) : { status: 'ready' };
  });
  app.get('/metrics', { schema, onRequest: requireScraper(services) }, async (_request, reply) => {
    const { registry } = metrics;
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
