import Type, { type Static } from 'typebox';
import { nullable } from '../schema.js';
import { announcing } from '../store/announcements.js';
import { audit } from '../store/audit-trail.js';
import { scrubDeletedRows, type Database } from '../store/database.js';
import { readStoredSetting, writeStoredSetting } from '../store/stored-settings.js';
import { daysAgo } from '../time.js';

const SETTING = 'privacy';
/** Few enough that a live call's own writes are not kept waiting. */
const ROWS_A_DELETION = 200;
const Days = Type.Integer({ minimum: 1, maximum: 3650 });

export const Privacy = Type.Object(
  {
    keepAudio: Type.Boolean({ description: "Keep the audio of callers' turns, and say so in the greeting." }),
    audioDays: Days,
    callDays: nullable(Days, 'Null keeps calls for ever.'),
  },
  { additionalProperties: false },
);
export type Privacy = Static<typeof Privacy>;

const DEFAULT_PRIVACY: Privacy = { keepAudio: false, audioDays: 30, callDays: 365 };

export async function readPrivacy(database: Database): Promise<Privacy> {
  return { ...DEFAULT_PRIVACY, ...((await readStoredSetting(database, SETTING)) as Partial<Privacy> | null) };
}

export function changePrivacy(database: Database, actor: string, change: Partial<Privacy>): Promise<Privacy> {
  return announcing(database, 'privacy', async (transaction) => {
    const privacy = { ...(await readPrivacy(transaction)), ...change };
    await writeStoredSetting(transaction, SETTING, privacy);
    await audit(transaction, actor, { action: 'privacy.change', details: change });
    return privacy;
  });
}

/** Deletes the audio and the calls that are past their time. */
export async function expire(database: Database, actor: string, nowMs = Date.now()): Promise<void> {
  const { audioDays, callDays } = await readPrivacy(database);
  const oldAudio = database.selectFrom('turn_audio').select('call_id').where('at', '<', daysAgo(audioDays, nowMs));
  const clips = await deleteGradually(
    database.deleteFrom('turn_audio').where('call_id', 'in', oldAudio.limit(ROWS_A_DELETION)),
  );
  const calls = callDays === null ? 0 : await deleteCalls(database, 'started_at', '<', daysAgo(callDays, nowMs));
  if (clips + calls === 0) return;
  await audit(database, actor, { action: 'calls.expire', details: { calls, clips } });
  await scrubDeletedRows(database);
}

/** Deletes every call from any of these numbers, with its turns, audio and label. Returns how many there were. */
export async function eraseCaller(database: Database, actor: string, numbers: string[]): Promise<number> {
  let calls = 0;
  for (const number of numbers) calls += await deleteCalls(database, 'caller', '=', number);
  // Without the number, or the trail would keep what was to be erased.
  await audit(database, actor, { action: 'calls.erase', details: { calls } });
  await scrubDeletedRows(database);
  return calls;
}

function deleteCalls(database: Database, column: 'started_at' | 'caller', operator: '<' | '=', value: string) {
  const ids = database.selectFrom('calls').select('id').where(column, operator, value).limit(ROWS_A_DELETION);
  return deleteGradually(database.deleteFrom('calls').where('id', 'in', ids));
}

async function deleteGradually(deletion: { executeTakeFirstOrThrow(): Promise<{ numDeletedRows: bigint }> }) {
  for (let total = 0; ;) {
    const { numDeletedRows } = await deletion.executeTakeFirstOrThrow();
    if (numDeletedRows === 0n) return total;
    total += Number(numDeletedRows);
  }
}
