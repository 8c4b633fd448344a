import { readEntries, readVersion } from '../directory/entry-store.js';
import { groupBy } from '../group-by.js';
import { readConsistently, type Database } from '../store/database.js';
import { checkHealth, FINDING_KINDS, type Finding, type HealthContext } from './health.js';

/** Of a number that thousands share, a few bearers are enough to show. */
const MAX_ENTRIES_A_FINDING = 50;

interface HealthQuery extends HealthContext {
  kind?: Finding['kind'];
  entryId?: string;
  limit: number;
  offset: number;
}

let lastHealth: { version: number; findings: Finding[] } | undefined;

/** One page of findings. The directory is checked again only once it has changed. */
export async function reportHealth(database: Database, { kind, entryId, limit, offset, ...context }: HealthQuery) {
  const { version, findings } = (lastHealth = await readConsistently(database, async (moment) => {
    const current = await readVersion(moment);
    if (current === lastHealth?.version) return lastHealth;
    return {
      version: current,
      findings: checkHealth(
        (await readEntries(moment)).map(({ entry }) => entry),
        context,
      ),
    };
  }));
  const relevant = findings.filter(({ entries }) => entryId === undefined || entries.some(({ id }) => id === entryId));
  const byKind = groupBy(relevant, (finding) => finding.kind);
  const wanted = kind ? (byKind.get(kind) ?? []) : relevant;
  return {
    directoryVersion: version,
    counts: Object.fromEntries(FINDING_KINDS.map((one) => [one, byKind.get(one)?.length ?? 0])),
    total: wanted.length,
    findings: wanted
      .slice(offset, offset + limit)
      .map((one) => ({ ...one, entries: one.entries.slice(0, MAX_ENTRIES_A_FINDING) })),
  };
}
