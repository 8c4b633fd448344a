import Type, { type Static } from 'typebox';
import type { LdapServer, SyncOptions } from '../directory/import/ldap.js';
import { ImportCounts } from '../directory/import/report.js';
import { messageOf, NotFoundError } from '../errors.js';
import { nullable, Text, Time } from '../schema.js';
import type { Database } from '../store/database.js';
import { readStoredSetting, writeStoredSetting } from '../store/stored-settings.js';
import type { Jobs } from './jobs.js';

export const SyncStatus = Type.Object({
  url: nullable(Text, 'Null if no server is set.'),
  lastSync: nullable(Type.Object({ at: Time, counts: nullable(ImportCounts), problem: nullable(Text) })),
});
type SyncStatus = Static<typeof SyncStatus>;

const SETTING = 'last-ldap-sync';

/** Syncs with the LDAP server, for the schedule and for the API, and tells every node how the last sync went. */
export class LdapSync {
  readonly #server: LdapServer | undefined;
  readonly #jobs: Jobs;
  readonly #database: Database;
  /** The time of the last sync that this node made or has heard of. */
  #knownAt: string | undefined;

  constructor(server: LdapServer | undefined, jobs: Jobs, database: Database) {
    this.#server = server;
    this.#jobs = jobs;
    this.#database = database;
  }

  async status(): Promise<SyncStatus> {
    if (!this.#server) return { url: null, lastSync: null };
    const lastSync = (await readStoredSetting(this.#database, SETTING)) as SyncStatus['lastSync'];
    return { url: this.#server.url, lastSync };
  }

  /** Not if another node has synced since this was last asked. So nodes take turns, with no clock to agree on. */
  async isDue(): Promise<boolean> {
    const { lastSync } = await this.status();
    const isDone = this.#knownAt !== undefined && lastSync?.problem === null && lastSync.at !== this.#knownAt;
    this.#knownAt = lastSync?.at;
    return !isDone;
  }

  async run(options: SyncOptions) {
    if (!this.#server) throw new NotFoundError('No LDAP server is set: see PUTTHROUGH_LDAP_URL');
    const at = new Date().toISOString();
    const note = async (result: Omit<NonNullable<SyncStatus['lastSync']>, 'at'>) => {
      if (options.dryRun) return;
      this.#knownAt = at;
      await writeStoredSetting(this.#database, SETTING, { at, ...result });
    };
    const report = await this.#jobs.run('syncLdap', this.#server, options).catch(async (error: unknown) => {
      await note({ counts: null, problem: messageOf(error) });
      throw error;
    });
    await note({ counts: report.counts, problem: null });
    return report;
  }
}
