import { InputError, TooLargeError } from '../../errors.js';
import { fieldChanges } from '../describe-change.js';
import { findDialBar, type DialPolicy } from '../dial-policy.js';
import { formatStored, MANUAL_SOURCE, SAMPLE_SOURCE, type EntryChange, type StoredEntry } from '../entry-store.js';
import { MAX_ENTRIES } from '../entry.js';
import { fold } from '../names.js';
import { matchRows } from './match.js';
import { mergeRow } from './merge.js';
import type { ImportPreview } from './report.js';
import { shortHash, type ImportRow } from './rows.js';

export const FILE_SOURCE = 'file';
export const SOURCE_NAME = /^(?!sample$)[a-z0-9][a-z0-9-]{0,39}$/;
const MAX_UNCONFIRMED_REMOVAL_SHARE = 1 / 5;

export interface PlanOptions {
  fileName: string;
  source: string;
  /** `replace` removes the source's entries that the file lacks; `merge` leaves them. */
  mode: 'replace' | 'merge';
  dialPolicy?: DialPolicy;
}

export interface Plan {
  preview: ImportPreview;
  changes: EntryChange[];
  /** The rows that could not be used, as against those of people who are not to be listed. */
  faults: ImportPreview['skipped'];
}

/** Works out what an import would do, and changes nothing. */
export function planImport(rows: ImportRow[], stored: StoredEntry[], options: PlanOptions): Plan {
  const checkSize = (count: number) => {
    if (count > MAX_ENTRIES)
      throw new TooLargeError(`${options.fileName}: a directory holds at most ${MAX_ENTRIES} entries`);
  };
  checkSize(rows.filter(({ skip }) => !skip).length);
  const planner = new Planner(rows, stored, options);
  for (const row of rows) planner.take(row);
  const plan = planner.finish();
  checkSize(stored.length + plan.changes.reduce((net, { before, after }) => net + Number(!before) - Number(!after), 0));
  return plan;
}

