import { createHash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { InputError } from '../errors.js';

export const MIN_TOKEN_LENGTH = 16;

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** Makes the file, readable by its owner alone, if there is none. */
export async function ensureTokenFile(path: string): Promise<string> {
  if (!existsSync(path)) await writeFile(path, `${newToken()}\n`, { mode: 0o600, flag: 'wx', flush: true });
  return readTokenFile(path);
}

export async function readTokenFile(path: string): Promise<string> {
  const token = (await readFile(path, 'utf8')).trim();
  if (token.length >= MIN_TOKEN_LENGTH) return token;
  throw new InputError(`${path} must hold at least ${MIN_TOKEN_LENGTH} characters; delete it to get a new token`);
}

/** RFC 6750 section 2.1. */
export function bearerToken(authorization: string | undefined): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
}

/** Tokens are stored and compared only as this. They are random, so a fast hash is enough. */
export function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}
