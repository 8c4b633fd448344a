import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { LdapSync } from '../../server/api/ldap-sync.js';
import { changePrivacy } from '../../server/calls/privacy.js';
import { readSettings } from '../../server/cli/settings.js';
import { Directory } from '../../server/directory/directory.js';
import { Lines } from '../../server/lines/lines.js';
import { shippedPath } from '../../server/shipped.js';
import { backUp, restore } from '../../server/store/backup.js';
import { ChangeFeed } from '../../server/store/change-feed.js';
import { closingAfter, hasOurFormat, openDatabase } from '../../server/store/database.js';
import { staffCsv } from '../support/directory.js';
import { scratchFile, scratchFolder, silentLog } from '../support/environment.js';
import { lacksPostgres, PASSWORD, startPostgres } from '../support/postgres.js';
import { ADMIN_TOKEN, GATEWAY_TOKEN, putthrough } from '../support/server.js';

async function open(location) {
  const database = await openDatabase(location);
  onTestFinished(() => database.destroy());
  return database;
}

/** Every row of every table that there is, in an order that owes nothing to the database. */
async function contentsOf(location) {
  return closingAfter(await openDatabase(location), async (database) => {
    const contents = {};
    for (const { name } of await database.introspection.getTables()) {
      contents[name] = (await database.selectFrom(name).selectAll().execute()).map(JSON.stringify).sort();
    }
    return contents;
  });
}

describe.skipIf(lacksPostgres)('PostgreSQL', () => {
  let postgres;
  beforeAll(async () => (postgres = await startPostgres()));
  afterAll(() => postgres?.remove());

  test('nodes that start together make its tables once', async () => {
    const url = postgres.createDatabase();
    const [database] = await Promise.all([1, 2, 3, 4, 5].map(() => open(url)));
    expect([await hasOurFormat(database), (await contentsOf(url)).lines.length]).toEqual([true, 1]);
  });

  test.for(readdirSync(shippedPath('test/fixtures')).filter((file) => file.endsWith('.db')))(
    '%s moves into it whole, and is backed up out of it whole',
    async (file) => {
      const [url, folder] = [postgres.createDatabase(), scratchFolder()];
      copyFileSync(shippedPath(`test/fixtures/${file}`), join(folder, 'before.db'));
      await restore(shippedPath(`test/fixtures/${file}`), url, folder);
      await backUp(url, join(folder, 'after.db'));
      const before = await contentsOf(join(folder, 'before.db'));
      expect([await contentsOf(url), await contentsOf(join(folder, 'after.db'))]).toEqual([before, before]);
    },
  );

  test('a site moves with backup and restore, which overwrites nothing, and no command shows the password', async () => {
    const [DATA_DIR, DATABASE_URL, file] = [scratchFolder(), postgres.createDatabase(), join(scratchFolder(), 'b.db')];
    await putthrough(['import', scratchFile('staff.csv', staffCsv(450))], { DATA_DIR });
    await putthrough(['backup', file], { DATA_DIR });
    const run = async (...args) => {
      const { stdout, stderr } = await putthrough(args, { DATA_DIR, DATABASE_URL, ADMIN_TOKEN, GATEWAY_TOKEN });
      return stdout + stderr;
    };
    const shown = DATABASE_URL.replace(`putthrough:${PASSWORD}@`, '');
    expect(await run('serve', '--role', 'attendant')).toContain("PostgreSQL is empty, and this site's data is in");
    expect(await run('restore', file)).toBe(`Restored to ${shown}\n`);
    expect(await run('restore', file)).toBe(
      `Cannot write ${shown}: it is in use already. Make a new, empty database\n`,
    );
    expect(await contentsOf(DATABASE_URL)).toEqual(await contentsOf(file));
    expect(await run('import', scratchFile('staff.csv', staffCsv(451)))).toContain(`Imported into ${shown}.`);
  });

  test('a wrong password or URL, or no admin token, stops the attendant in plain words', async () => {
    const DATABASE_URL = postgres.createDatabase().replace(PASSWORD, 'not-the-password');
    const serve = (settings) =>
      putthrough(['serve', '--role', 'attendant'], {
        DATA_DIR: scratchFolder(),
        GATEWAY_TOKEN,
        DATABASE_URL,
        ...settings,
      });
    const [refused, tokenless] = await Promise.all([serve({ ADMIN_TOKEN }), serve()]);
    expect([refused.code, refused.stderr]).toEqual([1, expect.stringMatching(/^Cannot open .* authentication failed/)]);
    expect(refused.stdout + refused.stderr).not.toContain('not-the-password');
    expect(tokenless.stderr).toContain('Set PUTTHROUGH_ADMIN_TOKEN');
    for (const url of ['postgres://me:12/se@cret@host/db', 'postgres://me:se#cret@host/db', 'mysql://host/db']) {
      expect(() => readSettings({ PUTTHROUGH_DATABASE_URL: url })).toThrow(/^PUTTHROUGH_DATABASE_URL must be a URL/);
    }
  });

  test('a change is announced without polling, and one made while the connection was lost is caught up', async () => {
    vi.useFakeTimers({ toFake: ['setInterval'] });
    onTestFinished(() => vi.useRealTimers());
    const url = postgres.createDatabase();
    const [here, there] = [await open(url), await open(url)];
    const [feed, directory, privacy] = [
      new ChangeFeed(here, silentLog),
      await Directory.open(here),
      { refresh: vi.fn() },
    ];
    feed.follow('directory', directory);
    feed.follow('privacy', privacy);
    feed.start(url);
    onTestFinished(() => feed.close());
    await expect.poll(() => privacy.refresh).toHaveBeenCalledOnce();

    await (await Directory.open(there)).edit('test', [{ action: 'add', entry: { name: 'Ann Lee', extension: '1' } }]);
    await expect.poll(() => directory.all()).toHaveLength(1);
    const cut = sql`select pg_terminate_backend(pid, 5000) from pg_stat_activity where query like 'listen %'`;
    expect((await cut.execute(there)).rows).toHaveLength(1);
    await changePrivacy(there, 'test', { keepAudio: true });
    await expect.poll(() => privacy.refresh).toHaveBeenCalledTimes(2);
  });

  test('two nodes that have not heard of each other cannot give one number to two lines', async () => {
    const url = postgres.createDatabase();
    const rules = { country: 'US', operator: '0', findDialBar: () => null };
    const nodes = [await Lines.open(await open(url), rules), await Lines.open(await open(url), rules)];
    const results = await Promise.allSettled(nodes.map((lines) => lines.add('test', { name: 'A', numbers: ['500'] })));
    expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  test('one node syncs with LDAP for all, and another takes over when it stops', async () => {
    const database = await open(postgres.createDatabase());
    const jobs = { run: () => sleep(2, { counts: { added: 1 } }) };
    const [one, two] = [1, 2].map(() => new LdapSync({ url: 'ldap://ldap.example.com' }, jobs, database));
    const tick = async (node) => (await node.isDue()) && Boolean(await node.run({}));
    const synced = [];
    for (const node of [one, two, one, two, one, two, one, one]) synced.push(await tick(node));
    expect(synced).toEqual([true, true, false, true, false, true, false, true]);
    expect((await two.status()).lastSync).toMatchObject({ counts: { added: 1 }, problem: null });
  });
});
