import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { DialPolicy } from '../directory/dial-policy.js';
import type { LdapServer } from '../directory/import/ldap.js';
import { InputError } from '../errors.js';
import { DEFAULT_OPERATOR, EXTENSION } from '../extension.js';
import { CHECKS, MODELS, SEARCHES, withDefaults, type RecognizerSettings } from '../recognizer/settings.js';
import { shippedPath } from '../shipped.js';
import { GATEWAY_SETTINGS, sipHost } from './gateway-settings.js';
import {
  anyText,
  between,
  country,
  ipv4,
  ipv4Ranges,
  listOf,
  matching,
  oneOf,
  port,
  secret,
  setting,
  type Format,
} from './setting-formats.js';

export const PREFIX = 'PUTTHROUGH_';
const PEOPLE_WITH_NUMBERS = '(&(objectClass=person)(|(telephoneNumber=*)(ipPhone=*)))';

const postgresUrl: Format<string> = {
  expected: 'a URL such as postgres://user:password@host/database, with any / ? # or @ in the password percent-encoded',
  // A password with a bare / or # would be taken for the database's name, which messages show.
  parse: (text) =>
    /^postgres(ql)?:\/\/([^/?#@]*@)?[^/?#@]*\/[^/?#@]+(\?[^#@]*)?$/.test(text) && URL.canParse(text) ? text : undefined,
};

/** docs/settings.md describes each of these. */
export const SETTINGS = {
  DATA_DIR: setting(anyText, 'data'),
  DATABASE_URL: setting(postgresUrl, undefined),
  SEED_FILE: setting(anyText, undefined),
  GRAMMAR_DIR: setting(anyText, shippedPath('grammars')),
  PROMPT_DIR: setting(anyText, undefined),
  VOICE: setting(anyText, undefined),
  OPERATOR: setting(matching(EXTENSION, 'an extension such as 0 or 100'), DEFAULT_OPERATOR),
  DRAIN_SECONDS: setting(between(0, 3600), 30),
  LOG_LEVEL: setting(oneOf('debug', 'info', 'warn', 'error', 'silent'), 'info'),

  HTTP_HOST: setting(ipv4, '127.0.0.1'),
  HTTP_PORT: setting(port, 8080),
  ADMIN_TOKEN: setting(secret, undefined),
  GATEWAY_TOKEN: setting(secret, undefined),
  ATTENDANT_URL: setting(matching(/^https?:\/\/[\w.-]+(:\d{1,5})?$/, 'a URL such as http://192.0.2.1:8080'), undefined),

  COUNTRY: setting(country, 'US' as const),
  ALLOWED_PREFIXES: setting(listOf(EXTENSION, 'the starts of numbers, such as +44'), []),
  INTERNAL_LINES: setting(listOf(/^\S+$/, 'dialled numbers'), []),
  INTERNAL_TRUNKS: setting(ipv4Ranges, []),

  LDAP_URL: setting(matching(/^ldaps?:\/\/[\w.-]+(:\d{1,5})?\/?$/, 'a URL such as ldaps://dc.example.com'), undefined),
  LDAP_BASE_DN: setting(anyText, undefined),
  LDAP_BIND_DN: setting(anyText, undefined),
  LDAP_PASSWORD: setting(anyText, undefined),
  LDAP_FILTER: setting(matching(/^\(.+\)$/, 'an LDAP filter, in brackets'), PEOPLE_WITH_NUMBERS),
  LDAP_SYNC_MINUTES: setting(between(0, 10_080, 'number'), 60),

  ...GATEWAY_SETTINGS,

  TWILIO_AUTH_TOKEN: setting(secret, undefined),
  PUBLIC_URL: setting(matching(/^https:\/\/[\w.-]+(:\d{1,5})?$/, 'a URL such as https://phone.example.com'), undefined),
  TWILIO_SIP_DOMAIN: setting(sipHost, undefined),

  // Where these have no value here, the model has its own.
  MODEL: setting(oneOf(...MODELS), undefined),
  MODEL_DIR: setting(anyText, undefined),
  DICTIONARY: setting(anyText, undefined),
  SEARCH: setting(oneOf(...SEARCHES), undefined),
  FILLER_DIR: setting(anyText, undefined),
  ANYNODE_N1: setting(between(1, 40), undefined),
  ANYNODE_N2: setting(between(1, 40), undefined),
  ENTRANCE_PENALTY: setting(between(0, 200, 'number'), undefined),
  WORD_PENALTY: setting(between(0, 200, 'number'), undefined),
  CHECKS: setting(oneOf(...CHECKS), undefined),
  DM_THRESHOLD: setting(between(0, 1, 'number'), undefined),
  DS_THRESHOLD: setting(between(-500, 500, 'number'), undefined),
  // One core is left for the gateway and the attendant's own loop.
  DECODER_THREADS: setting(between(1, 64), Math.max(1, Math.min(4, availableParallelism() - 1))),
};

type ValueOf<S> = S extends { format: Format<infer T>; fallback: infer Default } ? T | Default : never;
export type Settings = { [Name in keyof typeof SETTINGS]: ValueOf<(typeof SETTINGS)[Name]> };

/** Checks every variable, and reports all that are wrong at once. Values are never echoed: some are secrets. */
export function readSettings(environment = process.env): Settings {
  const problems = Object.keys(environment)
    .filter((variable) => variable.startsWith(PREFIX) && !Object.hasOwn(SETTINGS, variable.slice(PREFIX.length)))
    .map((variable) => `${variable} is not a setting; docs/settings.md lists them`);
  const values = Object.entries(SETTINGS).map(([name, { format, fallback }]) => {
    const text = environment[PREFIX + name]?.trim();
    if (!text) return [name, fallback];
    const value = format.parse(text);
    if (value === undefined) problems.push(`${PREFIX}${name} must be ${format.expected}`);
    return [name, value];
  });
  if (problems.length > 0) throw new InputError(problems.join('\n'));
  return Object.fromEntries(values) as Settings;
}

export function required<Name extends keyof Settings>(settings: Settings, name: Name, reason: string) {
  const value = settings[name];
  if (value === undefined) throw new InputError(`Set ${PREFIX}${name}: ${reason}`);
  return value;
}

export function recognizerSettings(settings: Settings): RecognizerSettings {
  return withDefaults({
    model: settings.MODEL,
    modelFolder: settings.MODEL_DIR,
    dictionaryFile: settings.DICTIONARY,
    search: settings.SEARCH,
    fillerFolder: settings.FILLER_DIR,
    leadingTopN: settings.ANYNODE_N1,
    trailingTopN: settings.ANYNODE_N2,
    entrancePenalty: settings.ENTRANCE_PENALTY,
    wordPenalty: settings.WORD_PENALTY,
    checks: settings.CHECKS,
    maxDegreeOfMatch: settings.DM_THRESHOLD,
    minDegreeOfStability: settings.DS_THRESHOLD,
  });
}

export function dialPolicy({ COUNTRY, ALLOWED_PREFIXES }: Settings): DialPolicy {
  return { country: COUNTRY, allowedPrefixes: ALLOWED_PREFIXES };
}

export function ldapServer(settings: Settings): LdapServer | undefined {
  const { LDAP_URL: url, LDAP_FILTER: filter, LDAP_BIND_DN: bindDn } = settings;
  if (url === undefined) return undefined;
  const baseDn = required(settings, 'LDAP_BASE_DN', 'it says where on the LDAP server the people are');
  const password = bindDn && required(settings, 'LDAP_PASSWORD', 'without one, the server would take us for anonymous');
  return { url, baseDn, filter, bindDn, password };
}

export function adminTokenPath({ DATA_DIR }: Settings): string {
  return join(DATA_DIR, 'admin-token');
}

/** Undefined if it is the one in the token file. */
export function adminToken(settings: Settings): string | undefined {
  if (settings.DATABASE_URL === undefined) return settings.ADMIN_TOKEN;
  return required(settings, 'ADMIN_TOKEN', 'attendants that share a database must have the same first admin token');
}

export function attendantUrl({ ATTENDANT_URL, HTTP_HOST, HTTP_PORT }: Settings): string {
  return ATTENDANT_URL ?? `http://${HTTP_HOST === '0.0.0.0' ? '127.0.0.1' : HTTP_HOST}:${HTTP_PORT}`;
}

export function sipAddress({ SIP_HOST, SIP_PORT }: Settings, user = 'attendant'): string {
  return `sip:${user}@${SIP_HOST}:${SIP_PORT}`;
}

export function gatewayToken(settings: Settings): string {
  return required(settings, 'GATEWAY_TOKEN', 'a gateway and an attendant that run apart must share it');
}
