import { Paper } from '@mantine/core';
import { Page } from '../parts/page.js';
import { RouteTabs } from '../parts/route-tabs.js';
import { AuditTab } from './audit-tab.js';
import { GrammarTab } from './grammar-tab.js';
import { LinesTab } from './lines-tab.js';
import { PromptsTab } from './prompts-tab.js';
import { RecordingTab } from './recording-tab.js';
import { TokensTab } from './tokens-tab.js';

export const SETTINGS_TABS = [
  { path: '/settings/lines', label: 'Lines', Component: LinesTab },
  { path: '/settings/prompts', label: 'Prompts', Component: PromptsTab },
  { path: '/settings/grammar', label: 'Grammar', Component: GrammarTab },
  { path: '/settings/recording', label: 'Recording', Component: RecordingTab },
  { path: '/settings/tokens', label: 'Tokens', Component: TokensTab },
  { path: '/settings/audit', label: 'Audit trail', Component: AuditTab },
];

export function SettingsPage() {
  return (
    <Page title="Settings" hint="A change counts from the next call, with no restart.">
      <Paper withBorder p="md" pt="xs">
        <RouteTabs tabs={SETTINGS_TABS} />
      </Paper>
    </Page>
  );
}
