import { Alert, Checkbox, NumberInput, Stack, Switch, Title } from '@mantine/core';
import { client, rest } from '../client/client.js';
import { useChange } from '../client/queries.js';
import type { Answer } from '../client/types.js';
import { isAtFault } from '../parts/field-props.js';
import { Form } from '../parts/form.js';
import { SaveBar } from '../parts/save-bar.js';
import { Loaded } from '../parts/states.js';
import { useDraft } from '../parts/use-draft.js';
import { Erasure } from './erasure.js';

const USUAL_CALL_DAYS = 365;

export function RecordingTab() {
  return (
    <Stack maw="36rem" gap="xl">
      <Loaded query={rest.useQuery('get', '/privacy')}>{(privacy) => <PrivacyForm latest={privacy} />}</Loaded>
      <Erasure />
    </Stack>
  );
}

function PrivacyForm({ latest }: { latest: Answer<'/privacy', 'get'> }) {
  const { draft, edits, hasEdits, edit, discard } = useDraft(latest);
  const save = useChange(() => client.PATCH('/privacy', { body: edits }), 'Saved');
  const days = (field: 'audioDays' | 'callDays') => ({
    w: '14rem',
    required: true,
    withAsterisk: false,
    allowDecimal: false,
    allowNegative: false,
    error: isAtFault(save.error, field),
    value: draft[field] || '',
    onChange: (value: number | string) => edit({ [field]: Number(value) }),
  });
  const isShortened =
    draft.audioDays < latest.audioDays || (draft.callDays ?? Infinity) < (latest.callDays ?? Infinity);
  return (
    <Form onSubmit={() => save.mutate(undefined, { onSuccess: discard })}>
      <Stack>
        <Title order={2}>Recording and retention</Title>
        <Switch
          label="Keep callers' audio"
          description="Reviewers can then listen, and fixes can be replayed. The greeting says that the call is recorded. Nothing after a transfer is kept."
          checked={draft.keepAudio}
          onChange={(event) => edit({ keepAudio: event.target.checked })}
        />
        <NumberInput label="Days to keep audio" {...days('audioDays')} />
        <NumberInput label="Days to keep calls" {...days('callDays')} disabled={draft.callDays === null} />
        <Checkbox
          label="Keep calls for ever"
          checked={draft.callDays === null}
          onChange={(event) => edit({ callDays: event.target.checked ? null : (latest.callDays ?? USUAL_CALL_DAYS) })}
        />
        {isShortened && (
          <Alert color="amber">Whatever is older than that will be deleted within an hour of saving, for good.</Alert>
        )}
        <SaveBar save={save} canSave={hasEdits} />
      </Stack>
    </Form>
  );
}
