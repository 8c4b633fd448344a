import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { hashOf, newToken } from './tokens.js';

const LIFE_MS = 30_000;
const MAX_OUTSTANDING = 1000;

export interface TicketHolder {
  tokenId: string;
  callId: string;
}

/** A browser cannot put a header on a WebSocket, and a token must stay out of URLs. A ticket opens one call, once. */
export class Tickets {
  readonly #holders = new LRUCache<string, TicketHolder>({ max: MAX_OUTSTANDING, ttl: LIFE_MS });

  issue(tokenId: string): { ticket: string; callId: string; expiresAt: string } {
    const [ticket, callId] = [newToken(), randomUUID()];
    this.#holders.set(hashOf(ticket), { tokenId, callId });
    return { ticket, callId, expiresAt: new Date(Date.now() + LIFE_MS).toISOString() };
  }

  redeem(ticket: string): TicketHolder | undefined {
    const holder = this.#holders.get(hashOf(ticket));
    this.#holders.delete(hashOf(ticket));
    return holder;
  }
}
