import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { fromMulawBase64, toMulawBase64 } from '../audio/g711.js';
import { audit } from '../store/audit-trail.js';
import type { Database } from '../store/database.js';
import { StoredCopy } from '../store/stored-copy.js';
import type { PromptName } from './prompts.js';

/** What a recording stands in for. With a line, it is heard on that line alone. */
export interface Slot {
  lineId: string | null;
  prompt: PromptName;
  part: number;
}

interface Changes {
  texts: Map<string, string>;
  /** By `keyOf` their slot. */
  recordings: Map<string, { id: string; samples: Int16Array }>;
}

const keyOf = (lineId: string | null, prompt: string, part: number) => `${lineId ?? ''}/${prompt}/${part}`;

/** The words and recordings that admins have put in place of the usual ones. */
export class PromptStore extends EventEmitter<{ change: [] }> {
  readonly #copy: StoredCopy<Changes>;

  private constructor(copy: StoredCopy<Changes>) {
    super();
    this.#copy = copy.on('change', () => this.emit('change'));
  }

  static async open(database: Database): Promise<PromptStore> {
    return new PromptStore(await StoredCopy.open(database, 'prompts', readChanges));
  }

  text(prompt: PromptName): string | undefined {
    return this.#copy.value.texts.get(prompt);
  }

  recording(slot: Slot): Int16Array | undefined {
    return this.#find(slot)?.samples;
  }

  /** Null goes back to the usual words. */
  async reword(actor: string, prompt: PromptName, text: string | null): Promise<void> {
    await this.#copy.change(async (transaction) => {
      await transaction.deleteFrom('prompts').where('name', '=', prompt).execute();
      if (text !== null) await transaction.insertInto('prompts').values({ name: prompt, text }).execute();
      const details = { text: { from: this.text(prompt) ?? null, to: text } };
      await audit(transaction, actor, { action: 'prompt.change', subject: prompt, details });
    });
  }

  /** Null removes the recording. */
  async record(actor: string, slot: Slot, samples: Int16Array | null): Promise<void> {
    const { lineId, prompt, part } = slot;
    await this.#copy.change(async (transaction) => {
      const from = this.#find(slot)?.id ?? null;
      if (from) await transaction.deleteFrom('prompt_recordings').where('id', '=', from).execute();
      const row = samples && { id: randomUUID(), line_id: lineId, prompt, part, mulaw_base64: toMulawBase64(samples) };
      if (row) await transaction.insertInto('prompt_recordings').values(row).execute();
      await audit(transaction, actor, {
        action: lineId === null ? 'prompt.change' : 'line.change',
        subject: lineId ?? prompt,
        details: { recording: { prompt, part, from, to: row?.id ?? null } },
      });
    });
  }

  /** Also due when a line is removed, since its recordings go with it. */
  refresh(): Promise<void> {
    return this.#copy.refresh();
  }

  #find({ lineId, prompt, part }: Slot) {
    return this.#copy.value.recordings.get(keyOf(lineId, prompt, part));
  }
}

async function readChanges(database: Database, before?: Changes): Promise<Changes> {
  const texts = await database.selectFrom('prompts').selectAll().execute();
  const table = database.selectFrom('prompt_recordings');
  const recordings: Changes['recordings'] = new Map();
  for (const { id, line_id, prompt, part } of await table.select(['id', 'line_id', 'prompt', 'part']).execute()) {
    const key = keyOf(line_id, prompt, part);
    const known = before?.recordings.get(key);
    const read = () => table.select('mulaw_base64').where('id', '=', id).executeTakeFirstOrThrow();
    recordings.set(key, known?.id === id ? known : { id, samples: fromMulawBase64((await read()).mulaw_base64) });
  }
  return { texts: new Map(texts.map(({ name, text }) => [name, text])), recordings };
}
