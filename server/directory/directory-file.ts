import { InputError, messageOf } from '../errors.js';
import { readTable } from '../table.js';
import { checkEntry, MAX_ENTRIES, type Entry } from './entry.js';

/** Reads a directory CSV whole, or names the first line that is wrong. */
export async function readDirectoryFile(path: string): Promise<Entry[]> {
  const rows = await readTable(path, ['id', 'name', 'extension']);
  if (rows.length === 0) throw new InputError(`${path}: there are no entries under the header`);
  if (rows.length > MAX_ENTRIES) throw new InputError(`${path}: a directory holds at most ${MAX_ENTRIES} entries`);
  const ids = new Set<string>();
  return rows.map(({ place, cells }) => {
    try {
      const entry = checkEntry({
        id: cells.id,
        name: tidy(cells.name),
        extension: cells.extension,
        department: tidy(cells.department) || null,
        aliases: (cells.aliases ?? '').split(/[;|]/).map(tidy).filter(Boolean),
      });
      if (ids.has(entry.id)) throw new InputError(`the id ${entry.id} is used twice`);
      ids.add(entry.id);
      return entry;
    } catch (error) {
      throw new InputError(`${place}: ${messageOf(error)}`);
    }
  });
}

function tidy(text = ''): string {
  return text.normalize('NFC').replace(/\s+/g, ' ').trim();
}
