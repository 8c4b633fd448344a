import { EventEmitter } from 'node:events';
import { NotFoundError } from '../errors.js';
import { audit } from '../store/audit-trail.js';
import { readConsistently, type Database } from '../store/database.js';
import { describeChange } from './describe-change.js';
import { planEdits, type Edit } from './edits.js';
import {
  changeDirectory,
  countEntries,
  readEntries,
  readEntriesById,
  readVersion,
  writeChanges,
  type VersionedEntry,
} from './entry-store.js';
import type { Entry } from './entry.js';
import { RecordedNames, saveNameRecording } from './name-recordings.js';

/** The entries in memory, following the database, which other threads and processes change too. */
export class Directory extends EventEmitter<{ change: [] }> {
  readonly #database: Database;
  readonly #recordings: RecordedNames;
  #entries = new Map<string, VersionedEntry>();
  #version = 0;
  #loads: Promise<unknown> = Promise.resolve();

  private constructor(database: Database) {
    super();
    this.#database = database;
    this.#recordings = new RecordedNames(database);
  }

  static async open(database: Database): Promise<Directory> {
    const directory = new Directory(database);
    await directory.refresh();
    return directory;
  }

  get version(): number {
    return this.#version;
  }

  all(): Entry[] {
    return this.allStored().map(({ entry }) => entry);
  }

  allStored(): VersionedEntry[] {
    return [...this.#entries.values()];
  }

  find(id: string): VersionedEntry | undefined {
    return this.#entries.get(id);
  }

  get(id: string): VersionedEntry {
    const stored = this.find(id);
    if (!stored) throw new NotFoundError(`No entry has the id ${id}`);
    return stored;
  }

  /** Resolves once every change that was stored before the call is in memory. */
  async refresh(): Promise<void> {
    if ((await readVersion(this.#database)) === this.#version) return;
    const loaded = this.#loads.then(() => readConsistently(this.#database, this.#load.bind(this)));
    this.#loads = loaded.catch(() => undefined);
    await loaded;
  }

  /** Makes all of the edits or none. Returns the entries as they were left, with null for one that was removed. */
  edit(actor: string, edits: Edit[]): Promise<(VersionedEntry | null)[]> {
    return this.#edit(actor, () => Promise.resolve(edits));
  }

  /** Null removes the recording. */
  async recordName(actor: string, target: { id: string; etag?: string }, samples: Int16Array | null) {
    const [stored] = await this.#edit(actor, async (transaction) => {
      return [{ action: 'record', ...target, recordingId: samples && (await saveNameRecording(transaction, samples)) }];
    });
    return stored!;
  }

  async recordedName(id: string): Promise<Int16Array | undefined> {
    const recordingId = this.find(id)?.recordingId;
    return recordingId ? this.#recordings.read(recordingId) : undefined;
  }

  async #edit(actor: string, makeEdits: (transaction: Database) => Promise<Edit[]>) {
    const results = await changeDirectory(this.#database, async (transaction) => {
      const edits = await makeEdits(transaction);
      const ids = edits.map((edit) => (edit.action === 'add' ? edit.entry.id : edit.id));
      const current = await readEntriesById(
        transaction,
        ids.filter((id) => typeof id === 'string'),
      );
      const changes = planEdits(edits, (id) => current.get(id));
      const version = await writeChanges(transaction, changes);
      await audit(transaction, actor, ...changes.map(describeChange));
      return changes.map(({ after }) => after && { ...after, version });
    });
    await this.refresh();
    return results;
  }

  async #load(moment: Database): Promise<void> {
    const version = await readVersion(moment);
    if (version === this.#version) return;
    // The version goes back when a standby that was behind takes over, or a dump is restored.
    const changed = await readEntries(moment, version < this.#version ? 0 : this.#version);
    const entries = new Map(this.#entries);
    for (const stored of changed) entries.set(stored.entry.id, stored);
    await this.#recordings.preload(
      moment,
      changed.flatMap(({ recordingId }) => recordingId ?? []),
    );
    if (entries.size !== (await countEntries(moment))) {
      const ids = new Set((await moment.selectFrom('entries').select('id').execute()).map(({ id }) => id));
      for (const id of entries.keys()) if (!ids.has(id)) entries.delete(id);
    }
    this.#entries = entries;
    this.#version = version;
    this.emit('change');
  }
}
