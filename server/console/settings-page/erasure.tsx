import { Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useState } from 'react';
import { client, dataOf } from '../client/client.js';
import { ConfirmButton } from '../parts/confirm-button.js';
import { counted } from '../parts/format.js';

export function Erasure() {
  const [typed, setTyped] = useState('');
  const from = typed.trim();
  const erase = async () => {
    const { calls } = await dataOf(client.POST('/erasures', { body: { from } }));
    notifications.show({ message: `Erased ${counted(calls, 'call')}`, role: 'status' });
    setTyped('');
  };
  return (
    <Stack gap="xs">
      <Title order={2}>Erase a caller</Title>
      <Text c="dimmed">Deletes every call from one number, with its audio and labels.</Text>
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <TextInput w="14rem" label="Caller's number" value={typed} onChange={(event) => setTyped(event.target.value)} />
        <ConfirmButton label="Erase" disabled={!from} question={`Erase every call from ${from}?`} action={erase}>
          This cannot be undone. Earlier backups and exports are not touched.
        </ConfirmButton>
      </Group>
    </Stack>
  );
}
