import { Group } from '@mantine/core';
import { client, dataOf } from '../client/client.js';
import { fileBody } from '../client/files.js';
import type { Entry } from '../client/types.js';
import { useIsAdmin } from '../client/user.js';
import { Topic } from '../parts/page.js';
import { MAX_NAME_MS } from '../sound/limits.js';
import { RecordingControls } from '../sound/recording-controls.js';
import { HearEntry } from './hear-entry.js';

interface Props {
  entry: Entry;
  etag: string | undefined;
  onChanged: (entry: Entry) => void;
}

export function RecordedName({ entry: { id, name, hasRecording }, etag, onChanged }: Props) {
  const isAdmin = useIsAdmin();
  const params = { path: { id }, header: { 'if-match': etag } };
  const status = hasRecording
    ? 'Callers hear a recording of this name.'
    : 'Callers hear the synthetic voice say this name.';
  const hear = hasRecording && <HearEntry id={id} name={name} label="Hear the recording" />;
  return (
    <Topic title="Recorded name" hint={isAdmin ? `${status} A new recording is saved at once.` : status}>
      {isAdmin ? (
        <RecordingControls
          label="Record the name"
          maxMs={MAX_NAME_MS}
          hasRecording={hasRecording}
          save={(wav) => dataOf(client.PUT('/entries/{id}/recording', { params, ...fileBody(wav) })).then(onChanged)}
          remove={() => dataOf(client.DELETE('/entries/{id}/recording', { params })).then(onChanged)}
        >
          {hear}
        </RecordingControls>
      ) : (
        <Group>{hear}</Group>
      )}
    </Topic>
  );
}
