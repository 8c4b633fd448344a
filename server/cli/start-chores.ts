import type { Logger } from 'pino';
import type { Services } from '../api/services.js';
import { expire } from '../calls/privacy.js';
import { readRetentionClock } from '../calls/retention-clock.js';
import { forgetOldImports } from '../directory/import/history.js';
import { deleteUnusedRecordings } from '../directory/name-recordings.js';
import { UnavailableError } from '../errors.js';
import { SYSTEM_ACTORS } from '../store/audit-trail.js';
import { isPostgres } from '../store/database.js';
import { MINUTE_MS } from '../time.js';
import { Schedule } from './schedule.js';
import type { Settings } from './settings.js';

const HEARTBEAT_MS = 3000;
const EXPIRY_MS = 60 * MINUTE_MS;
const CLOCK_HAS_LEAPT =
  'The clock has leapt ahead, or the server was off for days, so old calls expire only gradually. ' +
  'If the clock is right, POST /api/v1/expiries deletes them now';

/** What the attendant does unasked. Several nodes may do each of these at once. */
export async function startChores(services: Services, settings: Settings, log: Logger): Promise<Schedule> {
  const { callLog, database, dialPolicy, directory, ldap } = services;
  const actor = SYSTEM_ACTORS.schedule;
  const schedule = new Schedule(log);

  // A SQLite file has one attendant, so whatever is open in it was left by the last run.
  if (!isPostgres(database)) await callLog.interruptAbandonedCalls(0).catch(ignoreOutage);
  schedule.every(HEARTBEAT_MS, 'Ending abandoned calls', () => callLog.interruptAbandonedCalls().catch(ignoreOutage));

  schedule.every(EXPIRY_MS, 'Tidying the database', async (sinceLastRunMs) => {
    const { timeMs, hasLeapt } = await readRetentionClock(database, sinceLastRunMs);
    if (hasLeapt) log.warn(CLOCK_HAS_LEAPT);
    await expire(database, actor, timeMs);
    await forgetOldImports(database, timeMs);
    await deleteUnusedRecordings(database);
    await callLog.digestOldCalls();
  });

  if (settings.LDAP_URL && settings.LDAP_SYNC_MINUTES > 0) {
    schedule.every(settings.LDAP_SYNC_MINUTES * MINUTE_MS, 'The LDAP sync', async () => {
      if (!(await ldap.isDue())) return;
      const { counts } = await ldap.run({ actor, dialPolicy });
      await directory.refresh();
      log.info(counts, 'Synced with LDAP');
    });
  }
  return schedule;
}

/** The change feed and the call log have reported it, once. */
function ignoreOutage(error: unknown): void {
  if (!(error instanceof UnavailableError)) throw error;
}
