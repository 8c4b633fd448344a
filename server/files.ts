import { readFile, stat } from 'node:fs/promises';
import chardet from 'chardet';
import iconv from 'iconv-lite';
import { InputError, messageOf } from './errors.js';

const MAX_FILE_MEGABYTES = 50;

export async function readUserFile(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size > MAX_FILE_MEGABYTES * 1e6) throw new Error(`it is over ${MAX_FILE_MEGABYTES} MB`);
    return await readFile(path);
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

export async function readUserText(path: string): Promise<string> {
  const bytes = await readUserFile(path);
  const encoding = chardet.detect(bytes) ?? 'UTF-8';
  if (iconv.encodingExists(encoding)) return iconv.decode(bytes, encoding);
  throw new InputError(`Cannot read ${path}: save it as UTF-8`);
}
