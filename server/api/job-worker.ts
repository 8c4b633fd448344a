import type { Entry } from '../directory/entry.js';
import { readEntries } from '../directory/entry-store.js';
import { exportDirectory, type ExportFormat } from '../directory/export.js';
import { undoImport } from '../directory/import/history.js';
import { importFile, type ImportOptions } from '../directory/import/importer.js';
import { syncLdap, type LdapServer, type SyncOptions } from '../directory/import/ldap.js';
import { readHeadings, type FileOptions } from '../directory/import/read-sheet.js';
import type { ImportReport } from '../directory/import/report.js';
import { decodeWav } from '../audio/wav.js';
import { InputError } from '../errors.js';
import type { NeuralModel } from '../recognizer/acoustic/neural/neural-model.js';
import { closingAfter, connectDatabase, readConsistently, type Database } from '../store/database.js';
import { reportHealth } from '../tuning/health-report.js';
import { suggestPronunciations } from '../tuning/suggest-pronunciations.js';

let model: Promise<NeuralModel> | undefined;

const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** A report can run to megabytes, so it is made into JSON here rather than on the event loop. */
const packed = (report: ImportReport) => ({
  id: report.id,
  counts: report.counts,
  json: new TextEncoder().encode(JSON.stringify(report)),
});

export const JOBS = {
  importFile: async (database: Database, bytes: Uint8Array, options: ImportOptions & FileOptions) =>
    packed(await importFile(database, asBuffer(bytes), options)),
  syncLdap: async (database: Database, server: LdapServer, options: SyncOptions) =>
    packed(await syncLdap(database, server, options)),
  readHeadings: (_: Database, bytes: Uint8Array, options: FileOptions) => readHeadings(asBuffer(bytes), options),
  undoImport,
  exportDirectory: async (database: Database, format: ExportFormat): Promise<Uint8Array> =>
    exportDirectory(await readConsistently(database, readEntries), format),
  decodeWav: (_: Database, bytes: Uint8Array) => Promise.resolve(decodeWav(asBuffer(bytes))),
  suggestPronunciations: async (_: Database, entry: Entry, samples: Int16Array) => {
    // ONNX Runtime is large, and most threads never need it.
    model ??= import('../recognizer/acoustic/neural/neural-model.js').then((loaded) => loaded.NeuralModel.load());
    return suggestPronunciations(entry, samples, await model);
  },
  checkHealth: reportHealth,
};

export type JobName = keyof typeof JOBS;
export interface JobRequest {
  databaseLocation: string;
  name: JobName;
  parameters: unknown[];
}
/** An error loses its class between threads, so a refusal travels as data. */
export type JobAnswer = { result: unknown } | { refusal: { className: string; message: string; field?: string } };

export default async function runJob({ databaseLocation, name, parameters }: JobRequest): Promise<JobAnswer> {
  const job = JOBS[name] as (database: Database, ...parameters: unknown[]) => Promise<unknown>;
  try {
    return {
      result: await closingAfter(connectDatabase(databaseLocation), (database) => job(database, ...parameters)),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { refusal: { className: error.constructor.name, message: error.message, field: error.field } };
  }
}
