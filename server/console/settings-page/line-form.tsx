import { Button, Checkbox, SimpleGrid, Stack, TagsInput, Text, TextInput, Title } from '@mantine/core';
import { Link, useNavigate } from 'react-router';
import { client, dataOf } from '../client/client.js';
import { useChange } from '../client/queries.js';
import type { Line, LineChange } from '../client/types.js';
import { ConfirmButton } from '../parts/confirm-button.js';
import { fieldProps } from '../parts/field-props.js';
import { Form } from '../parts/form.js';
import { withQuery } from '../parts/links.js';
import { Topic } from '../parts/page.js';
import { SaveBar } from '../parts/save-bar.js';
import { useDraft } from '../parts/use-draft.js';
import { SAVED } from '../parts/use-unsaved-warning.js';
import { Holidays } from './holidays.js';
import { LineGreetings } from './line-greetings.js';
import { OpeningHours } from './opening-hours.js';
import { UrgentPhrases } from './urgent-phrases.js';
import { WhenClosed } from './when-closed.js';

const LIST_PATH = '/settings/lines';
const DEFAULT_LINE_ID = 'default';

/** With no line, it adds one. */
export function LineForm({ latest }: { latest?: Line }) {
  const navigate = useNavigate();
  const { draft, edits, hasEdits, edit, rebase, discard } = useDraft<LineChange>(latest ?? {});
  const path = { id: latest?.id ?? '' };
  const params = { path, header: { 'if-match': draft.etag } };
  const save = useChange(async () => {
    const body = { ...edits, name: draft.name ?? '' };
    return dataOf(latest ? client.PATCH('/lines/{id}', { params, body }) : client.POST('/lines', { body }));
  }, 'Saved the line');
  const finish = ({ id }: Line) =>
    latest ? discard() : void navigate(withQuery(LIST_PATH, { line: id }), { replace: true, ...SAVED });
  const fields = fieldProps(draft, edit, save.error);
  const form = { draft, edit, fields };
  const isDefault = latest?.id === DEFAULT_LINE_ID;

  return (
    <Form onSubmit={() => save.mutate(undefined, { onSuccess: finish })}>
      <Stack gap="sm" maw="48rem">
        <Title order={2}>{latest?.name ?? 'Add a line'}</Title>
        {isDefault && (
          <Text c="dimmed">This line takes calls to any number that no other lists, and calls from Try it.</Text>
        )}
        <TextInput label="Name" required {...fields.text('name')} />
        {!isDefault && (
          <TagsInput
            label="Numbers"
            description="What callers dial. Press Enter after each."
            withAsterisk
            {...fields.list('numbers')}
          />
        )}
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <TextInput
            label="Operator"
            description="For callers who need a person."
            placeholder="The server's own"
            {...fields.destination('operator')}
          />
          <TextInput
            label="Last resort"
            description="If the operator does not answer."
            placeholder="Voicemail, say"
            {...fields.destination('lastResort')}
          />
        </SimpleGrid>
        <LineGreetings saved={latest} fields={fields} />
        <OpeningHours {...form} />
        <Holidays {...form} />
        <WhenClosed {...form} />
        <Topic title="Who is offered" hint="Leave both lists empty to offer everyone.">
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
            <TagsInput label="Only these departments" {...fields.list('departments')} />
            <TagsInput label="Only these sites" {...fields.list('sites')} />
          </SimpleGrid>
          {!isDefault && (
            <Checkbox
              label="Offer internal entries too"
              description="Only if nobody but staff can dial this line."
              checked={draft.internal ?? false}
              onChange={(event) => edit({ internal: event.target.checked })}
            />
          )}
        </Topic>
        <UrgentPhrases {...form} />
        <SaveBar
          save={save}
          canSave={hasEdits}
          onRebase={async () => rebase(await dataOf(client.GET('/lines/{id}', { params: { path } })))}
        >
          <Button component={Link} to={LIST_PATH} variant="default">
            All lines
          </Button>
          {latest && !isDefault && (
            <ConfirmButton
              ml="auto"
              label="Remove"
              question={`Remove the line ${latest.name}?`}
              action={() => client.DELETE('/lines/{id}', { params }).then(() => navigate(LIST_PATH, SAVED))}
            >
              Calls to its numbers will be taken by the default line.
            </ConfirmButton>
          )}
        </SaveBar>
      </Stack>
    </Form>
  );
}
