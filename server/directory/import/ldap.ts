import {
  AndFilter,
  Client,
  EqualityFilter,
  FilterParser,
  OrFilter,
  type Entry as LdapEntry,
  type Filter,
} from 'ldapts';
import { messageOf, PeerError } from '../../errors.js';
import { batchesOf, type Database } from '../../store/database.js';
import { readEntries } from '../entry-store.js';
import { importSheet, type ImportOptions } from './importer.js';
import type { ImportReport } from './report.js';
import { checkRowCount, tabulate } from './sheet.js';

const LDAP_SOURCE = 'ldap';
/** Under Active Directory's MaxPageSize of 1,000, and OpenLDAP's usual limit. */
const PAGE_SIZE = 500;
const TIME_LIMIT_MS = 30_000;
// prettier-ignore
const ATTRIBUTES = [
  'displayName', 'cn', 'givenName', 'sn', 'ipPhone', 'telephoneNumber', 'department',
  'physicalDeliveryOfficeName', 'userAccountControl', 'msExchHideFromAddressLists',
];
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export interface LdapServer {
  url: string;
  baseDn: string;
  filter: string;
  bindDn?: string;
  password?: string;
}

export type SyncOptions = Omit<ImportOptions, 'fileName' | 'source' | 'mode'>;

/** Fetches everyone, and imports them as a file would be. */
export async function syncLdap(database: Database, server: LdapServer, options: SyncOptions): Promise<ImportReport> {
  const known = (await readEntries(database)).filter(({ source }) => source === LDAP_SOURCE);
  const people = await fetchPeople(
    server,
    known.map(({ entry }) => entry.id),
  ).catch((error: unknown) => {
    throw new PeerError(`Nothing was changed: reading ${server.url} failed: ${describeFailure(error)}`);
  });
  const table = tabulate(people.map(fieldsOf), server.url);
  const sheet = { format: 'ldap', encoding: null, ...table } as const;
  return importSheet(database, sheet, { ...options, fileName: server.url, source: LDAP_SOURCE, mode: 'replace' });
}

async function fetchPeople({ url, baseDn, filter, bindDn, password }: LdapServer, knownIds: string[]) {
  const client = new Client({ url, timeout: TIME_LIMIT_MS, connectTimeout: TIME_LIMIT_MS });
  const search = async (wanted: Filter) => {
    const found: LdapEntry[] = [];
    const options = {
      filter: wanted,
      attributes: ['objectGUID', 'entryUUID', ...ATTRIBUTES],
      explicitBufferAttributes: ['objectGUID'],
    };
    for await (const page of client.searchPaginated(baseDn, { ...options, paged: { pageSize: PAGE_SIZE } })) {
      checkRowCount(found.push(...page.searchEntries), url);
    }
    // After a lost connection the client goes on anonymously, and may be shown fewer people.
    if (bindDn && !client.isBound) throw new Error('the connection was lost');
    return found;
  };

  try {
    const { protocol, hostname } = new URL(url);
    // A simple bind sends the password as it is (RFC 4513 section 5.1.3).
    if (protocol === 'ldap:' && !/^(127(\.\d+){3}|localhost)$/.test(hostname))
      await client.startTLS({ host: hostname });
    if (bindDn) await client.bind(bindDn, password);
    const everyone = FilterParser.parseString(filter);
    const people = await search(everyone);
    if (people.length === 0)
      throw new Error('nobody was found; check the base DN, the filter and what the account may read');

    // Paging can end early with no error, so whoever seems to have gone is asked for by id.
    const foundIds = new Set(people.map(idOf));
    for (const ids of batchesOf(knownIds.filter((id) => !foundIds.has(id) && UUID.test(id)))) {
      const missed = await search(
        new AndFilter({ filters: [everyone, new OrFilter({ filters: ids.flatMap(filtersFor) })] }),
      );
      if (missed.length > 0) throw new Error('the list was cut off');
    }
    return people;
  } finally {
    await client.unbind();
  }
}

function fieldsOf(person: LdapEntry): [string, string][] {
  const values = new Map(Object.entries(person).map(([name, value]) => [name.toLowerCase(), [value].flat()[0]]));
  const textOf = (name: string) => values.get(name.toLowerCase())?.toString() ?? '';
  return [['id', idOf(person)], ...ATTRIBUTES.map((name): [string, string] => [name, textOf(name)])];
}

/** As Active Directory's own exports write it, so that a file and a sync agree on who is who. */
function idOf({ objectGUID, entryUUID }: LdapEntry): string {
  if (!Buffer.isBuffer(objectGUID) || objectGUID.length !== 16) return entryUUID?.toString() ?? '';
  return swapGuidOrder(objectGUID)
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function filtersFor(id: string): Filter[] {
  const guid = swapGuidOrder(Buffer.from(id.replaceAll('-', ''), 'hex'));
  return [
    new EqualityFilter({ attribute: 'entryUUID', value: id }),
    new EqualityFilter({ attribute: 'objectGUID', value: guid }),
  ];
}

/** A GUID's first three fields are stored little-endian (MS-DTYP section 2.3.4.2). */
function swapGuidOrder(guid: Buffer): Buffer {
  const swapped = Buffer.from(guid);
  swapped.subarray(0, 4).swap32();
  swapped.subarray(4, 8).swap16();
  return swapped;
}

/** An LDAP error's message is often only a code, and its name is the explanation. */
function describeFailure(error: unknown): string {
  const name = error instanceof Error && error.name !== 'Error' ? `${error.name}: ` : '';
  return name + messageOf(error).trim();
}
