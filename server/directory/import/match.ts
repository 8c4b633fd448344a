import { groupBy } from '../../group-by.js';
import { MANUAL_SOURCE, type StoredEntry } from '../entry-store.js';
import { fold } from '../names.js';
import type { ImportRow } from './rows.js';

/**
 * Finds each row's entry: by id, or for a row without one by name. Never by extension alone, which passes from one
 * person to the next.
 */
export function matchRows(rows: ImportRow[], existing: StoredEntry[], source: string): Map<ImportRow, StoredEntry> {
  const matches = new Map<ImportRow, StoredEntry>();
  const free = new Map(existing.map((stored) => [stored.entry.id, stored]));
  const pair = (row: ImportRow, stored: StoredEntry | undefined) => {
    if (stored && free.delete(stored.entry.id)) matches.set(row, stored);
  };
  // Active rows first: someone who left and came back may have two.
  const [active, inactive] = [rows.filter(({ skip }) => !skip), rows.filter(({ skip }) => skip?.kind === 'inactive')];
  for (const row of [...active, ...inactive]) if (row.id !== null) pair(row, free.get(row.id));

  for (const detail of ['extension', 'department', 'name'] as const) {
    const keyOf = (name: string, value: unknown) => `${fold(name)}\n${detail === 'name' ? '' : String(value)}`;
    const isCandidate = (stored: StoredEntry) =>
      detail === 'extension' || [source, MANUAL_SOURCE].includes(stored.source);
    const entries = groupBy([...free.values()].filter(isCandidate), ({ entry }) => keyOf(entry.name, entry[detail]));
    const unmatched = active.filter((row) => row.id === null && !matches.has(row));
    for (const [key, namesakes] of groupBy(unmatched, (row) => keyOf(row.name!, row.fields[detail] ?? null))) {
      const candidates = entries.get(key) ?? [];
      const isClear = detail === 'extension' || (namesakes.length === 1 && candidates.length === 1);
      if (isClear) for (const [index, row] of namesakes.entries()) pair(row, candidates[index]);
    }
  }
  return matches;
}
