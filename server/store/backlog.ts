import { existsSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** However little a file holds. */
const BLOCK_BYTES = 4096;
const FILE_NAME = /^(\d+)\.json$/;

export interface BacklogLimits {
  totalBytes: number;
  /** It is reached only when the disk takes nothing. */
  memoryBytes: number;
}

interface Item {
  number: number;
  bytes: number;
  addedMs: number;
  /** Until it is on disk. */
  text?: string;
}

/** Texts that wait, in order, for the database: in memory, or once they are spilled, in files that outlast the process. */
export class Backlog {
  readonly #folder: string;
  readonly #limits: BacklogLimits;
  readonly #items: Item[];
  readonly #inMemory = new Set<Item>();
  #bytes: number;
  #lastNumber: number;
  #spilling: Promise<void> | undefined;

  private constructor(folder: string, limits: BacklogLimits, items: Item[]) {
    this.#folder = folder;
    this.#limits = limits;
    this.#items = items;
    this.#bytes = totalBytesOf(items);
    this.#lastNumber = items.at(-1)?.number ?? 0;
  }

  /** Takes up what an earlier run left. */
  static async open(folder: string, limits: BacklogLimits): Promise<Backlog> {
    const items: Item[] = [];
    for (const name of existsSync(folder) ? await readdir(folder) : []) {
      const [path, number] = [join(folder, name), FILE_NAME.exec(name)?.[1]];
      if (number) items.push({ number: Number(number), bytes: onDisk((await stat(path)).size), addedMs: -Infinity });
      else if (name.endsWith('.draft')) await rm(path);
    }
    return new Backlog(
      folder,
      limits,
      items.sort((a, b) => a.number - b.number),
    );
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** How long the oldest text has waited. */
  get waitMs(): number {
    return this.#items[0] ? performance.now() - this.#items[0].addedMs : 0;
  }

  /** Says false if there is no room. */
  add(text: string): boolean {
    const bytes = onDisk(Buffer.byteLength(text));
    const { totalBytes, memoryBytes } = this.#limits;
    if (this.#bytes + bytes > totalBytes || totalBytesOf([...this.#inMemory]) + bytes > memoryBytes) return false;
    const item = { number: ++this.#lastNumber, bytes, addedMs: performance.now(), text };
    this.#items.push(item);
    this.#inMemory.add(item);
    this.#bytes += bytes;
    return true;
  }

  /** Only while there is one. */
  async readOldest(): Promise<string> {
    const item = this.#items[0]!;
    return item.text ?? readFile(this.#pathOf(item), 'utf8');
  }

  async removeOldest(): Promise<void> {
    const item = this.#items[0]!;
    // Or its file could appear after it has gone, and be taken up again by the next run.
    while (this.#spilling && this.#inMemory.has(item)) await this.#spilling.catch(() => undefined);
    if (!this.#inMemory.delete(item)) await rm(this.#pathOf(item), { force: true });
    this.#items.shift();
    this.#bytes -= item.bytes;
  }

  /** Resolves when everything is on disk. */
  async spill(): Promise<void> {
    while (this.#inMemory.size > 0) {
      await (this.#spilling ??= this.#spillOldest().finally(() => (this.#spilling = undefined)));
    }
  }

  async #spillOldest(): Promise<void> {
    const [item] = this.#inMemory;
    const path = this.#pathOf(item!);
    const draft = `${path}.draft`;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    try {
      await writeFile(draft, item!.text!, { mode: 0o600, flush: true });
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
    this.#inMemory.delete(item!);
    delete item!.text;
    const folder = await open(this.#folder);
    await folder.sync().finally(() => folder.close());
  }

  #pathOf({ number }: Item): string {
    return join(this.#folder, `${number}.json`);
  }
}

const onDisk = (bytes: number) => Math.max(1, Math.ceil(bytes / BLOCK_BYTES)) * BLOCK_BYTES;
const totalBytesOf = (items: Item[]) => items.reduce((sum, { bytes }) => sum + bytes, 0);
