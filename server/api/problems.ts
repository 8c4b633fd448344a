import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import Type from 'typebox';
import {
  ConflictError,
  InputError,
  NotFoundError,
  PeerError,
  StaleError,
  TooLargeError,
  DiskFullError,
  UnavailableError,
} from '../errors.js';
import { Text } from '../schema.js';

export const PROBLEM_TYPE = 'application/problem+json';

/** RFC 9457, with one member of our own. */
export const Problem = Type.Object({
  title: Text,
  status: Type.Integer(),
  detail: Text,
  field: Type.Optional(Type.String({ description: 'The field or parameter at fault.' })),
});

const STATUSES: [typeof InputError, number][] = [
  [NotFoundError, 404],
  [ConflictError, 409],
  [StaleError, 412],
  [TooLargeError, 413],
  [PeerError, 502],
  [InputError, 400],
];

export function sendProblem(reply: FastifyReply, status: number, detail: string, field?: string): FastifyReply {
  return reply.code(status).type(PROBLEM_TYPE).send({ title: STATUS_CODES[status], status, detail, field });
}

export function handleError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const { statusCode = 500, code, message } = error;
  const status = STATUSES.find(([kind]) => error instanceof kind)?.[1];
  if (error instanceof UnavailableError) {
    // The cause may name the database's host and user.
    request.log.warn(message);
    if (error instanceof DiskFullError) sendProblem(reply, 507, "The database's disk is full, so nothing was stored");
    else sendProblem(reply, 503, "The database cannot be used just now; the server's log has the cause");
  } else if (status) {
    sendProblem(reply, status, message, (error as { field?: string }).field);
  } else if (code === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    const limitBytes = request.routeOptions.bodyLimit;
    const limit = limitBytes >= 1e6 ? `${limitBytes / 1e6} MB` : `${limitBytes / 1024} KB`;
    sendProblem(reply, statusCode, `The body is too large: the limit here is ${limit}`);
  } else if (statusCode < 500) {
    sendProblem(reply, statusCode, message);
  } else {
    request.log.error(error, 'A request failed');
    sendProblem(reply, statusCode, "The request failed; the server's log has the cause");
  }
}
