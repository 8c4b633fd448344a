import type { Entry } from './entry.js';

/** Remembers what is worked out from an entry. Entries are never changed, only replaced. */
export function perEntry<Result>(work: (entry: Entry) => Result): (entry: Entry) => Result {
  const results = new WeakMap<Entry, Result>();
  return (entry) => {
    if (!results.has(entry)) results.set(entry, work(entry));
    return results.get(entry) as Result;
  };
}
