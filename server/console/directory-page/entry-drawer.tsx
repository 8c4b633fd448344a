import { Drawer } from '@mantine/core';
import { useNavigate } from 'react-router';
import { useEntry } from '../client/use-entry.js';
import { useIsAdmin } from '../client/user.js';
import { Loaded } from '../parts/states.js';
import { SAVED } from '../parts/use-unsaved-warning.js';
import { EntryForm } from './entry-form.js';
import { useEntryAddress } from './use-entry-address.js';

export function EntryDrawer() {
  const { openId, newName, focusedField, linkTo } = useEntryAddress();
  const navigate = useNavigate();
  const isAdding = useIsAdmin() && newName !== null;
  const entry = useEntry(openId, { gcTime: 0 });
  const close = () => void navigate(linkTo(), { replace: true });
  const form = { focusedField, onCancel: close, onDone: () => void navigate(linkTo(), { replace: true, ...SAVED }) };
  return (
    <Drawer
      // Only once there is something to show, so that the field at fault can take the focus.
      opened={isAdding || (openId !== null && !entry.isPending)}
      onClose={close}
      title={isAdding ? 'Add an entry' : (entry.data?.name ?? 'Entry')}
    >
      {isAdding ? (
        <EntryForm {...form} focusedField="name" newName={newName} />
      ) : (
        <Loaded query={entry}>{(latest) => <EntryForm {...form} key={latest.id} latest={latest} />}</Loaded>
      )}
    </Drawer>
  );
}
