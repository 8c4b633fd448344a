import { Button, Group, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useRef, useState } from 'react';
import { MAX_SHOWN_CANDIDATES } from '../call-parts/hearing.js';
import { meantBy } from '../call-parts/wording.js';
import { client } from '../client/client.js';
import { useChange } from '../client/queries.js';
import type { Call, Sent, Speech } from '../client/types.js';
import { useEntry } from '../client/use-entry.js';
import { useIsAdmin } from '../client/user.js';
import { EntryPicker } from '../parts/entry-picker.js';
import { Form } from '../parts/form.js';
import { TextLink, withQuery } from '../parts/links.js';
import { Section } from '../parts/page.js';
import { Failure } from '../parts/states.js';
import { useHotkeyField } from './hotkey-field.js';
import { KeyButton } from './key-button.js';

interface Props {
  call: Call;
  turn: number | undefined;
  candidates: Speech['candidates'];
  onLabelled: () => void;
}

export function WhoWasMeant({ call: { id, label }, turn, candidates, onLabelled }: Props) {
  const isAdmin = useIsAdmin();
  const [unlistedName, setUnlistedName] = useState('');
  const verdict = useRef<HTMLParagraphElement>(null);
  const params = { path: { id } };
  const setLabel = useChange(async (body: Sent<'/calls/{id}/label', 'put'>) => {
    await client.PUT('/calls/{id}/label', { params, body: { ...body, turn } });
    onLabelled();
    // Out of any text field, so that the keys work again.
    verdict.current?.focus();
  });
  const removeLabel = useChange(() => client.DELETE('/calls/{id}/label', { params }));
  const search = useHotkeyField('s');
  const unlisted = useHotkeyField('u');

  return (
    <Section title="2. Who was meant?">
      <Group gap="xs">
        {candidates.slice(0, MAX_SHOWN_CANDIDATES).map((candidate, rank) => (
          <KeyButton
            key={candidate.id}
            hotkey={String(rank + 1)}
            isChosen={label?.entryId === candidate.id}
            onPress={() => setLabel.mutate({ entryId: candidate.id })}
          >
            {candidate.name}
            {candidates.some((other) => other !== candidate && other.name === candidate.name) && (
              <Place id={candidate.id} />
            )}
          </KeyButton>
        ))}
        <KeyButton
          hotkey="o"
          isChosen={label?.meant === 'operator'}
          onPress={() => setLabel.mutate({ meant: 'operator' })}
        >
          The operator
        </KeyButton>
        <KeyButton hotkey="n" isChosen={label?.meant === 'nobody'} onPress={() => setLabel.mutate({ meant: 'nobody' })}>
          Nobody
        </KeyButton>
      </Group>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <EntryPicker
          label="Someone else in the directory"
          {...search}
          onPick={(entry) => setLabel.mutate({ entryId: entry.id })}
        />
        <Form onSubmit={() => setLabel.mutate({ meant: 'unlisted', name: unlistedName.trim() || undefined })}>
          <TextInput
            label="Someone who is not listed"
            placeholder="Their name, then Enter"
            maxLength={100}
            {...unlisted}
            value={unlistedName}
            onChange={(event) => setUnlistedName(event.target.value)}
          />
        </Form>
      </SimpleGrid>
      <Failure error={setLabel.error ?? removeLabel.error} />
      <Group gap="xs" mih={26}>
        <Text role="status" ref={verdict} tabIndex={-1} c={label ? undefined : 'dimmed'} miw={0}>
          {label ? (
            <>
              Meant: <b>{meantBy(label)}</b>, says {label.by}.
            </>
          ) : (
            'Your choice is saved at once.'
          )}
        </Text>
        {isAdmin && label?.meant === 'unlisted' && (
          <TextLink to={withQuery('/directory', { add: label.name ?? '' })}>Add them to the directory</TextLink>
        )}
        {label && (
          <Button size="compact-sm" variant="subtle" onClick={() => removeLabel.mutate()}>
            Undo
          </Button>
        )}
      </Group>
    </Section>
  );
}

/** Tells namesakes apart. */
function Place({ id }: { id: string }) {
  const { data: entry } = useEntry(id);
  return entry && `, ${[entry.department, entry.site, entry.extension].filter(Boolean).join(', ')}`;
}
