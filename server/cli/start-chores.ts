import type { Logger } from 'pino';
import type { Services } from '../api/services.js';
import { expire } from '../calls/privacy.js';
import { forgetOldImports } from '../directory/import/history.js';
import { deleteUnusedRecordings } from '../directory/name-recordings.js';
import { SYSTEM_ACTORS } from '../store/audit-trail.js';
import { MINUTE_MS } from '../time.js';
import { Schedule } from './schedule.js';
import type { Settings } from './settings.js';

/** How soon a call under way knows of an import from the command line. A new call asks for itself. */
const FOLLOW_MS = 250;
const EXPIRY_MS = 60 * MINUTE_MS;

/** What the attendant does unasked. */
export function startChores(services: Services, settings: Settings, log: Logger): Schedule {
  const { callLog, database, dialPolicy, directory, ldap } = services;
  const actor = SYSTEM_ACTORS.schedule;
  const schedule = new Schedule(log);
  schedule.every(FOLLOW_MS, 'Reading the directory', () => directory.refresh());
  schedule.every(EXPIRY_MS, 'Tidying the database', async () => {
    await expire(database, actor);
    await forgetOldImports(database);
    await deleteUnusedRecordings(database);
    await callLog.digestOldCalls();
  });
  if (settings.LDAP_URL && settings.LDAP_SYNC_MINUTES > 0) {
    schedule.every(settings.LDAP_SYNC_MINUTES * MINUTE_MS, 'The LDAP sync', async () => {
      log.info((await ldap.run({ actor, dialPolicy })).counts, 'Synced with LDAP');
    });
  }
  return schedule;
}
