import { Anchor } from '@mantine/core';
import { createHashRouter, Navigate } from 'react-router';
import { CallPage } from './calls-page/call-page.js';
import { CallsPage } from './calls-page/calls-page.js';
import { DirectoryPage } from './directory-page/directory-page.js';
import { EntriesTab } from './directory-page/entries-tab.js';
import { HealthTab } from './directory-page/health-tab.js';
import { ImportTab } from './directory-page/import-tab.js';
import { AdminsOnly } from './parts/admins-only.js';
import { TextLink } from './parts/links.js';
import { Page } from './parts/page.js';
import { Empty, Loading } from './parts/states.js';
import { ReviewPage } from './review-page/review-page.js';
import { SETTINGS_TABS, SettingsPage } from './settings-page/settings-page.js';
import { Shell } from './shell.js';
import { TryPage } from './try-page/try-page.js';

const crashed = (
  <Page title="This page failed">
    <Empty title="It could not be shown">
      The server may have been stopped or upgraded. <Anchor href="./">Load the console again</Anchor>.
    </Empty>
  </Page>
);

const notFound = (
  <Page title="No such page">
    <Empty title="The address is wrong">
      <TextLink to="/">Go to the first page</TextLink>.
    </Empty>
  </Page>
);

const pages = [
  { index: true, Component: TryPage },
  { path: 'calls', Component: CallsPage },
  { path: 'calls/:id', Component: CallPage },
  { path: 'review', Component: ReviewPage },
  {
    path: 'directory',
    Component: DirectoryPage,
    children: [
      { index: true, Component: EntriesTab },
      { path: 'health', Component: HealthTab },
      { Component: AdminsOnly, children: [{ path: 'import', Component: ImportTab }] },
    ],
  },
  // The charts are half of all the code, so they are fetched only when wanted.
  {
    path: 'overview',
    lazy: { Component: async () => (await import('./overview-page/overview-page.js')).OverviewPage },
  },
  {
    path: 'settings',
    Component: SettingsPage,
    children: [
      { index: true, element: <Navigate to={SETTINGS_TABS[0]!.path} replace /> },
      { Component: AdminsOnly, children: SETTINGS_TABS.map(({ path, Component }) => ({ path, Component })) },
    ],
  },
  { path: '*', element: notFound },
];

/** What follows "#" never reaches a server, so no proxy logs a caller's number from a filter. */
export const router = createHashRouter([
  { Component: Shell, HydrateFallback: Loading, children: [{ errorElement: crashed, children: pages }] },
]);
