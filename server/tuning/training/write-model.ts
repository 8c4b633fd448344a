import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../../errors.js';

/** The contents of a model folder, by file name. */
export type ModelFiles = Record<string, Buffer | string>;

export function checkIsNew(folder: string): void {
  if (existsSync(folder)) throw new InputError(`${folder} already exists; give a new folder, so that no model is lost`);
}

/** The folder appears whole or not at all. */
export async function writeModel(folder: string, files: ModelFiles): Promise<void> {
  const draft = `${resolve(folder)}.${process.pid}.part`;
  try {
    await mkdir(draft, { recursive: true });
    for (const [name, content] of Object.entries(files)) await writeFile(join(draft, name), content);
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true }).catch(() => undefined);
    throw new InputError(`Cannot write ${folder}: ${messageOf(error)}`);
  }
}
