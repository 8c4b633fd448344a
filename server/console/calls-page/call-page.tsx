import { Box, Button, Stack, Text } from '@mantine/core';
import { Link, useParams } from 'react-router';
import { CallTimeline } from '../call-parts/call-timeline.js';
import { OutcomeBadge } from '../call-parts/outcome.js';
import { useCall } from '../call-parts/use-call.js';
import { callerOf, meantBy } from '../call-parts/wording.js';
import { hasStatus } from '../client/client.js';
import type { Call } from '../client/types.js';
import { formatDuration, formatTime } from '../parts/format.js';
import { TextLink, withQuery } from '../parts/links.js';
import { Page, Section } from '../parts/page.js';
import { Empty, Loaded } from '../parts/states.js';
import { SipMessages } from './sip-messages.js';

export function CallPage() {
  const query = useCall(useParams().id);
  const call = query.data;
  return (
    <Page
      title={call ? `Call from ${callerOf(call)}` : 'Call'}
      hint={<TextLink to="/calls">All calls</TextLink>}
      actions={
        call?.outcome && (
          <Button component={Link} to={withQuery('/review', { call: call.id })}>
            Review this call
          </Button>
        )
      }
    >
      {hasStatus(query.error, 404) ? (
        <Empty title="There is no such call">
          It may have expired or been erased. Look for another among all calls.
        </Empty>
      ) : (
        <Loaded query={query}>
          {(loaded) => (
            <div className="columns" data-narrow="last">
              <Stack miw={0}>
                <Conversation call={loaded} />
                {loaded.sip && <SipMessages messages={loaded.sip} />}
              </Stack>
              <Facts call={loaded} />
            </div>
          )}
        </Loaded>
      )}
    </Page>
  );
}

function Conversation({ call }: { call: Call }) {
  const lacksAudio = call.turns.some(({ speech, hasAudio }) => speech && !hasAudio);
  return (
    <Section
      title="Conversation"
      hint={lacksAudio && 'No audio is kept for this call. An admin can turn recording on in Settings.'}
    >
      {call.outcome === null && call.turns.length === 0 ? (
        <Empty title="The caller is being greeted">Each turn will appear here as it ends.</Empty>
      ) : (
        <CallTimeline call={call} showsAudio />
      )}
    </Section>
  );
}

function Facts({ call }: { call: Call }) {
  const { outcome, startedAt, endedAt, from, to, label, sipCallId } = call;
  const facts = {
    Outcome: <OutcomeBadge outcome={outcome} />,
    Started: formatTime(startedAt),
    'With the attendant for': endedAt && formatDuration(Date.parse(endedAt) - Date.parse(startedAt)),
    Caller: from && <TextLink to={withQuery('/calls', { from })}>{callerOf(call)}</TextLink>,
    Line: to,
    Meant: label ? `${meantBy(label)}, says ${label.by}` : 'Not reviewed',
    'SIP Call-ID': sipCallId,
  };
  return (
    <Section title="Details">
      <Stack component="dl" gap="sm" m={0}>
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([term, value]) => (
            <div key={term}>
              <Text component="dt" size="xs" c="dimmed">
                {term}
              </Text>
              <Box component="dd" m={0}>
                {value}
              </Box>
            </div>
          ))}
      </Stack>
    </Section>
  );
}
