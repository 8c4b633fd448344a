import { Button, Code, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { useRef } from 'react';
import { client, dataOf, rest } from '../client/client.js';
import { useChange } from '../client/queries.js';
import type { Answer } from '../client/types.js';
import { ConfirmButton } from '../parts/confirm-button.js';
import { TYPING_PAUSE_MS } from '../parts/filter-input.js';
import { Form } from '../parts/form.js';
import { SaveBar } from '../parts/save-bar.js';
import { Failure, Loaded, Remedy } from '../parts/states.js';
import { useDraft } from '../parts/use-draft.js';
import classes from './grammar-tab.module.css';

export function GrammarTab() {
  return <Loaded query={rest.useQuery('get', '/grammar')}>{(grammar) => <GrammarForm latest={grammar} />}</Loaded>;
}

function GrammarForm({ latest }: { latest: Answer<'/grammar', 'get'> }) {
  const { draft, hasEdits, edit, rebase, discard } = useDraft(latest);
  const { text, etag } = draft;
  const [settled] = useDebouncedValue(text, TYPING_PAUSE_MS);
  const check = rest.useQuery(
    'post',
    '/grammar/checks',
    { body: { text: settled } },
    { placeholderData: keepPreviousData, gcTime: 0 },
  );
  const fault = check.data?.fault;
  const save = useChange(() => client.PUT('/grammar', { body: { text, etag } }), 'Saved the grammar');
  const area = useRef<HTMLTextAreaElement>(null);
  const lines = text.split('\n');
  const selectLine = (number: number) => {
    const end = lines.slice(0, number).join('\n').length;
    area.current?.focus();
    area.current?.setSelectionRange(end - (lines[number - 1]?.length ?? 0), end);
  };
  const notice = (
    <Failure error={check.error ?? (fault && `Line ${fault.line}: ${fault.message}`)}>
      {fault && <Remedy onClick={() => selectLine(fault.line)}>Go to the line</Remedy>}
    </Failure>
  );

  return (
    <Form onSubmit={() => save.mutate(undefined, { onSuccess: discard })}>
      <Stack gap="sm">
        <Text c="dimmed">
          The ways in which callers ask for someone, in JSGF: <Code>a | b</Code> for either, <Code>[a]</Code> for an
          optional part, and <Code>{'<name>'}</Code> for any entry. Other sentences are understood too, but these are
          trusted more.
        </Text>
        <div className={classes.editor}>
          <div className={classes.numbers} aria-hidden>
            {lines.map((_, index) => (
              <div key={index} data-faulty={index + 1 === fault?.line}>
                {index + 1}
              </div>
            ))}
          </div>
          <textarea
            ref={area}
            aria-label="Carrier grammar"
            aria-invalid={!!fault}
            wrap="off"
            spellCheck={false}
            rows={lines.length + 1}
            value={text}
            onChange={(event) => edit({ text: event.target.value })}
          />
        </div>
        <SaveBar
          notice={notice}
          save={save}
          canSave={hasEdits && !fault}
          onRebase={async () => rebase(await dataOf(client.GET('/grammar')))}
        >
          {hasEdits && (
            <Button variant="default" onClick={discard}>
              Discard
            </Button>
          )}
          {fault === null && (
            <Text c="dimmed" role="status">
              No mistakes found.
            </Text>
          )}
          {latest.isEdited && (
            <ConfirmButton
              ml="auto"
              label="Reset"
              question="Go back to the original grammar?"
              action={() => client.DELETE('/grammar').then(discard)}
            >
              The server's own file is used again. Your version stays in the audit trail.
            </ConfirmButton>
          )}
        </SaveBar>
      </Stack>
    </Form>
  );
}
