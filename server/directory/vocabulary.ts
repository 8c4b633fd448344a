import { mapGradually } from '../gradually.js';
import type { Entry } from './entry.js';
import { fold, nameParts, writtenNames } from './names.js';
import { spokenForms, waysToSay } from './spoken-forms.js';
import { nicknamesOf, ORDINARY_WORDS } from './word-lists.js';

const PART_KINDS = ['firstName', 'nickname', 'surname', 'department'] as const;
type PartKind = (typeof PART_KINDS)[number];

interface Part {
  kind: PartKind;
  spokenForms: string[];
  isOrdinaryWord: boolean;
  entries: number[];
}

/** All that callers may say for a list of entries. An entry is known by its index in the list. */
export interface Vocabulary {
  spokenForms: string[][];
  parts: Part[];
  /** The people whose whole name sounds like ordinary words. */
  ordinaryNames: number[];
}

export async function vocabularyOf(entries: readonly Entry[]): Promise<Vocabulary> {
  const parts = new Map<string, Part>();
  const ordinaryNames: number[] = [];
  let index = 0;

  function addPart(kind: PartKind, text: string, entry: Entry): void {
    const folded = fold(text);
    if (isInitial(folded)) return;
    const key = `${kind} ${folded}`;
    let part = parts.get(key);
    if (!part) {
      part = { kind, spokenForms: waysToSay(text, entry), isOrdinaryWord: ORDINARY_WORDS.has(folded), entries: [] };
      parts.set(key, part);
    } else {
      const ways = waysToSay(text, entry);
      if (ways.length > 1) part.spokenForms = [...new Set([...ways, ...part.spokenForms])];
    }
    part.entries.push(index);
  }

  const forms = await mapGradually(entries, (entry) => {
    for (const kind of PART_KINDS) for (const text of writtenParts(entry, kind)) addPart(kind, text, entry);
    if (soundsOrdinary(entry)) ordinaryNames.push(index);
    index++;
    return spokenForms(entry);
  });
  return { spokenForms: forms, parts: [...parts.values()], ordinaryNames };
}

/** What a caller may say when asked for the first name. */
export function firstNameForms(entry: Entry): string[] {
  const texts = [...writtenParts(entry, 'firstName'), ...writtenParts(entry, 'nickname')];
  const names = texts.filter((text) => !isInitial(fold(text)));
  return [...names.flatMap((text) => waysToSay(text, entry)), ...spokenForms(entry)];
}

function writtenParts(entry: Entry, kind: PartKind): string[] {
  const name = nameParts(entry);
  return name ? [...new Set(PART_READERS[kind](entry, name))] : [];
}

function isInitial(folded: string): boolean {
  return folded.length < 2;
}

const PART_READERS: Record<PartKind, (entry: Entry, name: { first: string; last: string }) => string[]> = {
  // "Maggie" too, from the alias "Maggie Sullivan".
  firstName: ({ aliases }, { first, last }) => [
    first,
    ...aliases.filter((alias) => alias.endsWith(` ${last}`)).map((alias) => alias.slice(0, -last.length - 1)),
  ],
  nickname(entry, name) {
    const written = PART_READERS.firstName(entry, name);
    return nicknamesOf(fold(name.first)).filter((nickname) => !written.includes(nickname));
  },
  // Callers give one half of a double surname as often as both.
  surname: ({ formerNames }, { last }) => [
    last,
    ...last.split('-'),
    ...formerNames.filter((text) => !text.includes(' ')),
  ],
  department: ({ department }) => (department ? [department] : []),
};

function soundsOrdinary(entry: Entry): boolean {
  const isOrdinary = (name: string) =>
    fold(name)
      .split(' ')
      .every((word) => ORDINARY_WORDS.has(word));
  return entry.kind === 'person' && writtenNames(entry).some(isOrdinary);
}
