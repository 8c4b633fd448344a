import { Alert, Button, Group, Loader, Stack, Text } from '@mantine/core';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../errors.js';

export function Loading({ children = 'Loading…' }: { children?: ReactNode }) {
  return (
    <Group role="status" justify="center" gap="sm" py="lg" wrap="nowrap">
      <Loader size="sm" />
      <Text c="dimmed">{children}</Text>
    </Group>
  );
}

/** The children say what to do next. */
export function Empty({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack align="center" ta="center" gap={4} py="xl" px="md">
      <Text size="md" fw={600}>
        {title}
      </Text>
      <Text c="dimmed" maw="30rem">
        {children}
      </Text>
    </Stack>
  );
}

export function Failure({ error, children }: { error: unknown; children?: ReactNode }) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<CircleAlert />}>
      <Group justify="space-between" gap="xs">
        {messageOf(error)}
        {children}
      </Group>
    </Alert>
  );
}

/** What may be done about a failure. */
export function Remedy({ onClick, children }: { onClick: () => void; children: string }) {
  return (
    <Button size="compact-sm" variant="default" onClick={onClick}>
      {children}
    </Button>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  /** What the wait is for, if it may be long. */
  waitingFor?: string;
  children: (data: Data) => ReactNode;
}

/** What has been read stays on the screen when reading it again fails. */
export function Loaded<Data>({ query: { data, error, refetch }, waitingFor, children }: LoadedProps<Data>) {
  return (
    <>
      <Failure error={error}>
        <Remedy onClick={() => refetch()}>Try again</Remedy>
      </Failure>
      {data === undefined ? !error && <Loading>{waitingFor}</Loading> : children(data)}
    </>
  );
}
