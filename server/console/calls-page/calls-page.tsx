import { Badge, Button, Paper, Stack, Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { OutcomeBadge } from '../call-parts/outcome.js';
import { callerOf, dialledIn, meantBy } from '../call-parts/wording.js';
import { client, rest } from '../client/client.js';
import type { CallSummary } from '../client/types.js';
import { DataTable, PAGE_ROWS, Pager, type Column } from '../parts/data-table.js';
import { DownloadButton } from '../parts/download-button.js';
import { counted, formatShare, formatTime } from '../parts/format.js';
import { callPath, TextLink } from '../parts/links.js';
import { Page } from '../parts/page.js';
import { Empty, Loaded } from '../parts/states.js';
import { CallFilters } from './call-filters.js';
import { useCallFilters } from './use-call-filters.js';

const POLL_MS = 1500;

const COLUMNS: Column<CallSummary>[] = [
  {
    heading: 'Call',
    cell: (call) => (
      <>
        <TextLink to={callPath(call.id)}>{formatTime(call.startedAt)}</TextLink>
        <Text size="xs" c="dimmed" hiddenFrom="sm">
          {[callerOf(call), dialledIn(call)].filter(Boolean).join(' → ')}
        </Text>
      </>
    ),
  },
  { heading: 'Caller', isMinor: true, cell: callerOf },
  { heading: 'Outcome', width: '7rem', cell: ({ outcome }) => <OutcomeBadge outcome={outcome} /> },
  { heading: 'Put through to', isMinor: true, cell: dialledIn },
  { heading: 'Meant', isMinor: true, cell: ({ label }) => label && meantBy(label) },
  {
    heading: 'Confidence',
    isMinor: true,
    holds: 'numbers',
    width: '6rem',
    cell: ({ confidence }) => formatShare(confidence),
  },
];

export function CallsPage() {
  const state = useCallFilters();
  const { query, offset, isFiltered } = state;
  const found = rest.useQuery(
    'get',
    '/calls',
    { params: { query: { ...query, offset, limit: PAGE_ROWS } } },
    { placeholderData: keepPreviousData, refetchInterval: offset === 0 && POLL_MS },
  );
  const live = rest.useQuery(
    'get',
    '/calls',
    { params: { query: { outcome: 'in-progress' } } },
    { refetchInterval: POLL_MS },
  );
  const liveCount = live.data?.calls.length;
  return (
    <Page
      title="Calls"
      hint="Newest first. Calls appear here as they happen."
      actions={
        <>
          {liveCount !== undefined && (
            <Badge size="lg" color={liveCount ? 'indigo' : 'gray'}>
              {counted(liveCount, 'live call')}
            </Badge>
          )}
          {isFiltered && (
            <Button variant="default" onClick={state.clearFilters}>
              Clear filters
            </Button>
          )}
          <DownloadButton
            fileName="calls.csv"
            request={() => client.GET('/exports/calls', { params: { query }, parseAs: 'blob' })}
          >
            Export
          </DownloadButton>
        </>
      }
    >
      <Paper withBorder p="md">
        <Stack>
          <CallFilters {...state} />
          <Loaded query={found}>
            {({ calls }) => (
              <div>
                {calls.length > 0 ? (
                  <DataTable label="Calls" columns={COLUMNS} rows={calls} keyOf={({ id }) => id} />
                ) : isFiltered ? (
                  <Empty title="No call matches">Change the filters, or clear them.</Empty>
                ) : (
                  <Empty title="No calls yet">
                    <TextLink to="/">Place one from this browser</TextLink> to see how it is logged.
                  </Empty>
                )}
                <Pager offset={offset} shown={calls.length} onChange={state.setOffset} />
              </div>
            )}
          </Loaded>
        </Stack>
      </Paper>
    </Page>
  );
}
