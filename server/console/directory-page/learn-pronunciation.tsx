import { Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { client, dataOf } from '../client/client.js';
import { fileBody } from '../client/files.js';
import { Failure, Loading } from '../parts/states.js';
import { MAX_NAME_MS } from '../sound/limits.js';
import { RecordingInput } from '../sound/recording-input.js';

/** `onLearned` gets a pronunciation for each word that was said in a new way. */
export function LearnPronunciation({ id, onLearned }: { id: string; onLearned: (pronunciations: string[]) => void }) {
  const learn = useMutation({
    mutationFn: (wav: Blob) =>
      dataOf(client.POST('/entries/{id}/pronunciation-suggestions', { params: { path: { id } }, ...fileBody(wav) })),
    onSuccess: ({ pronunciations }) => onLearned(pronunciations),
  });
  return (
    <>
      <Group gap="xs">
        <RecordingInput label="Learn it from my voice" maxMs={MAX_NAME_MS} onWav={learn.mutate} />
      </Group>
      {learn.isPending && <Loading>Listening to the recording…</Loading>}
      <Failure error={learn.error} />
      {learn.data && (
        <Text role="status">
          {learn.data.pronunciations.length > 0
            ? 'What was learned is in the list above. Hear it, then save.'
            : 'That way of saying it is known already.'}
        </Text>
      )}
    </>
  );
}
