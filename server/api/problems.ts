import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { ConflictError, InputError, NotFoundError } from '../errors.js';

/** RFC 9457. */
export function sendProblem(reply: FastifyReply, status: number, detail: string): FastifyReply {
  return reply.code(status).type('application/problem+json').send({ title: STATUS_CODES[status], status, detail });
}

export function handleError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const status = statusOf(error);
  if (status >= 500) request.log.error(error, 'A request failed');
  sendProblem(reply, status, status >= 500 ? "The request failed; the server's log has the cause" : error.message);
}

function statusOf(error: Error & { statusCode?: number }): number {
  const { statusCode = 500 } = error;
  if (error instanceof NotFoundError) return 404;
  if (error instanceof ConflictError) return 409;
  return error instanceof InputError ? 400 : statusCode;
}
