import { Attribute, Change, Client } from 'ldapts';
import { expect, onTestFinished, test, vi } from 'vitest';
import { syncLdap } from '../../server/directory/import/ldap.js';
import { scratchDirectory } from '../support/directory.js';
import { needProgram } from '../support/environment.js';
import { startAttendant } from '../support/server.js';
import { account, BASE_DN, LDAP_PASSWORD, SLAPD, startSlapd } from '../support/slapd.js';

const people = (count) =>
  Array.from({ length: count }, (_, index) => ({
    uid: `u${index}`,
    cn: `Person ${index}`,
    sn: 'P',
    telephoneNumber: `${10000 + index}`,
  }));

async function serve(context, held) {
  needProgram(context, SLAPD);
  const slapd = await startSlapd(held);
  onTestFinished(slapd.stop);
  const { database, directory, change } = await scratchDirectory();
  const server = {
    url: slapd.url,
    baseDn: BASE_DN,
    filter: '(uid=*)',
    bindDn: account('reader'),
    password: LDAP_PASSWORD,
  };
  const sync = (overrides) =>
    syncLdap(database, { ...server, ...overrides }, { actor: 'test' }).finally(() => directory.refresh());
  return { ...slapd, sync, directory, change };
}

test('10,000 are fetched from a server that pages at 1,000, and a cut-off result removes nobody', async (context) => {
  const { sync, directory, url } = await serve(context, people(10_000));
  expect((await sync()).counts).toMatchObject({ added: 10_000, skipped: 0 });
  expect(await sync()).toMatchObject({ id: null, counts: { unchanged: 10_000 } });

  await expect(sync({ bindDn: account('capped') })).rejects.toThrow(/Nothing was changed.*SizeLimitExceeded/);
  await expect(sync({ password: 'wrong' })).rejects.toThrow('InvalidCredentials');
  await expect(sync({ filter: '(uid=nobody)' })).rejects.toThrow('nobody was found');
  // 127.1 is loopback under a name that is not taken for it, and this server has no TLS to start.
  await expect(sync({ url: url.replace('127.0.0.1', '127.1') })).rejects.toThrow('unsupported extended operation');

  // The client stops at an empty page, which Active Directory may send in mid-list, and reports no error.
  const { searchPaginated } = Client.prototype;
  const spy = vi.spyOn(Client.prototype, 'searchPaginated').mockImplementationOnce(async function* (...parameters) {
    let pages = 0;
    for await (const page of searchPaginated.apply(this, parameters)) if (++pages < 20) yield page;
  });
  onTestFinished(() => spy.mockRestore());
  await expect(sync()).rejects.toThrow('the list was cut off');
  expect(directory.all()).toHaveLength(10_000);
});

test("Active Directory's ids, extensions and disabled accounts are understood, and a rename keeps the aliases", async (context) => {
  const id = '0f8fad5b-d9cb-469f-a165-70867728950e';
  const objectGUID = Buffer.from('5bad8f0fcbd99f46a16570867728950e', 'hex');
  const jurgen = {
    uid: 'jm',
    cn: 'jm',
    sn: 'Müller',
    displayName: 'Jürgen Müller',
    objectGUID,
    ipPhone: '0412',
    telephoneNumber: '+12125550100',
    userAccountControl: '512',
  };
  const { sync, root, directory, change } = await serve(context, [jurgen, ...people(9)]);
  const modify = (type, value) =>
    root.modify(
      `uid=jm,${BASE_DN}`,
      new Change({ operation: 'replace', modification: new Attribute({ type, values: [value] }) }),
    );
  await sync();
  await change(id, { aliases: ['Jo Miller'] });
  await modify('displayName', 'Jürgen Roth');
  await root.del(`uid=u0,${BASE_DN}`);
  expect((await sync()).removed).toMatchObject([{ name: 'Person 0' }]);
  expect(directory.get(id).entry).toMatchObject({ name: 'Jürgen Roth', extension: '0412', aliases: ['Jo Miller'] });
  await modify('userAccountControl', '514');
  expect((await sync()).removed).toMatchObject([{ id, reason: 'the account is disabled' }]);
});

test('the server syncs on its schedule, leaves a mass removal to an admin, and logs no password', async (context) => {
  const { url, root } = await serve(context, people(4));
  const settings = {
    LDAP_URL: url,
    LDAP_BASE_DN: BASE_DN,
    LDAP_BIND_DN: account('reader'),
    LDAP_PASSWORD,
    LDAP_SYNC_MINUTES: 0.005,
  };
  const server = await startAttendant({ ...settings, LOG_LEVEL: 'debug' });
  onTestFinished(() => server.stop());
  await expect.poll(async () => (await server.api('entries?source=ldap')).total).toBe(4);
  await root.del(`uid=u0,${BASE_DN}`);
  await expect.poll(async () => (await server.api('imports/ldap')).lastSync?.problem).toContain('more than a fifth');
  expect((await server.api('entries')).total).toBe(4);
  expect((await server.api('imports/ldap?confirmRemoval=true', 'POST')).counts.removed).toBe(1);
  expect((await server.api('imports')).imports.map(({ actor }) => actor)).toEqual(['admin', 'schedule']);
  expect(server.output.stdout + server.output.stderr).not.toContain(LDAP_PASSWORD);
});
