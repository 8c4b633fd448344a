import { InputError, messageOf } from '../../errors.js';
import { formatList } from './cells.js';
import { keyOf } from './columns.js';

/** The fields of each record in a list, or in an object that holds one list, as our export and Microsoft Graph do. */
export function parseJsonRecords(text: string, fileName: string): [string, string][][] {
  const document = parse(text, fileName);
  const lists = Array.isArray(document) ? [document] : Object.values(document).filter(Array.isArray);
  const [records, ...others] = lists.filter((list: unknown[]) => list.every(isObject));
  if (!records || others.length > 0) {
    throw new InputError(`${fileName}: it must be a list of objects, or an object that holds one such list`);
  }
  const { total, '@odata.nextLink': nextPage } = document as Record<string, unknown>;
  if (nextPage !== undefined || Number(total) > records.length) {
    throw new InputError(`${fileName}: it is only one page of a longer list; export the whole`);
  }
  return records.map((record) => Object.entries(record).map(([key, value]) => [key, cellOf(key, value)]));
}

function parse(text: string, fileName: string): object {
  try {
    return JSON.parse(text) as object;
  } catch (error) {
    // The parser's own message may quote the text, which may hold a password.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? '' : `:${text.slice(0, Number(position)).split('\n').length}`;
    throw new InputError(
      `${fileName}${line}: it is not valid JSON; look for a comment, a stray comma or a missing end`,
    );
  }
}

function cellOf(key: string, value: unknown): string {
  if (value === null) return '';
  if (!Array.isArray(value)) return typeof value === 'string' ? value : JSON.stringify(value);
  const items = value.map((item) => cellOf(key, item));
  return keyOf(key) === 'businessphones' ? (items[0] ?? '') : formatList(items);
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
