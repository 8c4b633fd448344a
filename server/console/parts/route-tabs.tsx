import { Tabs } from '@mantine/core';
import { Outlet, useLocation, useNavigate } from 'react-router';
import classes from './route-tabs.module.css';

/** Tabs that each have an address. The open one is the route's child. */
export function RouteTabs({ tabs }: { tabs: { path: string; label: string }[] }) {
  const navigate = useNavigate();
  const { pathname } = useLocation();
  return (
    <Tabs value={pathname} onChange={(path) => void navigate(path!)}>
      <Tabs.List mb="md" className={classes.tabs}>
        {tabs.map(({ path, label }) => (
          <Tabs.Tab key={path} value={path}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={pathname}>
        <Outlet />
      </Tabs.Panel>
    </Tabs>
  );
}
