import { Alert, Button, Checkbox, Group, Progress, Radio, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { client, dataOf, hasStatus } from '../client/client.js';
import { fileBodyWithProgress } from '../client/files.js';
import { ONCE, useChange } from '../client/queries.js';
import type { ImportReport, Query } from '../client/types.js';
import { FilterInput } from '../parts/filter-input.js';
import { formatShare } from '../parts/format.js';
import { Failure, Remedy } from '../parts/states.js';
import { ColumnMapping, type Mapping } from './column-mapping.js';
import { ImportPreview } from './import-preview.js';

type ImportQuery = Query<'/imports', 'post'>;

const OPTIONS = [
  { name: 'encoding', label: 'Encoding', description: 'If accents look wrong, such as windows-1252.' },
  { name: 'sheet', label: 'Sheet', description: 'If a workbook has several lists.' },
  { name: 'source', label: 'Name of this list', description: 'If you keep several, such as leeds.' },
] as const;

export function PendingImport({ file, onFinish }: { file: File; onFinish: (report?: ImportReport) => void }) {
  const fileKey = useId();
  const [options, setOptions] = useState<ImportQuery>({ mode: 'replace' });
  const [mapping, setMapping] = useState<Mapping>({});
  const [sentShare, setSentShare] = useState(0);
  const [confirmed, setConfirmed] = useState<ImportReport>();
  const query = {
    ...options,
    column: Object.entries(mapping).map(([column, heading]) => `${column}=${heading ?? ''}`),
  };
  const send = (more: ImportQuery, signal?: AbortSignal) =>
    dataOf(
      client.POST('/imports', {
        params: { query: { ...query, ...more } },
        signal,
        ...fileBodyWithProgress(file, setSentShare),
      }),
    );
  const preview = useQuery({
    queryKey: ['preview', fileKey, query],
    queryFn: ({ signal }) => send({ dryRun: true }, signal),
    ...ONCE,
  });
  const report = preview.isFetching ? undefined : preview.data;
  // A yes to one preview's removals is no yes to another's.
  const confirmRemoval = report !== undefined && confirmed === report;
  const apply = useChange(async ({ directoryVersion }: ImportReport) =>
    onFinish(await send({ ifVersion: directoryVersion, confirmRemoval })),
  );
  const hasChanges = report && report.counts.added + report.counts.changed + report.counts.removed > 0;
  const previewAgain = () => {
    apply.reset();
    void preview.refetch();
  };

  return (
    <Stack gap="lg">
      <Title order={2}>Import {file.name}</Title>
      <ColumnMapping
        file={file}
        reading={{ encoding: options.encoding, sheet: options.sheet }}
        found={report?.columns}
        mapping={mapping}
        onChange={setMapping}
      />
      <Radio.Group
        label="Entries from an earlier import that this file lacks"
        value={options.mode}
        onChange={(mode) => setOptions({ ...options, mode })}
      >
        <Group mt={6}>
          <Radio value="replace" label="Remove them" />
          <Radio value="merge" label="Keep them" />
        </Group>
      </Radio.Group>
      <details>
        <summary>More options</summary>
        <SimpleGrid cols={{ base: 1, md: 3 }} mt="xs">
          {OPTIONS.map(({ name, ...labels }) => (
            <FilterInput
              key={name}
              type="text"
              {...labels}
              value={options[name]}
              onChange={(text) => setOptions({ ...options, [name]: text || undefined })}
            />
          ))}
        </SimpleGrid>
      </details>
      <Failure error={preview.error}>
        <Remedy onClick={previewAgain}>Try again</Remedy>
      </Failure>
      {report && <ImportPreview report={report} />}
      {report?.needsConfirmation && (
        <Alert color="amber" title="This removes more than a fifth of the entries, or their numbers">
          <Checkbox
            label="I have looked through them, and they should go"
            checked={confirmRemoval}
            onChange={() => setConfirmed(confirmRemoval ? undefined : report)}
          />
        </Alert>
      )}
      {(preview.isFetching || apply.isPending) && (
        <Upload
          sentShare={sentShare}
          work={apply.isPending ? 'Making the changes…' : 'Comparing it with the directory…'}
        />
      )}
      <Failure error={apply.error}>
        {hasStatus(apply.error, 412) && <Remedy onClick={previewAgain}>Preview again</Remedy>}
      </Failure>
      <Group gap="xs">
        <Button
          disabled={!hasChanges || (report.needsConfirmation && !confirmRemoval)}
          loading={apply.isPending}
          onClick={() => apply.mutate(report!)}
        >
          Import
        </Button>
        <Button variant="default" disabled={apply.isPending} onClick={() => onFinish()}>
          Cancel
        </Button>
        {hasChanges === false && <Text c="dimmed">This file would change nothing.</Text>}
      </Group>
    </Stack>
  );
}

function Upload({ sentShare, work }: { sentShare: number; work: string }) {
  return (
    <Stack gap={4}>
      <Text role="status">{sentShare < 1 ? `Sending the file: ${formatShare(sentShare)}` : work}</Text>
      <Progress aria-label="Share of the file sent" value={100 * sentShare} animated={sentShare === 1} />
    </Stack>
  );
}
