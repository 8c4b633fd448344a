import { Badge, Stack, Text, Title } from '@mantine/core';
import { rest } from '../client/client.js';
import type { Answer } from '../client/types.js';
import { PagedTable, type Column } from '../parts/data-table.js';
import { formatTime } from '../parts/format.js';
import { Loaded } from '../parts/states.js';
import { describeCounts } from './import-counts.js';
import { UndoButton } from './undo-button.js';

const COLUMNS: Column<Answer<'/imports', 'get'>['imports'][number]>[] = [
  { heading: 'When', width: '28%', cell: ({ at }) => formatTime(at) },
  { heading: 'By', isMinor: true, width: '20%', cell: ({ actor, source }) => `${actor}, from ${source}` },
  { heading: 'Changes', cell: ({ counts }) => describeCounts(counts) },
  {
    heading: 'Undo',
    holds: 'buttons',
    width: '5.5rem',
    cell: ({ id, undoneAt }) => (undoneAt ? <Badge color="gray">Undone</Badge> : <UndoButton id={id} />),
  },
];

export function ImportHistory() {
  return (
    <Stack gap="xs">
      <Title order={2}>Earlier imports</Title>
      <Loaded query={rest.useQuery('get', '/imports')}>
        {({ imports }) =>
          imports.length > 0 ? (
            <PagedTable label="Earlier imports" columns={COLUMNS} rows={imports} keyOf={({ id }) => id} />
          ) : (
            <Text c="dimmed">None in the last 30 days. Each import can be undone here for that long.</Text>
          )
        }
      </Loaded>
    </Stack>
  );
}
