import { Badge, Button, Drawer, Stack, Text, TextInput } from '@mantine/core';
import { useSearchParams } from 'react-router';
import { client, rest } from '../client/client.js';
import { fileBody } from '../client/files.js';
import { useChange } from '../client/queries.js';
import type { Answer } from '../client/types.js';
import { DataTable, type Column } from '../parts/data-table.js';
import { Form } from '../parts/form.js';
import { inWords } from '../parts/format.js';
import { TextLink, withQuery } from '../parts/links.js';
import { Topic } from '../parts/page.js';
import { SaveBar } from '../parts/save-bar.js';
import { Loaded } from '../parts/states.js';
import { useDraft } from '../parts/use-draft.js';
import { MAX_PROMPT_MS } from '../sound/limits.js';
import { ListenButton } from '../sound/listen-button.js';
import { RecordingControls } from '../sound/recording-controls.js';

type Prompt = Answer<'/prompts', 'get'>['prompts'][number];

const speechOf = (name: Prompt['name']) => () =>
  client.GET('/prompts/{name}/speech', { params: { path: { name } }, parseAs: 'blob' });

const COLUMNS: Column<Prompt>[] = [
  {
    heading: 'Prompt',
    width: { base: '35%', sm: '12rem' },
    cell: ({ name }) => <TextLink to={withQuery('', { prompt: name })}>{inWords(name)}</TextLink>,
  },
  {
    heading: 'Words',
    cell: ({ text, usualText, parts }) => (
      <>
        {text} {text !== usualText && <Badge color="gray">Reworded</Badge>}{' '}
        {parts.some(({ hasRecording }) => hasRecording) && <Badge color="gray">Recorded</Badge>}
      </>
    ),
  },
  {
    heading: 'Hear',
    holds: 'buttons',
    width: '3.25rem',
    cell: ({ name }) => <ListenButton label={`Hear ${inWords(name)}`} request={speechOf(name)} />,
  },
];

export function PromptsTab() {
  const [search, setSearch] = useSearchParams();
  const query = rest.useQuery('get', '/prompts');
  const open = query.data?.prompts.find(({ name }) => name === search.get('prompt'));
  return (
    <Stack>
      <Text c="dimmed">
        Everything that the attendant says. Choose a prompt to reword or record it. A line may have greetings of its
        own.
      </Text>
      <Loaded query={query}>
        {({ prompts }) => <DataTable label="Prompts" columns={COLUMNS} rows={prompts} keyOf={({ name }) => name} />}
      </Loaded>
      <Drawer opened={!!open} onClose={() => setSearch({}, { replace: true })} title={open && inWords(open.name)}>
        {open && <PromptForm key={open.name} latest={open} />}
      </Drawer>
    </Stack>
  );
}

function PromptForm({ latest }: { latest: Prompt }) {
  const { name, usualText, parts } = latest;
  const { draft, hasEdits, edit, discard } = useDraft(latest);
  const { text } = draft;
  const path = { name };
  const save = useChange(
    () =>
      text === usualText
        ? client.DELETE('/prompts/{name}', { params: { path } })
        : client.PUT('/prompts/{name}', { params: { path }, body: { text } }),
    'Saved the prompt',
  );
  return (
    <Stack gap="xs">
      <Form onSubmit={() => save.mutate(undefined, { onSuccess: discard })}>
        <TextInput
          label="Words"
          description={usualText.includes('{') && 'Keep the words in braces: they are filled in on each call.'}
          mb="sm"
          data-autofocus
          required
          value={text}
          onChange={(event) => edit({ text: event.target.value })}
        />
        <SaveBar save={save} canSave={hasEdits}>
          {!hasEdits && <ListenButton showsLabel label="Hear" request={speechOf(name)} />}
          {text !== usualText && (
            <Button variant="default" onClick={() => edit({ text: usualText })}>
              Use the usual words
            </Button>
          )}
        </SaveBar>
      </Form>
      {parts.map(({ part, words, hasRecording }) => {
        const params = { path, query: { part } };
        return (
          <Topic
            key={part}
            title={`“${words}”`}
            hint={
              hasRecording
                ? 'Callers hear your recording, whatever the words are.'
                : 'Record these words in your own voice, if you like.'
            }
          >
            <RecordingControls
              label="Record"
              maxMs={MAX_PROMPT_MS}
              hasRecording={hasRecording}
              save={(wav) => client.PUT('/prompts/{name}/recording', { params, ...fileBody(wav) })}
              remove={() => client.DELETE('/prompts/{name}/recording', { params })}
            />
          </Topic>
        );
      })}
    </Stack>
  );
}
