import { Button, Paper } from '@mantine/core';
import { Plus } from 'lucide-react';
import { Link } from 'react-router';
import { client } from '../client/client.js';
import { useIsAdmin } from '../client/user.js';
import { DownloadButton } from '../parts/download-button.js';
import { Page } from '../parts/page.js';
import { RouteTabs } from '../parts/route-tabs.js';
import { EntryDrawer } from './entry-drawer.js';
import { useEntryAddress } from './use-entry-address.js';

const TABS = [
  { path: '/directory', label: 'Entries' },
  { path: '/directory/health', label: 'Health' },
];
const IMPORT_TAB = { path: '/directory/import', label: 'Import' };

const exportWorkbook = () =>
  client.GET('/exports/directory', { params: { query: { format: 'xlsx' } }, parseAs: 'blob' });

export function DirectoryPage() {
  const isAdmin = useIsAdmin();
  const { linkTo } = useEntryAddress();
  return (
    <Page
      title="Directory"
      hint={
        isAdmin
          ? 'Everyone whom callers can ask for. A change counts from the next call.'
          : 'Everyone whom callers can ask for. Only an admin can change it.'
      }
      actions={
        isAdmin && (
          <>
            <DownloadButton fileName="directory.xlsx" request={exportWorkbook}>
              Export
            </DownloadButton>
            <Button component={Link} to={linkTo({ add: '' })} leftSection={<Plus size={16} />}>
              Add an entry
            </Button>
          </>
        )
      }
    >
      <Paper withBorder p="md" pt="xs">
        <RouteTabs tabs={isAdmin ? [...TABS, IMPORT_TAB] : TABS} />
      </Paper>
      <EntryDrawer />
    </Page>
  );
}
