import { Alert, Badge, Button, Code, CopyButton, Group, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { client, dataOf, hasStatus, rest } from '../client/client.js';
import { useChange } from '../client/queries.js';
import type { User } from '../client/types.js';
import { ConfirmButton } from '../parts/confirm-button.js';
import { PagedTable, type Column } from '../parts/data-table.js';
import { Form } from '../parts/form.js';
import { choicesOf, formatTime, inWords } from '../parts/format.js';
import { Failure, Loaded } from '../parts/states.js';
import { isAtFault } from '../parts/field-props.js';

const NAME_RULE = 'A name starts with a letter or digit, and may also hold spaces and . @ _ -';
const ROLES = choicesOf({
  reviewer: 'Reviewer: reads, listens and labels',
  admin: 'Admin: changes anything',
  gateway: 'Gateway: a program that brings calls',
  metrics: 'Metrics: a program that reads /metrics',
} satisfies Record<User['role'], string>);

const COLUMNS: Column<User>[] = [
  { heading: 'Name', cell: ({ name }) => name },
  { heading: 'Role', cell: ({ role }) => inWords(role) },
  { heading: 'Issued', isMinor: true, cell: ({ createdAt }) => formatTime(createdAt) },
  {
    heading: 'Revoke',
    holds: 'buttons',
    width: '6.5rem',
    cell: ({ id, name, revokedAt }) =>
      revokedAt ? (
        <Badge color="gray">Revoked</Badge>
      ) : (
        <ConfirmButton
          size="xs"
          label="Revoke"
          question={`Revoke the token of ${name}?`}
          doneMessage={`Revoked the token of ${name}`}
          action={() => client.DELETE('/tokens/{id}', { params: { path: { id } } })}
        >
          Whoever holds it is signed out at once, and cannot use it again.
        </ConfirmButton>
      ),
  },
];

export function TokensTab() {
  const [name, setName] = useState('');
  const [role, setRole] = useState<User['role']>('reviewer');
  const issue = useChange(() => dataOf(client.POST('/tokens', { body: { name: name.trim(), role } })));
  const issued = issue.data;
  return (
    <Stack>
      <Text c="dimmed">
        A token is what someone signs in with. Give each person their own, since the audit trail goes by its name.
      </Text>
      <Form onSubmit={() => issue.mutate(undefined, { onSuccess: () => setName('') })}>
        <Group gap="xs" align="flex-end">
          <TextInput
            flex="1 1 12rem"
            label="Whose it is"
            required
            withAsterisk={false}
            maxLength={64}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          <NativeSelect
            flex="1 1 12rem"
            label="Role"
            data={ROLES}
            value={role}
            onChange={(event) => setRole(event.target.value as User['role'])}
          />
          <Button type="submit" loading={issue.isPending}>
            Issue a token
          </Button>
        </Group>
      </Form>
      <Failure error={isAtFault(issue.error, 'name') && hasStatus(issue.error, 400) ? NAME_RULE : issue.error} />
      {issued && (
        <Alert role="status" title={`The token of ${issued.name}. Copy it now: it will not be shown again.`}>
          <Group gap="xs">
            <Code fz="sm" miw={0} style={{ userSelect: 'all' }}>
              {issued.token}
            </Code>
            {/* A page over plain HTTP has no clipboard. */}
            {isSecureContext && (
              <CopyButton value={issued.token}>
                {({ copied, copy }) => (
                  <Button size="xs" variant="default" onClick={copy}>
                    {copied ? 'Copied' : 'Copy'}
                  </Button>
                )}
              </CopyButton>
            )}
          </Group>
        </Alert>
      )}
      <Loaded query={rest.useQuery('get', '/tokens')}>
        {({ tokens }) => <PagedTable label="Tokens" columns={COLUMNS} rows={tokens} keyOf={({ id }) => id} />}
      </Loaded>
    </Stack>
  );
}
