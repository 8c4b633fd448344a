import { randomUUID } from 'node:crypto';
import type { Database } from '../store/database.js';
import { hashOf, newToken } from './tokens.js';

const LIFE_MS = 30_000;

export interface TicketHolder {
  tokenId: string;
  callId: string;
}

/**
 * A browser cannot put a header on a WebSocket, and a token must stay out of URLs. A ticket opens one call, once, on
 * any node.
 */
export class Tickets {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async issue(tokenId: string): Promise<{ ticket: string; callId: string; expiresAt: string }> {
    const [ticket, callId] = [newToken(), randomUUID()];
    const row = { sha256: hashOf(ticket), token_id: tokenId, call_id: callId, issued_at: timeIn(0) };
    await this.#database.deleteFrom('tickets').where('issued_at', '<', timeIn(-LIFE_MS)).execute();
    await this.#database.insertInto('tickets').values(row).execute();
    return { ticket, callId, expiresAt: timeIn(LIFE_MS) };
  }

  redeem(ticket: string): Promise<TicketHolder | undefined> {
    return (
      this.#database
        .deleteFrom('tickets')
        .where('sha256', '=', hashOf(ticket))
        // Both ways, so that a clock that is set back does not prolong a ticket.
        .where((is) => is.between('issued_at', timeIn(-LIFE_MS), timeIn(LIFE_MS)))
        .returning(['token_id as tokenId', 'call_id as callId'])
        .executeTakeFirst()
    );
  }
}

function timeIn(ms: number): string {
  return new Date(Date.now() + ms).toISOString();
}
