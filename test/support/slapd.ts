import { execFileSync, spawn } from 'node:child_process';
import { Client } from 'ldapts';
import { vi } from 'vitest';
import { freePort, LOOPBACK, scratchFile, scratchFolder, stopProcess } from './environment.js';

export const SLAPD = '/usr/sbin/slapd';
export const BASE_DN = 'dc=example,dc=com';
export const LDAP_PASSWORD = 'an-ldap-password-for-tests';
export const account = (name) => `cn=${name},${BASE_DN}`;

/** Active Directory's own attributes, under their own OIDs. */
const ACTIVE_DIRECTORY_SCHEMA = `
attributetype ( 1.2.840.113556.1.4.2 NAME 'objectGUID' EQUALITY octetStringMatch SYNTAX 1.3.6.1.4.1.1466.115.121.1.40 )
attributetype ( 1.2.840.113556.1.4.8 NAME 'userAccountControl' SYNTAX 1.3.6.1.4.1.1466.115.121.1.27 )
attributetype ( 1.2.840.113556.1.4.721 NAME 'ipPhone' EQUALITY caseIgnoreMatch SYNTAX 1.3.6.1.4.1.1466.115.121.1.15 )`;

/**
 * Debian's slapd on loopback, holding these people. It gives at most 1,000 at a time. The account `reader` may page
 * through all of them, and `capped` is cut off at 9,500.
 */
export async function startSlapd(people) {
  const folder = scratchFolder();
  const config = scratchFile(
    'slapd.conf',
    `${['core', 'cosine', 'inetorgperson'].map((name) => `include /etc/ldap/schema/${name}.schema`).join('\n')}
${ACTIVE_DIRECTORY_SCHEMA}
modulepath /usr/lib/ldap
moduleload back_mdb
sizelimit size=1000 size.pr=1000 size.prtotal=unlimited
database mdb
maxsize 200000000
suffix "${BASE_DN}"
rootdn "${account('root')}"
rootpw ${LDAP_PASSWORD}
directory ${folder}
limits dn.exact="${account('capped')}" size=1000 size.pr=1000 size.prtotal=9500
access to * by users read by anonymous auth
`,
  );
  const ldif = [
    `dn: ${BASE_DN}\nobjectClass: domain\ndc: example`,
    ...['reader', 'capped'].map(
      (name) => `dn: ${account(name)}\nobjectClass: person\ncn: ${name}\nsn: ${name}\nuserPassword: ${LDAP_PASSWORD}`,
    ),
    ...people.map(({ uid, ...attributes }) => {
      const values = Object.entries({ uid, ...attributes }).map(
        ([name, value]) => `${name}:: ${Buffer.from(value).toString('base64')}`,
      );
      return [
        `dn: uid=${uid},${BASE_DN}`,
        'objectClass: inetOrgPerson',
        'objectClass: extensibleObject',
        ...values,
      ].join('\n');
    }),
  ];
  execFileSync('/usr/sbin/slapadd', ['-q', '-f', config], { input: `${ldif.join('\n\n')}\n` });

  const url = `ldap://${LOOPBACK}:${await freePort()}`;
  const child = spawn(SLAPD, ['-d', '0', '-f', config, '-h', url], { stdio: 'ignore' });
  const root = new Client({ url });
  await vi.waitFor(() => root.bind(account('root'), LDAP_PASSWORD), 10_000);
  return { url, root, stop: () => root.unbind().then(() => stopProcess(child)) };
}
