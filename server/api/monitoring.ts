import type { FastifyInstance } from 'fastify';
import { bearerToken } from '../access/tokens.js';
import { requireMonitor, requireScraper } from './authentication.js';
import { sendProblem } from './problems.js';
import type { Services } from './services.js';

const schema = { hide: true };
const NOT_READY = 'Calls cannot be taken. For the reason, see the log, or ask with an admin or metrics token';

/** For supervisors, load balancers and Prometheus. */
export function monitoringRoutes(app: FastifyInstance, services: Services): void {
  const { attendant, callLog, changes } = services;
  const { metrics } = attendant;
  metrics.gauge('ready', 'Whether /readyz is 200.', () => Number(!attendant.problem));
  metrics.gauge('database_up', 'Whether the database answers.', () => Number(!changes.isAway));
  metrics.gauge('call_log_backlog_bytes', 'Call records that wait for the database.', () => callLog.backlogBytes);
  metrics.total('call_log_lost_total', 'Steps of calls that could not be kept.', () => callLog.lostCount);

  app.get('/healthz', { schema }, () => ({ status: 'ok' }));
  const requireToken = requireMonitor(services);
  app.get('/readyz', { schema }, async (request, reply) => {
    const { problem } = attendant;
    if (!problem) return { status: 'ready' };
    // A gateway's reason may name the phone system, and our account on it.
    if (bearerToken(request.headers.authorization) === undefined) return sendProblem(reply, 503, NOT_READY);
    await requireToken(request, reply);
    return reply.sent ? reply : sendProblem(reply, 503, problem);
  });
  app.get('/metrics', { schema, onRequest: requireScraper(services, requireToken) }, async (_request, reply) => {
    const { registry } = metrics;
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
