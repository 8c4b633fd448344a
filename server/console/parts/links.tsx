import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { createSearchParams, Link, type To } from 'react-router';

export function TextLink({ to, children }: { to: To; children: ReactNode }) {
  return (
    <Anchor component={Link} to={to}>
      {children}
    </Anchor>
  );
}

export const callPath = (id: string) => `/calls/${encodeURIComponent(id)}`;

export const withQuery = (path: string, query: Record<string, string>) =>
  `${path}?${createSearchParams(query).toString()}`;
