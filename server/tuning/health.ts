import Type, { type Static } from 'typebox';
import { findDialBar, type DialPolicy } from '../directory/dial-policy.js';
import type { Entry } from '../directory/entry.js';
import { fold, writtenNames } from '../directory/names.js';
import { guessedWords, soundsOf } from '../directory/sounds.js';
import { spokenForms } from '../directory/spoken-forms.js';
import { groupBy } from '../group-by.js';
import { entryReference, Text } from '../schema.js';
import { ALIKE_DISTANCE, alikePairs, nearestDistance } from './phone-distance.js';

/** The gravest first. */
export const FINDING_KINDS = [
  'no-number',
  'barred-number',
  'duplicate',
  'like-command',
  'sound-alike',
  'shared-number',
  'guessed-pronunciation',
] as const;

export const Finding = Type.Object({
  kind: Type.Enum(FINDING_KINDS),
  entries: Type.Array(Type.Object(entryReference)),
  message: Text,
});
export type Finding = Static<typeof Finding>;

export interface HealthContext {
  dialPolicy: DialPolicy;
  /** What callers say for yes, no and the operator. */
  commandPhrases: string[];
}

/** Everything in a directory that is likely to keep a caller from the right person. */
export function checkHealth(entries: Entry[], { dialPolicy, commandPhrases }: HealthContext): Finding[] {
  const formsOfEntries = entries.flatMap((entry) => spokenForms(entry).map((text) => ({ entry, text })));
  const forms = [...groupBy(formsOfEntries, ({ text }) => fold(text)).values()].map((uses) => ({
    entries: [...new Set(uses.map(({ entry }) => entry))],
    sounds: soundsOf(uses[0]!.text),
  }));
  const duplicates = findDuplicates(entries);
  return [
    ...entries.flatMap((entry) => checkEntryAlone(entry, dialPolicy)),
    ...duplicates,
    ...findCommandAlikes(forms, commandPhrases),
    ...findSoundAlikes(forms, new Set(duplicates.map(keyOf))),
    ...findSharedNumbers(entries),
  ].sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
}

interface Form {
  entries: Entry[];
  sounds: string[][];
}

function finding(kind: Finding['kind'], entries: Entry[], message: string): Finding {
  return { kind, entries: entries.map(({ id, name }) => ({ id, name })), message };
}

function keyOf({ entries }: Pick<Finding, 'entries'>): string {
  return entries
    .map(({ id }) => id)
    .sort()
    .join();
}

function checkEntryAlone(entry: Entry, dialPolicy: DialPolicy): Finding[] {
  const { extension, fallback, visibility } = entry;
  const guessed = guessedWords(entry).join(', ');
  const bars = [extension, fallback].flatMap(
    (destination) => (destination && findDialBar(destination, dialPolicy)) ?? [],
  );
  const found = bars.map((bar) => finding('barred-number', [entry], `${bar}.`));
  if (extension === null && visibility !== 'hidden') {
    found.push(finding('no-number', [entry], `It has no number, so its callers get ${fallback ?? 'the operator'}.`));
  }
  if (guessed) {
    const message = `The sound of ${guessed} is a guess. Listen to the name, and add a pronunciation if it is wrong.`;
    found.push(finding('guessed-pronunciation', [entry], message));
  }
  return found;
}

function findDuplicates(entries: Entry[]): Finding[] {
  const names = entries.flatMap((entry) => writtenNames(entry).map((name) => ({ entry, name })));
  const found = [...groupBy(names, ({ name }) => fold(name)).values()].flatMap((uses) => {
    const bearers = [...new Set(uses.map(({ entry }) => entry))];
    if (bearers.length < 2) return [];
    const canTellApart =
      new Set(bearers.map(({ department, site }) => [department, site].join('\n'))).size === bearers.length;
    const advice = canTellApart
      ? 'Callers are asked which one.'
      : 'Give each its own department or site, or remove one.';
    return finding('duplicate', bearers, `${bearers.length} entries go by ${uses[0]!.name}. ${advice}`);
  });
  return [...new Map(found.map((one) => [keyOf(one), one])).values()];
}

function findSoundAlikes(forms: Form[], duplicateKeys: Set<string>): Finding[] {
  const nearest = new Map<string, { entries: Entry[]; distance: number }>();
  for (const [one, other, distance] of alikePairs(forms)) {
    // One entry stands for each name's bearers, who are reported as duplicates already.
    const entries = [one.entries[0]!, other.entries.find((entry) => !one.entries.includes(entry))].filter(
      (entry) => !!entry,
    );
    const key = keyOf({ entries });
    if (entries.length < 2 || duplicateKeys.has(key) || distance >= (nearest.get(key)?.distance ?? Infinity)) continue;
    nearest.set(key, { entries: [...new Set([...one.entries, ...other.entries])], distance });
  }
  return [...nearest.values()]
    .sort((a, b) => a.distance - b.distance)
    .map(({ entries, distance }) => {
      const names = [...new Set(entries.map(({ name }) => name))].join(' and ');
      return finding(
        'sound-alike',
        entries,
        `${names} sound ${distance === 0 ? 'the same' : 'alike'} (phone distance ${distance}).`,
      );
    });
}

function findCommandAlikes(forms: Form[], phrases: string[]): Finding[] {
  const commands = phrases.map((phrase) => ({ phrase, sounds: soundsOf(phrase) }));
  const maxPhones = Math.max(...commands.flatMap(({ sounds }) => sounds.map(({ length }) => length))) + ALIKE_DISTANCE;
  return forms.flatMap(({ entries, sounds }) => {
    const short = sounds.filter(({ length }) => length <= maxPhones);
    const command = commands.find((one) => nearestDistance(short, one.sounds) <= ALIKE_DISTANCE);
    if (!command) return [];
    return finding(
      'like-command',
      entries,
      `One of its names sounds like the command "${command.phrase}". Make it longer.`,
    );
  });
}

function findSharedNumbers(entries: Entry[]): Finding[] {
  return [...groupBy(entries, ({ extension }) => extension)].flatMap(([extension, sharers]) => {
    if (extension === null || sharers.length < 2) return [];
    return finding('shared-number', sharers, `${sharers.length} entries have the number ${extension}.`);
  });
}
