import { rest } from './client.js';

/** With no id, nothing is read. */
export function useEntry(id: string | null | undefined, options?: { gcTime: number }) {
  const params = { path: { id: id ?? '' } };
  return rest.useQuery('get', '/entries/{id}', { params }, { enabled: typeof id === 'string', ...options });
}
