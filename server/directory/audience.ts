import { SAMPLE_SOURCE, type StoredEntry } from './entry-store.js';
import type { Entry } from './entry.js';
import { fold } from './names.js';
import { perEntry } from './per-entry.js';

/** Who is calling, as far as it decides which entries they may reach. Caller id plays no part: anyone can forge it. */
export interface Audience {
  /** From this machine, or from a signed-in browser. */
  isLocal: boolean;
  /** On a line that only staff can dial, or from a trunk that only they use. */
  isInternal: boolean;
  part?: Part;
}

/** The part of the directory that a line offers. An empty set leaves nobody out. */
type Part = Record<'departments' | 'sites', Set<string>>;

export const THE_PUBLIC: Audience = { isLocal: false, isInternal: false };

export type WithheldReason = 'hidden' | 'internal' | 'other-line' | 'sample' | 'removed';

/** Why an entry is not offered, or null. It is still listened for, so that its callers do not fall to a sound-alike. */
export function findWithheldReason(stored: StoredEntry | undefined, audience: Audience): WithheldReason | null {
  if (!stored) return 'removed';
  const { visibility } = stored.entry;
  if (visibility === 'hidden' || (visibility === 'internal' && !audience.isInternal)) return visibility;
  if (audience.part && !isInPart(stored.entry, audience.part)) return 'other-line';
  // The sample's extensions may be real people's on a real phone system.
  return stored.source === SAMPLE_SOURCE && !audience.isLocal ? 'sample' : null;
}

export function partOf(names: { departments: string[]; sites: string[] }): Part {
  return { departments: new Set(names.departments.map(fold)), sites: new Set(names.sites.map(fold)) };
}

const placeOf = perEntry(({ kind, name, department, site }) => ({
  department: fold(department ?? (kind === 'department' ? name : '')),
  site: fold(site ?? ''),
}));

function isInPart(entry: Entry, { departments, sites }: Part): boolean {
  if (departments.size > 0 && !departments.has(placeOf(entry).department)) return false;
  return sites.size === 0 || sites.has(placeOf(entry).site);
}
