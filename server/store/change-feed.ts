import type { Logger } from 'pino';
import { waitAtMost, within } from '../deadline.js';
import { messageOf, UnavailableError } from '../errors.js';
import type { Topic } from './announcements.js';
import type { Database } from './database.js';
import { isPostgresUrl } from './location.js';
import { listenForAnnouncements } from './postgres-listener.js';

/** SQLite announces nothing, so this is how soon a call under way knows of an import from the command line. */
const SQLITE_POLL_MS = 250;
/** For an announcement that a connection lost without a word. */
const POSTGRES_POLL_MS = 2000;
const BRIEF_WAIT_MS = 200;
const FULL_WAIT_MS = 10_000;

interface Follower {
  topic: Topic;
  copy: { refresh(): Promise<unknown> };
  /** Null until the first look. */
  revision: number | null;
}

/** Keeps this process's copies in memory up with the database, whichever process or machine changes it. */
export class ChangeFeed {
  readonly #database: Database;
  readonly #log: Logger;
  readonly #followers: Follower[] = [];
  readonly #stopping = new AbortController();
  #poll: NodeJS.Timeout | undefined;
  #look: Promise<unknown> = Promise.resolve();
  #nextLook: Promise<void> | undefined;
  #lookingSinceMs = Infinity;
  #isAway = false;

  constructor(database: Database, log: Logger) {
    this.#database = database;
    this.#log = log;
  }

  get isAway(): boolean {
    return this.#isAway || performance.now() - this.#lookingSinceMs > FULL_WAIT_MS;
  }

  follow(topic: Topic, copy: Follower['copy']): void {
    this.#followers.push({ topic, copy, revision: null });
  }

  start(location: string): void {
    const look = () => void this.#lookAgain().catch(() => undefined);
    this.#poll = setInterval(look, isPostgresUrl(location) ? POSTGRES_POLL_MS : SQLITE_POLL_MS);
    if (isPostgresUrl(location)) void listenForAnnouncements(location, look, this.#stopping.signal);
  }

  /** Resolves once every change that was stored before the call is in memory. */
  catchUp(): Promise<void> {
    return within(FULL_WAIT_MS, this.#lookAgain(), () => {
      throw new UnavailableError('The database does not answer');
    });
  }

  /** For callers: a database that is away or slow keeps nobody waiting, and they get what is in memory. */
  async catchUpIfQuick(): Promise<void> {
    if (this.#isAway || performance.now() - this.#lookingSinceMs > BRIEF_WAIT_MS) return;
    await waitAtMost(BRIEF_WAIT_MS, this.#lookAgain());
  }

  close(): void {
    clearInterval(this.#poll);
    this.#stopping.abort();
  }

  /** A look under way may have missed the change, so all who ask meanwhile share the one after it. */
  #lookAgain(): Promise<void> {
    if (this.#nextLook) return this.#nextLook;
    const look = (this.#nextLook = this.#look.then(async () => {
      this.#nextLook = undefined;
      this.#lookingSinceMs = performance.now();
      await this.#refreshChanged().finally(() => (this.#lookingSinceMs = Infinity));
    }));
    this.#look = look.then(this.#noteSuccess.bind(this), this.#noteFailure.bind(this));
    return look;
  }

  async #refreshChanged(): Promise<void> {
    const rows = await this.#database.selectFrom('revisions').selectAll().execute();
    for (const follower of this.#followers) {
      const revision = rows.find(({ topic }) => topic === follower.topic)?.revision ?? 0;
      if (revision !== follower.revision) await follower.copy.refresh();
      follower.revision = revision;
    }
  }

  #noteSuccess(): void {
    if (this.#isAway) this.#log.info('The database can be read again');
    this.#isAway = false;
  }

  #noteFailure(error: unknown): void {
    if (this.#isAway || this.#stopping.signal.aborted) return;
    this.#isAway = true;
    this.#log.error(`The database cannot be read, so calls get the directory as it was. ${messageOf(error)}`);
  }
}
