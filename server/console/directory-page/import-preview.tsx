import { Stack, Tabs, Text, Title } from '@mantine/core';
import type { ImportReport } from '../client/types.js';
import { PagedTable, type Column } from '../parts/data-table.js';
import { capitalized, formatFields } from '../parts/format.js';
import { describeCounts } from './import-counts.js';

interface Line {
  row: number | null;
  name: string | null;
  detail: string;
}

const COLUMNS: Column<Line>[] = [
  { heading: 'Row', width: '4rem', cell: ({ row }) => row },
  { heading: 'Name', width: '35%', cell: ({ name }) => name },
  { heading: 'Details', cell: ({ detail }) => capitalized(detail) },
];

function listsOf({ entries, added, changed, removed, skipped, warnings }: ImportReport): [string, Line[]][] {
  const summaries = new Map(
    entries.map(({ id, extension, department, site }) => [
      id,
      [extension ?? 'No number', department, site].filter(Boolean).join(', '),
    ]),
  );
  const withReason = ({ row, name, reason }: Omit<Line, 'detail'> & { reason: string }) => ({
    row,
    name,
    detail: reason,
  });
  const lists = {
    Added: added.map(({ row, id, name }) => ({ row, name, detail: summaries.get(id) ?? '' })),
    Changed: changed.map(({ row, name, fields }) => ({ row, name, detail: formatFields(fields) })),
    Removed: removed.map(withReason),
    Skipped: skipped.map(withReason),
    Warnings: warnings.map(({ row, message }) => ({ row, name: null, detail: message })),
  };
  return Object.entries(lists).filter(([, lines]) => lines.length > 0);
}

export function ImportPreview({ report }: { report: ImportReport }) {
  const lists = listsOf(report);
  return (
    <Stack gap="xs">
      <div>
        <Title order={3}>Preview</Title>
        <Text role="status">{describeCounts(report.counts)}. Nothing has changed yet.</Text>
      </div>
      {lists[0] && (
        <Tabs
          defaultValue={report.needsConfirmation && report.removed.length > 0 ? 'Removed' : lists[0][0]}
          variant="pills"
          keepMounted={false}
        >
          <Tabs.List>
            {lists.map(([label, lines]) => (
              <Tabs.Tab key={label} value={label}>
                {label} · {lines.length.toLocaleString()}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          {lists.map(([label, lines]) => (
            <Tabs.Panel key={label} value={label} mt="xs">
              <PagedTable
                label={label}
                columns={COLUMNS.filter(({ cell }) => lines.some((line) => Boolean(cell(line))))}
                rows={lines}
              />
            </Tabs.Panel>
          ))}
        </Tabs>
      )}
    </Stack>
  );
}
