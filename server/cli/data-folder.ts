import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '../errors.js';
import type { Settings } from './settings.js';

export function databaseLocation(settings: Settings): string {
  return settings.DATABASE_URL ?? sqlitePath(settings);
}

export function sqlitePath({ DATA_DIR }: Settings): string {
  return join(DATA_DIR, 'putthrough.db');
}

export function waitingCallsFolder({ DATA_DIR }: Settings): string {
  return join(DATA_DIR, 'waiting-calls');
}

export function voicesFolder({ DATA_DIR }: Settings): string {
  return join(DATA_DIR, 'voices');
}

/** From here on, files are made for their owner alone: the database and its journal hold callers' numbers. */
export async function prepareDataFolder({ DATA_DIR }: Settings): Promise<void> {
  process.umask(0o077);
  await mkdir(DATA_DIR, { recursive: true }).catch((error: unknown) => {
    throw new InputError(`Cannot make PUTTHROUGH_DATA_DIR: ${messageOf(error)}`);
  });
}
