import { isAscii, isUtf8 } from 'node:buffer';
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

export function decodeText(bytes: Buffer, fileName: string, encoding = detectEncoding(bytes)) {
  const refusal = `${fileName}: ${encoding} is not a known encoding; save it as UTF-8`;
  if (!iconv.encodingExists(encoding)) throw new InputError(refusal, 'encoding');
  return { text: iconv.decode(bytes, encoding), encoding };
}

/** Guessing reads the whole file once for each code page, so it is left for those that need it. */
function detectEncoding(bytes: Buffer): string {
  // UTF-16 with no byte order mark, and ISO 2022, can be well-formed UTF-8 too.
  const isPlain = isUtf8(bytes) && !bytes.includes('\0') && !bytes.includes('\x1b');
  if (isPlain) return isAscii(bytes) ? 'ASCII' : 'UTF-8';
  return chardet.detect(bytes) ?? 'UTF-8';
}
