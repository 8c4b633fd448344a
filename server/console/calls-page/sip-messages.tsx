import { Accordion, Code, Text } from '@mantine/core';
import type { Call } from '../client/types.js';
import { Section } from '../parts/page.js';

export function SipMessages({ messages }: { messages: NonNullable<Call['sip']> }) {
  return (
    <Section title="SIP messages" hint="As the gateway saw them, without credentials or keys.">
      <Accordion multiple>
        {messages.map(({ direction, atMs, text }, index) => (
          <Accordion.Item key={index} value={String(index)}>
            <Accordion.Control>
              <Text span size="sm" c="dimmed">
                {(atMs / 1000).toFixed(2)} s, {direction}:
              </Text>{' '}
              <Text span size="sm" ff="monospace" style={{ overflowWrap: 'anywhere' }}>
                {text.split(/\r?\n/, 1)}
              </Text>
            </Accordion.Control>
            <Accordion.Panel>
              <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
                {text}
              </Code>
            </Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
    </Section>
  );
}
