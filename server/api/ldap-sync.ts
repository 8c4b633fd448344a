import Type, { type Static } from 'typebox';
import type { LdapServer, SyncOptions } from '../directory/import/ldap.js';
import { ImportCounts } from '../directory/import/report.js';
import { messageOf, NotFoundError } from '../errors.js';
import { nullable, Text, Time } from '../schema.js';
import type { Jobs } from './jobs.js';

export const SyncStatus = Type.Object({
  url: nullable(Text, 'Null if no server is set.'),
  lastSync: nullable(Type.Object({ at: Time, counts: nullable(ImportCounts), problem: nullable(Text) })),
});
type SyncStatus = Static<typeof SyncStatus>;

/** Syncs with the LDAP server, for the schedule and for the API, and remembers how the last sync went. */
export class LdapSync {
  readonly #server: LdapServer | undefined;
  readonly #jobs: Jobs;
  #lastSync: SyncStatus['lastSync'] = null;

  constructor(server: LdapServer | undefined, jobs: Jobs) {
    this.#server = server;
    this.#jobs = jobs;
  }

  get status(): SyncStatus {
    return { url: this.#server?.url ?? null, lastSync: this.#lastSync };
  }

  async run(options: SyncOptions) {
    if (!this.#server) throw new NotFoundError('No LDAP server is set: see PUTTHROUGH_LDAP_URL');
    const at = new Date().toISOString();
    try {
      const report = await this.#jobs.run('syncLdap', this.#server, options);
      if (!options.dryRun) this.#lastSync = { at, counts: report.counts, problem: null };
      return report;
    } catch (error) {
      if (!options.dryRun) this.#lastSync = { at, counts: null, problem: messageOf(error) };
      throw error;
    }
  }
}
