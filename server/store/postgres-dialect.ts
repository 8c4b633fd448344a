import { PostgresDialect, type Dialect, type PostgresPool, type PostgresPoolClient } from 'kysely';
import type { ClientConfig, DatabaseError, PoolClient } from 'pg';
import { DiskFullError, LoginError, messageOf, UnavailableError } from '../errors.js';
import { MINUTE_MS } from '../time.js';

const MAX_CONNECTIONS = 8;
const CONNECT_LIMIT_MS = 5000;
/** Long enough to sit out another node's import. */
const QUERY_LIMIT_MS = 30_000;

// The codes are those of PostgreSQL's manual, appendix A.
const DISK_FULL = '53100';
/** Trying again cannot help: bad data, a constraint, a limit on size, or wrong SQL. */
const STATEMENT_AT_FAULT = /^(22|23|54|42(?!501|P01))/;
/** Waiting cannot help: a wrong user, password or database. */
const LOGIN_AT_FAULT = /^(28|3D)/;

export function connectionSettings(url: string): ClientConfig {
  return {
    connectionString: url,
    application_name: 'putthrough',
    connectionTimeoutMillis: CONNECT_LIMIT_MS,
    query_timeout: QUERY_LIMIT_MS,
    // A node that dies in a transaction must not keep its locks from the others.
    idle_in_transaction_session_timeout: MINUTE_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: QUERY_LIMIT_MS,
  };
}

/** With `isPatient`, a statement may take any time, as a migration of a large log may. */
export function postgresDialect(url: string, { isPatient = false } = {}): Dialect {
  return new PostgresDialect({
    async pool(): Promise<PostgresPool> {
      const { Pool } = await import('pg');
      const pool = new Pool({
        ...connectionSettings(url),
        ...(isPatient && { query_timeout: 0 }),
        max: MAX_CONNECTIONS,
      });
      // A lost connection fails its next query. Unheard, the event would end the process.
      pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
      return {
        connect: () => pool.connect().then(guarded, (error: unknown) => Promise.reject(classify(error))),
        end: () => pool.end(),
      };
    },
  });
}

/** After an outage or a timeout the connection is in no known state: it is not even asked to roll back. */
function guarded(client: PoolClient): PostgresPoolClient {
  let outage: UnavailableError | undefined;
  async function query(sql: string, parameters: unknown[]) {
    if (outage) throw outage;
    try {
      return await client.query(sql, parameters.map(withoutNul));
    } catch (cause) {
      const error = classify(cause);
      if (error instanceof UnavailableError) outage = error;
      throw error;
    }
  }
  return {
    query: query as unknown as PostgresPoolClient['query'],
    release() {
      client.release(outage);
    },
  };
}

/** PostgreSQL's text cannot hold that one character, which a caller id or a search may. */
function withoutNul(value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;
}

/** Only the message is passed on: pg's errors carry rows' values, and at times the client with its password. */
function classify(error: unknown): Error {
  const { code = '' } = error as DatabaseError;
  const message = `PostgreSQL: ${messageOf(error) || code}`;
  if (STATEMENT_AT_FAULT.test(code)) return new Error(message);
  if (LOGIN_AT_FAULT.test(code)) return new LoginError(message);
  return code === DISK_FULL ? new DiskFullError(message) : new UnavailableError(message);
}
