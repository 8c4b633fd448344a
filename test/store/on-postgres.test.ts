import { afterAll, beforeAll, describe } from 'vitest';
import { lacksPostgres, standInForSqlite, startPostgres } from '../support/postgres.js';

const ALWAYS = ['calls/call-log', 'calls/call-backlog', 'directory/import'];
const ON_REQUEST = [
  'api/access',
  'store/clock',
  'api/entries',
  'api/lines',
  'api/console',
  'directory/ldap',
  'calls/review',
  'calls/directory-cases',
];

describe.skipIf(lacksPostgres)('on PostgreSQL', () => {
  let postgres;
  beforeAll(async () => standInForSqlite((postgres = await startPostgres())));
  afterAll(() => postgres?.remove());
  for (const file of process.env.ALL_ON_POSTGRES ? [...ALWAYS, ...ON_REQUEST] : ALWAYS) {
    describe(file, async () => {
      await import(/* @vite-ignore */ `../${file}.test.ts`);
    });
  }
});
