import { dirname, resolve } from 'node:path';
import { InputError } from '../errors.js';
import { readTable } from '../table.js';

export interface Clip {
  /** The manifest and its line, to start an error message with. */
  place: string;
  path: string;
  set: string;
  condition: string;
  /** These two are for training, and may be empty. */
  speaker: string;
  text: string;
  /** What was said: an entry's id, a command, or neither. */
  expected: { kind: 'listed' | 'command'; value: string } | { kind: 'nothing' | 'unlisted' };
}

const COMMANDS = ['yes', 'no', 'operator'];

/** Reads a list of recordings. Their paths count from the manifest's own folder. */
export async function readManifest(
  path: string,
  entryIds: ReadonlySet<string>,
  label: 'expected' | 'text' = 'expected',
): Promise<Clip[]> {
  const rows = await readTable(path, ['path', label]);
  if (rows.length === 0) throw new InputError(`${path}: the manifest lists no clips`);
  return rows.map(({ place, cells }) => {
    if (!cells.path) throw new InputError(`${place}: path is empty`);
    return {
      place,
      path: resolve(dirname(path), cells.path),
      set: cells.set ?? 'all',
      condition: cells.condition ?? 'all',
      speaker: cells.speaker ?? '',
      text: cells.text ?? '',
      expected: readExpected(cells.expected ?? '', entryIds),
    };
  });
}

function readExpected(value: string, entryIds: ReadonlySet<string>): Clip['expected'] {
  if (entryIds.has(value)) return { kind: 'listed', value };
  if (COMMANDS.includes(value.toLowerCase())) return { kind: 'command', value: value.toLowerCase() };
  return { kind: value === '' ? 'nothing' : 'unlisted' };
}
