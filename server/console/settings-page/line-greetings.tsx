import { Stack, TextInput } from '@mantine/core';
import { client, rest } from '../client/client.js';
import { fileBody } from '../client/files.js';
import type { Line } from '../client/types.js';
import { Topic } from '../parts/page.js';
import { MAX_PROMPT_MS } from '../sound/limits.js';
import { ListenButton } from '../sound/listen-button.js';
import { RecordingControls } from '../sound/recording-controls.js';
import type { LineFields } from './line-draft.js';

const GREETINGS = [
  { greeting: 'greeting', label: 'Greeting when open' },
  { greeting: 'closedGreeting', label: 'Greeting when closed' },
] as const;

export function LineGreetings({ saved, fields }: { saved: Line | undefined; fields: LineFields }) {
  const prompts = rest.useQuery('get', '/prompts').data?.prompts;
  return (
    <Topic
      title="Greetings"
      hint={
        saved
          ? 'Save new words before you listen to them. A recording is saved at once.'
          : 'Save the line to hear or record them.'
      }
    >
      {GREETINGS.map(({ greeting, label }) => {
        const params = { path: { id: saved?.id ?? '', greeting } };
        const hasRecording = saved?.recorded.includes(greeting) ?? false;
        return (
          <Stack key={greeting} gap="xs" role="group" aria-label={label}>
            <TextInput
              label={label}
              description={hasRecording && 'Callers hear the recording, whatever these words are.'}
              placeholder={prompts?.find(({ name }) => name === greeting)?.text}
              maxLength={500}
              {...fields.optional(greeting)}
            />
            {saved && (
              <RecordingControls
                label="Record"
                maxMs={MAX_PROMPT_MS}
                hasRecording={hasRecording}
                save={(wav) => client.PUT('/lines/{id}/recordings/{greeting}', { params, ...fileBody(wav) })}
                remove={() => client.DELETE('/lines/{id}/recordings/{greeting}', { params })}
              >
                <ListenButton
                  showsLabel
                  label="Hear"
                  request={() => client.GET('/lines/{id}/speech/{greeting}', { params, parseAs: 'blob' })}
                />
              </RecordingControls>
            )}
          </Stack>
        );
      })}
    </Topic>
  );
}
