import type { Query } from '../client/types.js';
import { useFilters } from '../parts/use-filters.js';

type CallQuery = Query<'/exports/calls', 'get'>;

const CONFIDENCES: Partial<Record<string, CallQuery>> = {
  low: { maxConfidence: 0.5 },
  middle: { minConfidence: 0.5, maxConfidence: 0.95 },
  high: { minConfidence: 0.95 },
};

export function useCallFilters() {
  const state = useFilters('from', 'to', 'entryId', 'outcome', 'confidence', 'labelled', 'firstDay', 'lastDay');
  const { firstDay, lastDay, confidence = '', labelled, outcome, ...texts } = state.filters;
  const query: CallQuery = {
    ...texts,
    ...CONFIDENCES[confidence],
    outcome: outcome as CallQuery['outcome'],
    labelled: labelled === undefined ? undefined : labelled === 'true',
    since: localMidnight(firstDay, 0),
    until: localMidnight(lastDay, 1),
  };
  return { ...state, query };
}

function localMidnight(day: string | undefined, daysLater: number): string | undefined {
  const midnight = new Date(`${day ?? ''}T00:00`);
  midnight.setDate(midnight.getDate() + daysLater);
  return Number.isNaN(midnight.getTime()) ? undefined : midnight.toISOString();
}
