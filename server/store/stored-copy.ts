import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { announcing, type Topic } from './announcements.js';
import { readConsistently, type Database } from './database.js';

/** `before` spares reading again what cannot have changed. */
type Reader<Value> = (database: Database, before?: Value) => Promise<Value>;

/** A copy in memory of a few small tables. Have a `ChangeFeed` follow it, for the changes of other processes. */
export class StoredCopy<Value> extends EventEmitter<{ change: [] }> {
  #value: Value;
  readonly #database: Database;
  readonly #topic: Topic;
  readonly #read: Reader<Value>;
  #turns: Promise<unknown> = Promise.resolve();

  private constructor(database: Database, topic: Topic, read: Reader<Value>, value: Value) {
    super();
    this.#database = database;
    this.#topic = topic;
    this.#read = read;
    this.#value = value;
  }

  static async open<Value>(database: Database, topic: Topic, read: Reader<Value>): Promise<StoredCopy<Value>> {
    return new StoredCopy(database, topic, read, await readConsistently(database, read));
  }

  get value(): Value {
    return this.#value;
  }

  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      this.#adopt(await readConsistently(this.#database, (moment) => this.#read(moment, this.#value)));
    });
  }

  /** `value` is the truth while `write` runs. It moves on once the change is stored. */
  change<Result>(write: (transaction: Database) => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      const { result, value } = await announcing(this.#database, this.#topic, async (transaction) => {
        this.#adopt(await this.#read(transaction, this.#value));
        return { result: await write(transaction), value: await this.#read(transaction, this.#value) };
      });
      this.#adopt(value);
      return result;
    });
  }

  #adopt(value: Value): void {
    if (isDeepStrictEqual(value, this.#value)) return;
    this.#value = value;
    this.emit('change');
  }

  /** Or a slow read could put an older value in place of a newer. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#turns.then(work);
    this.#turns = done.catch(() => undefined);
    return done;
  }
}
