import { Badge, Box, Code, Group, SimpleGrid, Text, ThemeIcon, VisuallyHidden } from '@mantine/core';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { rest } from '../client/client.js';
import type { Answer } from '../client/types.js';
import { counted } from '../parts/format.js';
import { TextLink } from '../parts/links.js';
import { Section } from '../parts/page.js';
import { Loaded } from '../parts/states.js';

const POLL_MS = 10_000;

interface Step {
  title: string;
  isDone: boolean;
  advice: ReactNode;
}

function stepsOf({ operator, directory, phoneSystem, testTransfer }: Answer<'/checklist', 'get'>): Step[] {
  return [
    {
      title: 'Operator',
      isDone: operator.isDone,
      advice: (
        <>
          Callers who need a person go to extension {operator.extension}.{' '}
          {!operator.isDone && <TextLink to="/settings/lines?line=default">Set the operator</TextLink>}
        </>
      ),
    },
    {
      title: 'Directory',
      isDone: directory.isDone,
      advice: directory.isDone ? (
        `${counted(directory.entries, 'entry', 'entries')} of your own.`
      ) : (
        <>
          {directory.entries === 0 ? 'It is empty.' : `It holds ${counted(directory.sampleEntries, 'made-up name')}.`}{' '}
          <TextLink to="/directory/import">Import your staff list</TextLink>
        </>
      ),
    },
    {
      title: 'Phone system',
      isDone: phoneSystem.isDone,
      advice: phoneSystem.problem ? (
        `Calls cannot arrive. ${phoneSystem.problem}.`
      ) : (
        <>
          {phoneSystem.isDone ? 'Calls arrive at' : 'Send its calls to'}{' '}
          <Code px={2} fz={11}>
            {phoneSystem.sipAddress}
          </Code>
          {!phoneSystem.isDone && phoneSystem.sipAddress.includes('@127.') && (
            <>
              . For another machine to reach it, start with{' '}
              <Code px={2} fz={11}>
                PUTTHROUGH_SIP_HOST
              </Code>{' '}
              set.
            </>
          )}
        </>
      ),
    },
    {
      title: 'Test transfer',
      isDone: testTransfer.isDone,
      advice: testTransfer.isDone
        ? 'A real call has been put through.'
        : 'Call from a real phone, and ask for a colleague.',
    },
  ];
}

export function Checklist() {
  const query = rest.useQuery('get', '/checklist', {}, { refetchInterval: POLL_MS, select: stepsOf });
  const done = query.data?.filter(({ isDone }) => isDone).length;
  return (
    <Section
      title="Going live"
      actions={
        query.data && (
          <Badge>
            {done} of {query.data.length} done
          </Badge>
        )
      }
    >
      <Loaded query={query}>
        {(steps) => (
          <SimpleGrid component="ol" cols={{ base: 1, xs: 2 }} m={0} p={0} verticalSpacing="sm">
            {steps.map(({ title, isDone, advice }, index) => (
              <Group component="li" key={title} gap="xs" align="flex-start" wrap="nowrap">
                <ThemeIcon radius="xl" size={24} fz="xs" fw={600} variant={isDone ? 'filled' : 'default'} aria-hidden>
                  {isDone ? <Check size={14} /> : index + 1}
                </ThemeIcon>
                <Box miw={0}>
                  <Text fw={600}>
                    {title}
                    <VisuallyHidden>: {isDone ? 'done' : 'to do'}</VisuallyHidden>
                  </Text>
                  <Text c="dimmed">{advice}</Text>
                </Box>
              </Group>
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Section>
  );
}
