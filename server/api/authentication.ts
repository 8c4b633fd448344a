import type { ParsedUrlQuery } from 'node:querystring';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { SignInLimit } from '../access/sign-in-limit.js';
import type { Role, TokenRecord } from '../access/token-store.js';
import { bearerToken, hashOf } from '../access/tokens.js';
import type { Peer } from '../attendant/attendant.js';
import { audit, SYSTEM_ACTORS } from '../store/audit-trail.js';
import { sendProblem } from './problems.js';
import type { Services } from './services.js';
import type { TwilioSettings } from './twilio/settings.js';
import { isSigned, SIGNATURE_HEADER } from './twilio/signature.js';
import { streamOrigin } from './twilio/twiml.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Without it, a route is for admins alone. */
    forReviewers?: boolean;
    takesFile?: boolean;
  }
  interface FastifyRequest {
    /** Set on the API's routes. */
    user: TokenRecord;
    /** Set on /media. */
    peer: Peer;
  }
}

export const FOR_REVIEWERS = { forReviewers: true };

const WRONG_SIGNATURE = "The signature does not fit Twilio's auth token and the public URL";
const LOOPBACK = /^(localhost|127(\.\d+){3})$/;
const PROXY_HEADERS = ['forwarded', 'via', 'x-forwarded-for', 'x-forwarded-host', 'x-forwarded-proto', 'x-real-ip'];

type Hook = (request: FastifyRequest, reply: FastifyReply) => Promise<FastifyReply | undefined>;

export function requireUser(services: Services): Hook {
  const signIn = door(services);
  return async (request, reply) => {
    const user = await signIn(request, reply, bearerToken(request.headers.authorization), (hash) =>
      findToken(services, hash, ['admin', 'reviewer']),
    );
    if (!user) return reply;
    request.user = user;
    const isAllowed = user.role === 'admin' || request.routeOptions.config.forReviewers;
    return isAllowed ? undefined : sendProblem(reply, 403, 'Only an admin may do this');
  };
}

export function requireMonitor(services: Services): Hook {
  const signIn = door(services);
  return async (request, reply) => {
    const token = bearerToken(request.headers.authorization);
    const user = await signIn(request, reply, token, (hash) => findToken(services, hash, ['admin', 'metrics']));
    return user ? undefined : reply;
  };
}

/** A scraper on this machine needs no token, unless a proxy here could be passing on a stranger's request. */
export function requireScraper(services: Services, requireToken: Hook): Hook {
  return async (request, reply) => {
    const { ip, hostname, headers } = request;
    const mayBeProxied = services.twilio !== undefined || PROXY_HEADERS.some((name) => name in headers);
    return LOOPBACK.test(ip) && LOOPBACK.test(hostname) && !mayBeProxied ? undefined : requireToken(request, reply);
  };
}

export function requirePeer(services: Services): Hook {
  const signIn = door(services);
  const ownGatewayHash = hashOf(services.gatewayToken);
  const findGateway = async (hash: string): Promise<Peer | undefined> =>
    (await findToken(services, hash, ['gateway'])) && { kind: 'gateway' };
  const findBrowser = async (ticket: string): Promise<Peer | undefined> => {
    const holder = await services.tickets.redeem(ticket);
    const user = holder && (await services.tokens.find('id', holder.tokenId));
    return user && { kind: 'browser', callId: holder.callId, user: user.name };
  };

  return async (request, reply) => {
    if (services.twilio && SIGNATURE_HEADER in request.headers) {
      request.peer = { kind: 'twilio' };
      return refuseUnsigned(request, reply, services.twilio);
    }
    const { ticket } = request.query as { ticket?: unknown };
    const token = bearerToken(request.headers.authorization);
    let peer: Peer | undefined;
    // Ahead of the limit and the database: nobody's guesses may keep real calls out.
    if (token !== undefined && hashOf(token) === ownGatewayHash) peer = { kind: 'gateway' };
    else if (typeof ticket === 'string') peer = await signIn(request, reply, ticket, () => findBrowser(ticket));
    else peer = await signIn(request, reply, token, findGateway);
    if (!peer) return reply;
    request.peer = peer;
    return undefined;
  };
}

export function refuseUnsigned(
  { url: path, body, headers, ws, ip, log }: FastifyRequest,
  reply: FastifyReply,
  { authToken, publicUrl }: TwilioSettings,
): FastifyReply | undefined {
  const origin = ws ? streamOrigin(publicUrl) : publicUrl;
  const form = body as ParsedUrlQuery | undefined;
  if (isSigned(authToken, { origin, path, form, signature: headers[SIGNATURE_HEADER] })) return undefined;
  log.warn({ address: ip }, WRONG_SIGNATURE);
  return sendProblem(reply, 403, WRONG_SIGNATURE);
}

async function findToken({ tokens }: Services, hash: string, roles: Role[]): Promise<TokenRecord | undefined> {
  const token = await tokens.find('sha256', hash);
  return token && roles.includes(token.role) ? token : undefined;
}

/** Looks up who holds a secret, under a limit on failures. If nobody does, it sends the refusal itself. */
function door({ database }: Services) {
  const limit = new SignInLimit();
  return async <Holder>(
    { ip, log }: FastifyRequest,
    reply: FastifyReply,
    secret: string | undefined,
    find: (hash: string) => Promise<Holder | undefined>,
  ): Promise<Holder | undefined> => {
    if (secret !== undefined) {
      const hash = hashOf(secret);
      const holder = await find(hash);
      // After the look-up, so that guesses sent all at once are counted one by one.
      const waitSeconds = Math.ceil(limit.waitMs(ip, hash) / 1000);
      if (waitSeconds > 0) {
        sendProblem(reply.header('Retry-After', waitSeconds), 429, `Too many failed sign-ins; wait ${waitSeconds} s`);
        return undefined;
      }
      if (holder) {
        limit.succeed(ip, hash);
        return holder;
      }
      if (limit.fail(ip)) {
        log.warn({ address: ip }, 'Blocked an address after too many failed sign-ins');
        audit(database, SYSTEM_ACTORS.stranger, { action: 'sign-in.block', details: { address: ip } }).catch(
          (error: unknown) => {
            log.warn(error, 'Could not audit a block');
          },
        );
      }
    }
    sendProblem(
      reply.header('WWW-Authenticate', 'Bearer'),
      401,
      'Send a valid token as "Authorization: Bearer <token>"',
    );
    return undefined;
  };
}
