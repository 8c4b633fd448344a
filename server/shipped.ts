import { join } from 'node:path';

/** The path of a file that ships with the package. Holds from both `server/` and its build, `dist/`. */
export function shippedPath(relativePath: string): string {
  return join(import.meta.dirname, '..', relativePath);
}
