import { SAMPLE_SOURCE, type StoredEntry } from './entry-store.js';

/** Who is calling, as far as it decides which entries they may reach. Caller id plays no part: anyone can forge it. */
export interface Audience {
  /** From this machine, or from a signed-in browser. */
  isLocal: boolean;
  /** On one of the lines that only staff can dial. */
  isInternal: boolean;
}

export const THE_PUBLIC: Audience = { isLocal: false, isInternal: false };

export type WithheldReason = 'hidden' | 'internal' | 'sample' | 'removed';

/** Why an entry is not offered, or null. It is still listened for, so that its callers do not fall to a sound-alike. */
export function findWithheldReason(stored: StoredEntry | undefined, audience: Audience): WithheldReason | null {
  if (!stored) return 'removed';
  const { visibility } = stored.entry;
  if (visibility === 'hidden' || (visibility === 'internal' && !audience.isInternal)) return visibility;
  // The sample's extensions may be real people's on a real phone system.
  return stored.source === SAMPLE_SOURCE && !audience.isLocal ? 'sample' : null;
}
