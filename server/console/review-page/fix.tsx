import { Button, Group, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { TurnKey } from '../call-parts/use-call.js';
import { client, dataOf } from '../client/client.js';
import { useEntry } from '../client/use-entry.js';
import { Form } from '../parts/form.js';
import { TextLink, withQuery } from '../parts/links.js';
import { Section } from '../parts/page.js';
import { Failure, Loaded } from '../parts/states.js';
import { useHotkeyField } from './hotkey-field.js';
import { KeyButton } from './key-button.js';
import { Proposal, type Addition } from './proposal.js';

export function Fix({ entryId, audio }: { entryId: string; audio: TurnKey | undefined }) {
  const query = useEntry(entryId);
  const [alias, setAlias] = useState('');
  const [proposal, setProposal] = useState<{ addition: Addition; attempt: number }>();
  const propose = (addition: Addition) => setProposal((last) => ({ addition, attempt: (last?.attempt ?? 0) + 1 }));
  const learn = useMutation({
    async mutationFn(path: TurnKey) {
      setProposal(undefined);
      const request = client.POST('/calls/{id}/turns/{turn}/pronunciation-suggestions', {
        params: { path },
        body: { entryId },
      });
      const { pronunciations } = await dataOf(request);
      if (pronunciations.length > 0) propose({ field: 'pronunciations', texts: pronunciations });
      return pronunciations;
    },
  });
  const aliasField = useHotkeyField('a');
  const tryAlias = () => {
    learn.reset();
    propose({ field: 'aliases', texts: [alias.trim()] });
    aliasField.ref.current?.blur();
  };
  return (
    <Section
      title="3. Fix it"
      hint="Nothing changes until you have seen what it fixes and breaks."
      actions={<TextLink to={withQuery('/directory', { entry: entryId })}>Open the entry</TextLink>}
    >
      <Loaded query={query}>
        {(entry) => (
          <>
            <Form onSubmit={tryAlias}>
              <Group gap="xs" align="flex-end">
                <TextInput
                  flex="1 1 12rem"
                  label="Another name that the caller used"
                  description={entry.aliases.length > 0 && `Known already: ${entry.aliases.join(', ')}`}
                  required
                  withAsterisk={false}
                  maxLength={100}
                  {...aliasField}
                  value={alias}
                  onChange={(event) => {
                    setAlias(event.target.value);
                    learn.reset();
                    setProposal(undefined);
                  }}
                />
                <Button type="submit" variant="default">
                  Try this alias
                </Button>
              </Group>
            </Form>
            {audio && (
              <Group gap="xs">
                <KeyButton hotkey="l" loading={learn.isPending} onPress={() => learn.mutate(audio)}>
                  Learn the pronunciation
                </KeyButton>
                <Text role="status" c={learn.data ? undefined : 'dimmed'} flex="1 1 12rem">
                  {describeLearned(learn.data)}
                </Text>
              </Group>
            )}
            <Failure error={learn.error} />
            {proposal && <Proposal key={proposal.attempt} entry={entry} addition={proposal.addition} audio={audio} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function describeLearned(pronunciations: string[] | undefined): string {
  if (!pronunciations) return 'If they said the listed name, in a way that was not expected.';
  return pronunciations.length > 0
    ? `Heard ${pronunciations.join('; ')}`
    : 'They said it in a way that is known already.';
}
