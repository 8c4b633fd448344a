import type { Database } from '../store/database.js';
import { readStoredSetting, writeStoredSetting } from '../store/stored-settings.js';
import { DAY_MS } from '../time.js';

const SETTING = 'retention-clock-ms';
/** A server may well be off for a long weekend. */
const BELIEVED_LEAP_MS = 4 * DAY_MS;
const CATCH_UP_RATE = 2;

/**
 * The time by which the age of data is judged: the system's, unless that has leapt ahead. A wrong clock cannot be told
 * from a long shutdown, so the leap is made up only gradually. `elapsedMs` is the true time since the last reading.
 */
export async function readRetentionClock(database: Database, elapsedMs: number) {
  const nowMs = Date.now();
  const lastMs = ((await readStoredSetting(database, SETTING)) as number | null) ?? nowMs;
  const hasLeapt = nowMs - lastMs > BELIEVED_LEAP_MS;
  const timeMs = hasLeapt ? Math.min(nowMs, lastMs + Math.round(CATCH_UP_RATE * elapsedMs)) : nowMs;
  // It never follows a clock back, or putting that right would look like a leap.
  await writeStoredSetting(database, SETTING, Math.max(timeMs, lastMs));
  return { timeMs, hasLeapt };
}

/** For an admin who knows the system's clock to be right. Returns its time. */
export async function trustClock(database: Database): Promise<number> {
  const nowMs = Date.now();
  await writeStoredSetting(database, SETTING, nowMs);
  return nowMs;
}
