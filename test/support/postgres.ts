import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, LOOPBACK, stopProcess } from './environment.js';
import { startProgram } from './programs.js';

const VERSIONS = '/usr/lib/postgresql';
const program = (name) => join(VERSIONS, readdirSync(VERSIONS).sort().at(-1), 'bin', name);

export const PASSWORD = 'a-database-password-for-tests';
/** With SKIP_NO_TEST set, as in CI, the tests fail instead of being skipped. */
export const lacksPostgres = !existsSync(VERSIONS) && !process.env.SKIP_NO_TEST;

/** Debian's PostgreSQL, on loopback, with a password. Text sorts by a language's rules, as on most real servers. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'putthrough-postgres-'));
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  // It refuses to run as root.
  const user = process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C.UTF-8', PGPASSWORD: PASSWORD } };
  writeFileSync(join(folder, 'password'), PASSWORD, { mode: 0o644 });
  const setUp = '-D data -U putthrough --pwfile password -A scram-sha-256 -N --locale-provider icu --icu-locale en-US';
  execFileSync(program('initdb'), setUp.split(' '), options);

  const port = await freePort();
  let child;
  let databaseCount = 0;
  const signalAll = (signal) => {
    const backends = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').match(/\d+/g);
    for (const pid of [child.pid, ...backends]) if (existsSync(`/proc/${pid}`)) process.kill(Number(pid), signal);
  };
  const postgres = {
    async start() {
      const args = ['-D', 'data', '-h', LOOPBACK, '-p', `${port}`, '-k', '', '-F'];
      ({ child } = await startProgram(program('postgres'), args, 'ready to accept connections', options));
    },
    /** A fast shutdown, which cuts its clients off. */
    stop: () => stopProcess(child, 'SIGINT'),
    /** Its connections stay open, and nothing answers on them. */
    freeze: () => signalAll('SIGSTOP'),
    thaw: () => signalAll('SIGCONT'),
    /** Returns the URL of a new, empty database. */
    createDatabase() {
      const name = `test${++databaseCount}`;
      execFileSync(program('createdb'), ['-h', LOOPBACK, '-p', `${port}`, '-U', 'putthrough', name], options);
      return `postgres://putthrough:${PASSWORD}@${LOOPBACK}:${port}/${name}`;
    },
    async remove() {
      if (child.exitCode === null) postgres.thaw();
      await postgres.stop();
      rmSync(folder, { recursive: true });
    },
  };
  await postgres.start();
  return postgres;
}

let standIn;

/** From here on, the servers, commands and scratch databases of this test file use PostgreSQL in place of SQLite. */
export function standInForSqlite(postgres) {
  const urls = new Map();
  standIn = (folder) => urls.get(folder) ?? urls.set(folder, postgres.createDatabase()).get(folder);
}

/** The database that stands in for the one in this data folder, if any does. */
export const standInUrl = (folder) => folder && standIn?.(folder);
