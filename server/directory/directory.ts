import { EventEmitter } from 'node:events';
import { ConflictError, NotFoundError } from '../errors.js';
import type { Database, Row } from '../store/database.js';
import { MAX_ENTRIES, type Entry } from './entry.js';

const SEEDED = 'directory-seeded';
const ROWS_A_STATEMENT = 500;

export interface Seed {
  entries: Entry[];
  isSample: boolean;
}

/** The entries, held in memory and written through to the database. */
export class Directory extends EventEmitter<{ change: [] }> {
  readonly #database: Database;
  readonly #entries = new Map<string, Entry>();
  readonly #sampleIds = new Set<string>();
  #writes: Promise<unknown> = Promise.resolve();

  private constructor(database: Database, rows: Row<'entries'>[]) {
    super();
    this.#database = database;
    for (const { id, name, extension, department, aliases_json, is_sample } of rows) {
      this.#entries.set(id, { id, name, extension, department, aliases: JSON.parse(aliases_json) as string[] });
      if (is_sample) this.#sampleIds.add(id);
    }
  }

  /** `readSeed` is called only for a new database, so a directory that an admin emptied stays empty. */
  static async open(database: Database, readSeed: () => Promise<Seed>): Promise<Directory> {
    if (!(await database.selectFrom('facts').selectAll().where('name', '=', SEEDED).executeTakeFirst())) {
      const { entries, isSample } = await readSeed();
      await database.transaction().execute(async (transaction) => {
        for (let start = 0; start < entries.length; start += ROWS_A_STATEMENT) {
          const rows = entries.slice(start, start + ROWS_A_STATEMENT).map((entry) => toRow(entry, isSample));
          await transaction.insertInto('entries').values(rows).execute();
        }
        await transaction.insertInto('facts').values({ name: SEEDED }).execute();
      });
    }
    return new Directory(database, await database.selectFrom('entries').selectAll().orderBy('id').execute());
  }

  all(): Entry[] {
    return [...this.#entries.values()];
  }

  find(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  get(id: string): Entry {
    const entry = this.find(id);
    if (!entry) throw new NotFoundError(`No entry has the id ${id}`);
    return entry;
  }

  /** An invented entry from the sample file, which no admin has changed. */
  isSample(id: string): boolean {
    return this.#sampleIds.has(id);
  }

  add(entry: Entry): Promise<Entry> {
    return this.#write(async () => {
      if (this.#entries.has(entry.id)) throw new ConflictError(`An entry with the id ${entry.id} already exists`);
      if (this.#entries.size >= MAX_ENTRIES)
        throw new ConflictError(`The directory is full, at ${MAX_ENTRIES} entries`);
      await this.#database.insertInto('entries').values(toRow(entry)).execute();
      this.#entries.set(entry.id, entry);
      return entry;
    });
  }

  update(id: string, change: (current: Entry) => Entry): Promise<Entry> {
    return this.#write(async () => {
      const entry = change(this.get(id));
      if (entry.id !== id) throw new ConflictError("An entry's id cannot be changed");
      await this.#database.updateTable('entries').set(toRow(entry)).where('id', '=', id).execute();
      this.#entries.set(id, entry);
      this.#sampleIds.delete(id);
      return entry;
    });
  }

  remove(id: string): Promise<void> {
    return this.#write(async () => {
      await this.#database.deleteFrom('entries').where('id', '=', this.get(id).id).execute();
      this.#entries.delete(id);
      this.#sampleIds.delete(id);
    });
  }

  /** One write at a time, so that each checks what the one before it left. */
  async #write<Result>(write: () => Promise<Result>): Promise<Result> {
    const done = this.#writes.then(write);
    this.#writes = done.catch(() => undefined);
    const result = await done;
    this.emit('change');
    return result;
  }
}

function toRow({ aliases, ...fields }: Entry, isSample = false): Row<'entries'> {
  return { ...fields, aliases_json: JSON.stringify(aliases), is_sample: isSample ? 1 : 0 };
}
