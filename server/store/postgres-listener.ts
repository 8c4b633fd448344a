import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from 'pg';
import { CHANNEL } from './announcements.js';
import { connectionSettings } from './postgres-dialect.js';

const RECONNECT_MS = 1000;

/** Calls back at each announcement, and whenever it has begun to listen, since some may have been missed until then. */
export async function listenForAnnouncements(url: string, onNews: () => void, signal: AbortSignal): Promise<void> {
  const pg = await import('pg');
  while (!signal.aborted) {
    let client: Client | undefined;
    try {
      client = new pg.Client(connectionSettings(url)).on('notification', onNews).on('error', () => undefined);
      await client.connect();
      await client.query(`listen ${CHANNEL}`);
      onNews();
      await once(client, 'end', { signal });
    } catch {
      // The feed's own polling reports an outage, and stands in meanwhile.
    }
    void client?.end();
    await sleep(RECONNECT_MS, undefined, { ref: false });
  }
}
