import { Button, Divider, Group, Text, TextInput } from '@mantine/core';
import { Mic, PhoneOff } from 'lucide-react';
import { useState } from 'react';
import { FileDrop } from '../parts/file-drop.js';
import { Form } from '../parts/form.js';
import { Section } from '../parts/page.js';
import { Failure } from '../parts/states.js';
import type { CallStatus } from './browser-call.js';
import { Keypad } from './keypad.js';
import type { useBrowserCall } from './use-browser-call.js';

const PHASES: Record<Exclude<CallStatus['phase'], 'transferred'>, string> = {
  connecting: 'Connecting…',
  prompting: 'The attendant is speaking',
  listening: 'The attendant is listening',
  speaking: 'Sending your words…',
  'not-placed': 'The call was not placed',
  'hung-up': 'The call has ended',
  released: 'The attendant hung up',
  lost: 'The line was lost. Call again.',
};

function describe(status: CallStatus | undefined): string {
  if (!status) return 'Ready to call';
  return status.phase === 'transferred' ? `Transferred to extension ${status.extension}` : PHASES[status.phase];
}

export function Phone({ call, example }: { call: ReturnType<typeof useBrowserCall>; example: string }) {
  const { isLive, status, meter } = call;
  const [text, setText] = useState('');
  const sayText = () => {
    if (text.trim()) call.say({ text });
    setText('');
  };
  return (
    <Section title="Phone">
      <Button
        size="md"
        px="xs"
        color={isLive ? 'red' : undefined}
        leftSection={isLive ? <PhoneOff size={18} /> : <Mic size={18} />}
        onClick={isLive ? call.hangUp : call.callByMicrophone}
      >
        {isLive ? 'Hang up' : 'Call with the microphone'}
      </Button>
      <Group justify={isLive ? 'space-between' : 'center'} wrap="nowrap" gap="xs">
        <Text role="status" fw={500}>
          {call.isPreparing && !isLive ? 'Preparing the audio…' : describe(status)}
        </Text>
        {isLive && <meter ref={meter} aria-label="Your sound level" />}
      </Group>
      <Failure error={call.error} />
      <Keypad isLive={isLive} onPress={call.press} />
      <Divider label="No microphone?" />
      <Form onSubmit={sayText}>
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <TextInput
            flex={1}
            label="Type what a caller says"
            description="It is spoken in a synthetic voice."
            placeholder={example}
            maxLength={300}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <Button type="submit" variant="default">
            Say
          </Button>
        </Group>
      </Form>
      <FileDrop onFile={call.say}>Drop a WAV file here, or choose one</FileDrop>
    </Section>
  );
}
