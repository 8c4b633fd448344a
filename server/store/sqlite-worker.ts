import { parentPort, workerData } from 'node:worker_threads';
import type { QueryResult } from 'kysely';
import Libsql from 'libsql';
import { messageOf } from '../errors.js';

export interface Query {
  sql: string;
  parameters: readonly unknown[];
}
export type Answer = QueryResult<unknown> | { error: string; code?: string };

/** Long enough to sit out another process's import. */
const LOCK_WAIT_MS = 30_000;

let sqlite: Libsql.Database | undefined;

function open(): Libsql.Database {
  const opened = new Libsql(workerData as string);
  // FULL: an acknowledged change survives a power cut too. secure_delete: erased calls leave nothing in the file.
  opened.exec(`
    PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON`);
  return opened;
}

function answer({ sql, parameters }: Query): Answer {
  try {
    const statement = (sqlite ??= open()).prepare(sql);
    if (statement.reader) return { rows: statement.all(parameters) };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  } catch (error) {
    return { error: messageOf(error), code: (error as { code?: string }).code };
  }
}

const port = parentPort!;
port.on('message', (query: Query | 'close') => {
  if (query === 'close') port.close();
  else port.postMessage(answer(query));
});
