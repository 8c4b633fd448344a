import { randomUUID } from 'node:crypto';
import { fromMulawBase64, toMulawBase64 } from '../audio/g711.js';
import { FRAME_SAMPLES, frameLevelsDb, SAMPLE_RATE_HZ } from '../audio/samples.js';
import { InputError } from '../errors.js';
import type { Database } from '../store/database.js';

const MAX_SECONDS = 10;
const QUIETEST_PEAK_DB = -50;
/** Sound this far under the loudest frame, at either end, is the room. */
const TRIM_DB = 35;
const MARGIN_FRAMES = 3;
/** As loud as the prompts that it is set into. */
const PEAK_DB = -18;

/** Stores a name as it is to be played, without the silence around it. Returns the recording's id. */
export async function saveNameRecording(transaction: Database, samples: Int16Array): Promise<string> {
  const levelsDb = frameLevelsDb(samples);
  const peakDb = Math.max(...levelsDb);
  if (peakDb < QUIETEST_PEAK_DB) throw new InputError('The recording is silent');
  const isSound = (db: number) => db > peakDb - TRIM_DB;
  const start = Math.max(0, levelsDb.findIndex(isSound) - MARGIN_FRAMES) * FRAME_SAMPLES;
  const name = samples.subarray(start, (levelsDb.findLastIndex(isSound) + 1 + MARGIN_FRAMES) * FRAME_SAMPLES);
  if (name.length > MAX_SECONDS * SAMPLE_RATE_HZ)
    throw new InputError(`A recorded name is at most ${MAX_SECONDS} s long`);

  const gain = 10 ** ((PEAK_DB - peakDb) / 20);
  const levelled = name.map((sample) => Math.max(-32767, Math.min(32767, sample * gain)));
  const row = { id: randomUUID(), mulaw_base64: toMulawBase64(levelled) };
  await transaction.insertInto('name_recordings').values(row).execute();
  return row.id;
}

export async function readNameRecording(database: Database, id: string): Promise<Int16Array | undefined> {
  const row = await database.selectFrom('name_recordings').selectAll().where('id', '=', id).executeTakeFirst();
  return row && fromMulawBase64(row.mulaw_base64);
}

/** A recording stays while an entry has it, or the undoing of an import could bring its entry back. */
export async function deleteUnusedRecordings(database: Database): Promise<void> {
  const usedBy = (table: 'entries' | 'import_changes') =>
    database.selectFrom(table).select('recording_id').where('recording_id', 'is not', null).$castTo<{ id: string }>();
  await database
    .deleteFrom('name_recordings')
    .where('id', 'not in', usedBy('entries'))
    .where('id', 'not in', usedBy('import_changes'))
    .execute();
}
