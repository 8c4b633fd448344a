import { Alert, Group, Stack, Text } from '@mantine/core';
import { FileUp } from 'lucide-react';
import { useState } from 'react';
import type { ImportReport } from '../client/types.js';
import { FileDrop } from '../parts/file-drop.js';
import { describeCounts } from './import-counts.js';
import { ImportHistory } from './import-history.js';
import { LdapStatus } from './ldap-status.js';
import { PendingImport } from './pending-import.js';
import { UndoButton } from './undo-button.js';

export function ImportTab() {
  const [file, setFile] = useState<File>();
  const [done, setDone] = useState<ImportReport>();
  if (file) {
    const finish = (report?: ImportReport) => {
      setFile(undefined);
      setDone(report);
    };
    return <PendingImport file={file} onFinish={finish} />;
  }
  return (
    <Stack gap="lg">
      {done && (
        <Alert role="status" title="The import is done">
          <Group justify="space-between" gap="xs">
            {describeCounts(done.counts)}.{done.id && <UndoButton id={done.id} onUndone={() => setDone(undefined)} />}
          </Group>
        </Alert>
      )}
      <FileDrop padding="xl" onFile={setFile}>
        <FileUp size={28} />
        <Text span size="md" fw={600} c="black">
          Drop your staff list here, or choose a file
        </Text>
        CSV, Excel, vCard or JSON, with names and numbers. You will see the changes before they are made.
      </FileDrop>
      <LdapStatus />
      <ImportHistory />
    </Stack>
  );
}
