import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { fromMulawBase64, toMulawBase64 } from '../audio/g711.js';
import { atPromptLevel, refuseSilence, trimmed } from '../audio/loudness.js';
import { SAMPLE_RATE_HZ } from '../audio/samples.js';
import { waitAtMost } from '../deadline.js';
import { InputError } from '../errors.js';
import { BATCH_ROWS, type Database } from '../store/database.js';

const MAX_SECONDS = 10;
/** About 2,000 names. */
const MAX_KEPT_BYTES = 32e6;
const MAX_READ_MS = 1000;

/** Stores a name as it is to be played, without the silence around it. Returns the recording's id. */
export async function saveNameRecording(transaction: Database, samples: Int16Array): Promise<string> {
  refuseSilence(samples);
  const name = trimmed(samples);
  if (name.length > MAX_SECONDS * SAMPLE_RATE_HZ)
    throw new InputError(`A recorded name is at most ${MAX_SECONDS} s long`);

  const row = { id: randomUUID(), mulaw_base64: toMulawBase64(atPromptLevel(name)) };
  await transaction.insertInto('name_recordings').values(row).execute();
  return row.id;
}

/** Keeps as many in memory as it may, so that calls do without the database. A recording never changes under its id. */
export class RecordedNames {
  readonly #database: Database;
  readonly #kept = new LRUCache<string, string>({
    maxSize: MAX_KEPT_BYTES,
    sizeCalculation: (text) => text.length + 1,
  });

  constructor(database: Database) {
    this.#database = database;
  }

  async preload(moment: Database, ids: string[]): Promise<void> {
    const wanted = ids.filter((id) => !this.#kept.has(id)).slice(0, BATCH_ROWS);
    if (wanted.length === 0) return;
    const rows = await moment.selectFrom('name_recordings').selectAll().where('id', 'in', wanted).execute();
    for (const { id, mulaw_base64 } of rows) this.#kept.set(id, mulaw_base64);
  }

  /** Undefined also if it cannot be had in good time: the voice then says the name. */
  async read(id: string): Promise<Int16Array | undefined> {
    await waitAtMost(MAX_READ_MS, this.preload(this.#database, [id]));
    const text = this.#kept.get(id);
    return text === undefined ? undefined : fromMulawBase64(text);
  }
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
