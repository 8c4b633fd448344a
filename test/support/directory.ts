import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CallLog } from '../../server/calls/call-log.js';
import { StepWriter } from '../../server/calls/step-writer.js';
import { Directory } from '../../server/directory/directory.js';
import { importFile } from '../../server/directory/import/importer.js';
import { openDatabase } from '../../server/store/database.js';
import { scratchFolder, silentLog } from './environment.js';
import { standInUrl } from './postgres.js';

export const US = { country: 'US', allowedPrefixes: [] };
const DEFAULTS = { fileName: 'staff', source: 'file', mode: 'replace', actor: 'test', dialPolicy: US };

/** A dry run against an empty directory. */
export const preview = (content, options) =>
  importFile(undefined, Buffer.from(content), { ...DEFAULTS, dryRun: true, ...options });

export async function scratchDatabase(path = join(scratchFolder(), 'putthrough.db')) {
  const database = await openDatabase(standInUrl(dirname(path)) ?? path);
  onTestFinished(() => database.destroy());
  return database;
}

export async function scratchCallLog(database, { folder = scratchFolder(), limits } = {}) {
  const writer = await StepWriter.open(database, folder, silentLog, limits);
  onTestFinished(() => writer.close());
  return Object.assign(new CallLog(database, writer), { writer });
}

/** Starts a call in the log, and returns it. */
export function beginCall(log, id, { from = '5550100', to = null, startedAt = new Date().toISOString() } = {}) {
  const call = { id, to, startedAt, outcome: null, transfers: [], undialled: [], label: null, turns: [] };
  log.start({ ...call, sipCallId: null, from });
  return call;
}

export async function scratchDirectory() {
  const database = await scratchDatabase();
  const directory = await Directory.open(database);
  return {
    database,
    directory,
    async load(content, options) {
      const report = await importFile(database, Buffer.from(content), { ...DEFAULTS, ...options });
      await directory.refresh();
      return report;
    },
    change: (id, entry) => directory.edit('test', [{ action: 'change', id, entry }]),
  };
}

export const staffCsv = (count, extensionOf = (index) => 1000 + index) =>
  [
    'id,name,extension',
    ...Array.from({ length: count }, (_, index) => `s${index},Person ${index},${extensionOf(index)}`),
  ].join('\n');

export const lines = ({ entries }) => entries.map(({ name, extension }) => `${name} ${extension}`);
