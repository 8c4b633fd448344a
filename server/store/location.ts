import { existsSync } from 'node:fs';

/** A database's location is the path of a SQLite file, or a PostgreSQL URL. */
export function isPostgresUrl(location: string): boolean {
  return /^postgres(ql)?:\/\//.test(location);
}

/** For messages: a URL may hold a password, before its host or in its query. */
export function describeLocation(location: string): string {
  if (!isPostgresUrl(location)) return location;
  const { protocol, host, pathname } = new URL(location);
  return `${protocol}//${host}${pathname}`;
}

/** Only a file is made by being opened; a PostgreSQL server speaks for itself. */
export function databaseExists(location: string): boolean {
  return isPostgresUrl(location) || existsSync(location);
}
