import { readFile, stat } from 'node:fs/promises';
import chardet from 'chardet';
import iconv from 'iconv-lite';
import { InputError, messageOf } from './errors.js';
import { MAX_FILE_BYTES } from './file-limit.js';

export async function readUserFile(path: string, maxBytes = MAX_FILE_BYTES): Promise<Buffer> {
  try {
    if ((await stat(path)).size > maxBytes) throw new Error(`it is over ${maxBytes / 1e6} MB`);
    return await readFile(path);
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

export async function readUserText(path: string): Promise<string> {
  return decodeText(await readUserFile(path), path).text;
}

export function decodeText(bytes: Buffer, fileName: string, encoding: string = chardet.detect(bytes) ?? 'UTF-8') {
  const refusal = `${fileName}: ${encoding} is not a known encoding; save it as UTF-8`;
  if (!iconv.encodingExists(encoding)) throw new InputError(refusal, 'encoding');
  return { text: iconv.decode(bytes, encoding), encoding };
}
