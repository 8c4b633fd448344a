import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { client, rest } from '../client/client.js';
import { useChange } from '../client/queries.js';
import { formatTime } from '../parts/format.js';
import { Failure } from '../parts/states.js';
import { describeCounts } from './import-counts.js';

export function LdapStatus() {
  const { data } = rest.useQuery('get', '/imports/ldap');
  const sync = useChange(() => client.POST('/imports/ldap'), 'Synced');
  if (!data?.url) return null;
  const { url, lastSync } = data;
  return (
    <Stack gap="xs">
      <Title order={2}>Sync with {url}</Title>
      <Group>
        <Button variant="default" loading={sync.isPending} onClick={() => sync.mutate()}>
          Sync now
        </Button>
        <Text>
          {lastSync
            ? `${formatTime(lastSync.at)}: ${lastSync.counts ? describeCounts(lastSync.counts) : 'it failed'}.`
            : 'It has not run yet.'}
        </Text>
      </Group>
      <Failure error={sync.error ?? lastSync?.problem} />
    </Stack>
  );
}
