import type { ImportReport } from '../client/types.js';

export function describeCounts(counts: ImportReport['counts']): string {
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  return parts.map(([kind, count]) => `${count.toLocaleString()} ${kind}`).join(', ') || 'No rows';
}
