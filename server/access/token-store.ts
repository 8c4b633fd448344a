import { randomUUID } from 'node:crypto';
import Type, { type Static } from 'typebox';
import { ConflictError, NotFoundError } from '../errors.js';
import { nullable, Text, Time } from '../schema.js';
import { audit, SYSTEM_ACTORS } from '../store/audit-trail.js';
import type { ChangeFeed } from '../store/change-feed.js';
import type { Database } from '../store/database.js';
import { StoredCopy } from '../store/stored-copy.js';
import type { Row } from '../store/tables.js';
import { hashOf, newToken } from './tokens.js';

/** The token from the settings or the token file goes by this name. */
const FIRST_TOKEN_NAME = 'admin';

export const Role = Type.Enum(['admin', 'reviewer', 'gateway', 'metrics']);
export type Role = Static<typeof Role>;

export const TokenRecord = Type.Object({
  id: Text,
  name: Text,
  role: Role,
  createdAt: Time,
  revokedAt: nullable(Time),
});
export type TokenRecord = Static<typeof TokenRecord>;

/** Those in use are kept in memory, so that gateways are still let in while the database is away. */
export class TokenStore {
  readonly #database: Database;
  readonly #changes: ChangeFeed;
  readonly #live: StoredCopy<Row<'tokens'>[]>;

  private constructor(database: Database, changes: ChangeFeed, live: StoredCopy<Row<'tokens'>[]>) {
    this.#database = database;
    this.#changes = changes;
    this.#live = live;
  }

  static async open(database: Database, changes: ChangeFeed): Promise<TokenStore> {
    const live = await StoredCopy.open(database, 'tokens', readLive);
    changes.follow('tokens', live);
    return new TokenStore(database, changes, live);
  }

  /** Makes this the first admin's token. Says false if an admin has revoked it. */
  async adoptFirstToken(token: string): Promise<boolean> {
    const row = newRow(FIRST_TOKEN_NAME, 'admin', token);
    const isLive = () => this.#live.value.some(({ sha256 }) => sha256 === row.sha256);
    // A restart writes nothing, so that it works on a full disk.
    if (isLive()) return true;
    await this.#live.change((transaction) =>
      transaction
        .insertInto('tokens')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
    return isLive();
  }

  /** Says whether there were any. */
  async dropFirstTokensOtherThan(token: string): Promise<boolean> {
    const others = this.#live.value.filter(({ name, sha256 }) => name === FIRST_TOKEN_NAME && sha256 !== hashOf(token));
    for (const { id } of others) {
      await this.#live.change((transaction) => transaction.deleteFrom('tokens').where('id', '=', id).execute());
    }
    return others.length > 0;
  }

  /** The secret is returned this once, and is not stored. */
  issue(actor: string, name: string, role: Role): Promise<TokenRecord & { token: string }> {
    return this.#live.change(async (transaction) => {
      const reserved: string[] = [FIRST_TOKEN_NAME, ...Object.values(SYSTEM_ACTORS)];
      if (reserved.includes(name) || this.#live.value.some((row) => row.name === name)) {
        throw new ConflictError(`The name ${name} is taken, and the audit trail must tell its holders apart`, 'name');
      }
      const token = newToken();
      const row = newRow(name, role, token);
      await transaction.insertInto('tokens').values(row).execute();
      await audit(transaction, actor, { action: 'token.issue', subject: row.id, details: { name, role } });
      return { ...toRecord(row), token };
    });
  }

  revoke(actor: string, id: string): Promise<void> {
    return this.#live.change(async (transaction) => {
      const tokens = this.#live.value;
      const token = tokens.find((row) => row.id === id);
      if (!token) throw new NotFoundError(`No token in use has the id ${id}`);
      if (!tokens.some((row) => row !== token && row.role === 'admin')) {
        throw new ConflictError('That is the only admin token; issue another first');
      }
      await transaction
        .updateTable('tokens')
        .set({ revoked_at: new Date().toISOString() })
        .where('id', '=', id)
        .execute();
      await audit(transaction, actor, { action: 'token.revoke', subject: id, details: { name: token.name } });
    });
  }

  async list(): Promise<TokenRecord[]> {
    return (await this.#database.selectFrom('tokens').selectAll().orderBy('created_at').execute()).map(toRecord);
  }

  /** Undefined if there is none, or it is revoked. */
  async find(column: 'id' | 'sha256', value: string): Promise<TokenRecord | undefined> {
    await this.#changes.catchUpIfQuick();
    const row = this.#live.value.find((token) => token[column] === value);
    return row && toRecord(row);
  }
}

function readLive(database: Database) {
  return database.selectFrom('tokens').selectAll().where('revoked_at', 'is', null).orderBy('id').execute();
}

function newRow(name: string, role: Role, token: string): Row<'tokens'> {
  return {
    id: randomUUID(),
    name,
    role,
    sha256: hashOf(token),
    created_at: new Date().toISOString(),
    revoked_at: null,
  };
}

function toRecord({ id, name, role, created_at, revoked_at }: Row<'tokens'>): TokenRecord {
  return { id, name, role: role as Role, createdAt: created_at, revokedAt: revoked_at };
}
