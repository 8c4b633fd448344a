import type { Deed } from '../store/audit-trail.js';
import type { EntryChange } from './entry-store.js';
import { changedFields, type Entry } from './entry.js';

/** For the audit trail. */
export function describeChange({ id, before, after }: EntryChange): Required<Deed> {
  if (!before || !after) {
    return { action: after ? 'entry.add' : 'entry.remove', subject: id, details: { ...(after ?? before)?.entry } };
  }
  const details = fieldChanges(before.entry, after.entry);
  if (before.recordingId !== after.recordingId) details.recording = { from: before.recordingId, to: after.recordingId };
  return { action: 'entry.change', subject: id, details };
}

export function fieldChanges(before: Entry, after: Entry): Record<string, { from: unknown; to: unknown }> {
  return Object.fromEntries(
    changedFields(before, after).map((field) => [field, { from: before[field], to: after[field] }]),
  );
}