class Planner {
  readonly #options: PlanOptions;
  readonly #existing: StoredEntry[];
  readonly #samples: StoredEntry[];
  readonly #matches: Map<ImportRow, StoredEntry>;
  readonly #takenIds: Set<string>;
  readonly #rowOfId = new Map<string, number>();
  /** The sources that the file is a whole list of. An export speaks for several. */
  readonly #sources: Set<string>;
  /** What the faulty rows hold. An entry that one of them may stand for is not removed. */
  readonly #clues = new Set<string>();
  readonly #changes = new Map<string, EntryChange>();
  readonly #faults: Plan['faults'] = [];
  readonly #lists: Omit<ImportPreview, 'counts' | 'needsConfirmation'> = {
    entries: [],
    added: [],
    changed: [],
    removed: [],
    skipped: [],
    warnings: [],
  };

  constructor(rows: ImportRow[], stored: StoredEntry[], options: PlanOptions) {
    this.#options = options;
    this.#existing = stored.filter(({ source }) => source !== SAMPLE_SOURCE);
    this.#samples = stored.filter(({ source }) => source === SAMPLE_SOURCE);
    this.#matches = matchRows(rows, this.#existing, options.source);
    this.#takenIds = new Set([...stored.map(({ entry }) => entry.id), ...rows.flatMap(({ id }) => id ?? [])]);
    this.#sources = new Set(rows.map((row) => this.#sourceOf(row)));
  }

  take(row: ImportRow): void {
    const before = this.#matches.get(row);
    if (row.skip?.kind === 'inactive') {
      this.#lists.skipped.push({ row: row.number, name: row.name, reason: row.skip.reason });
      if (before && this.#isSamePerson(row, before)) this.#remove(before, row.skip.reason, row.number);
      return;
    }
    try {
      if (row.skip) throw new InputError(row.skip.reason);
      this.#put(row, before);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const fault = { row: row.number, name: row.name?.slice(0, 100) ?? null, reason: error.message };
      this.#lists.skipped.push(fault);
      this.#faults.push(fault);
      for (const clue of row.clues ?? [row.name ?? '', before?.entry.id ?? '']) this.#clues.add(fold(clue));
    }
  }

  finish(): Plan {
    const { entries, added, changed, removed, skipped, warnings } = this.#lists;
    const absent = this.#existing.filter(({ entry }) => !this.#rowOfId.has(entry.id) && !this.#changes.has(entry.id));
    const foreign = absent.filter(({ source }) => !this.#sources.has(source));
    if (this.#options.mode === 'replace') {
      for (const stored of absent) {
        const { id, name, extension } = stored.entry;
        const mayBeFaultyRow = [id, name, extension ?? id].some((text) => this.#clues.has(fold(text)));
        if (this.#sources.has(stored.source) && !mayBeFaultyRow) this.#remove(stored, 'it is no longer listed');
      }
      const message = `Entries that are not listed stay if they were added by hand or by another source: ${foreign.length}`;
      if (foreign.length > 0) warnings.push({ row: null, message });
    }
    const silenced = changed.filter(({ fields }) => fields.extension?.to === null);
    const needsConfirmation = removed.length + silenced.length > MAX_UNCONFIRMED_REMOVAL_SHARE * this.#existing.length;

    for (const sample of entries.length > 0 ? this.#samples : []) this.#remove(sample, 'it is from the sample');
    const unchanged = entries.length - added.length - changed.length;
    const counts = {
      added: added.length,
      changed: changed.length,
      removed: removed.length,
      unchanged,
      skipped: skipped.length,
    };
    return {
      preview: { counts, needsConfirmation, ...this.#lists },
      changes: [...this.#changes.values()],
      faults: this.#faults,
    };
  }

  #put(row: ImportRow, before: StoredEntry | undefined): void {
    const id = before?.entry.id ?? row.id ?? this.#newId(row);
    if (this.#rowOfId.has(id))
      throw new InputError(`the id ${id} is used twice, first in row ${this.#rowOfId.get(id)!}`);
    if (before && !this.#isSamePerson(row, before)) {
      throw new InputError(`the id ${id} belongs to ${before.entry.name}, from the source "${before.source}"`);
    }
    const warn = (message: string) =>
      this.#lists.warnings.push({ row: row.number, message: `${row.name!}: ${message}` });
    const after = mergeRow(row, { id, source: this.#sourceOf(row), before }, warn);
    const { entry } = after;
    this.#rowOfId.set(id, row.number);
    this.#lists.entries.push(entry);

    const { dialPolicy } = this.#options;
    if (entry.extension === null) warn('it has no number, so its callers get its fallback or the operator');
    for (const destination of [entry.extension, entry.fallback]) {
      const bar = destination && dialPolicy && findDialBar(destination, dialPolicy);
      if (bar) warn(bar);
    }

    if (before && formatStored(before) === formatStored(after)) return;
    this.#changes.set(id, { id, before: before ?? null, after });
    const reference = { row: row.number, id, name: entry.name };
    const fields = before && fieldChanges(before.entry, entry);
    if (!fields) this.#lists.added.push(reference);
    else if (Object.keys(fields).length > 0) this.#lists.changed.push({ ...reference, fields });
  }

  #remove(before: StoredEntry, reason: string, row: number | null = null): void {
    const { id, name } = before.entry;
    // A new entry may be taking over a sample's id.
    this.#changes.set(id, { id, before, after: this.#changes.get(id)?.after ?? null });
    this.#lists.removed.push({ row, id, name, reason });
  }

  /** Two lists may well both number their rows from 1. */
  #isSamePerson(row: ImportRow, { entry, source }: StoredEntry): boolean {
    return [this.#sourceOf(row), MANUAL_SOURCE].includes(source) || fold(entry.name) === fold(row.name ?? '');
  }

  #sourceOf({ source }: ImportRow): string {
    return source !== undefined && SOURCE_NAME.test(source) ? source : this.#options.source;
  }

  /** The same for the same name, so that a dry run shows the ids that applying gives. */
  #newId({ name }: ImportRow): string {
    const stem = `e-${shortHash(fold(name!))}`;
    let id = stem;
    for (let count = 2; this.#takenIds.has(id); count++) id = `${stem}-${count}`;
    this.#takenIds.add(id);
    return id;
  }
}
