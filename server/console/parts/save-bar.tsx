import { Button, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { hasStatus } from '../client/client.js';
import { notifyOfFailure } from '../client/queries.js';
import { Failure, Remedy } from './states.js';

interface Props {
  save: { error: unknown; isPending: boolean; reset: () => void };
  canSave: boolean;
  /** Lays the edits over what someone else has saved meanwhile. */
  onRebase?: () => Promise<void>;
  notice?: ReactNode;
  /** Other buttons. */
  children?: ReactNode;
}

/** The foot of a form, which stays in sight while the form scrolls. */
export function SaveBar({ save, canSave, onRebase, notice, children }: Props) {
  return (
    <Stack gap="xs" py="sm" className="save-bar">
      {notice}
      <Failure error={save.error}>
        {onRebase && hasStatus(save.error, 412) && (
          <Remedy onClick={() => void onRebase().then(save.reset, notifyOfFailure)}>
            Load the latest, and keep my edits
          </Remedy>
        )}
      </Failure>
      <Group gap="xs">
        <Button type="submit" disabled={!canSave} loading={save.isPending}>
          Save
        </Button>
        {children}
      </Group>
    </Stack>
  );
}
