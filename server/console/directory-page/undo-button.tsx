import { Checkbox } from '@mantine/core';
import { useState } from 'react';
import { client } from '../client/client.js';
import { ConfirmButton } from '../parts/confirm-button.js';

export function UndoButton({ id, onUndone }: { id: string; onUndone?: () => void }) {
  const [keepLaterChanges, setKeepLaterChanges] = useState(false);
  const undo = () =>
    client.POST('/imports/{id}/undo', { params: { path: { id }, query: { keepLaterChanges } } }).then(onUndone);
  return (
    <ConfirmButton size="xs" label="Undo" question="Undo this import?" doneMessage="The import is undone" action={undo}>
      The entries that it added, changed or removed go back to how they were.
      <Checkbox
        mt="md"
        label="Leave alone any that have been changed since"
        checked={keepLaterChanges}
        onChange={(event) => setKeepLaterChanges(event.target.checked)}
      />
    </ConfirmButton>
  );
}
