import type { Entry } from '../../directory/entry.js';
import { fold, nameParts } from '../../directory/names.js';
import type { Subject } from '../script.js';
import { getHelp, say } from './moves.js';
import { TRAITS, type DialogueState, type Move, type Offer, type Trait } from './state.js';

// Finding out which of several entries the caller wants.

const LIST_PROMPTS = ['firstChoice', 'secondChoice', 'thirdChoice'] as const;
/** Anything longer may be a private number, and is not read out. */
const SHORT_EXTENSION = /^\d{1,6}$/;

/** Asks about the first of `entries`. The rest follow if the answer is no. */
export function confirm(state: DialogueState, entries: Entry[], offer: Offer, group = entries): Move {
  const [entry, ...others] = entries as [Entry, ...Entry[]];
  const about = describe(entry, group, offer);
  return say(state, { name: 'confirming', entry, about, others, group }, 'confirm', about);
}

/** Asks whatever will best tell the entries apart. Undefined if nothing is left that could. */
export function narrow(state: DialogueState, entries: Entry[], offer: Offer, asked: Trait[] = []): Move | undefined {
  const trait = TRAITS.find((one) => !asked.includes(one) && tellsApart(one, entries, offer));
  // Of two, "the one in Sales?" settles it as fast as an open question, and needs only a yes or no.
  if (entries.length === 1 || (entries.length === 2 && trait !== 'firstName')) {
    return areDistinct(entries, offer) ? confirm(state, entries, offer) : undefined;
  }
  if (trait) return say(state, { name: 'narrowing', entries, asked: [...asked, trait] }, trait);
  return entries.length <= LIST_PROMPTS.length && areDistinct(entries, offer) ? list(state, entries, offer) : undefined;
}

export function narrowOrGetHelp(state: DialogueState, entries: Entry[], offer: Offer, asked?: Trait[]): Move {
  return narrow(state, entries, offer, asked) ?? getHelp(state, offer);
}

export function list(state: DialogueState, entries: Entry[], offer: Offer): Move {
  const sentences = entries.map((entry, index) => ({
    prompt: LIST_PROMPTS[index]!,
    about: describe(entry, entries, offer),
  }));
  return [
    { ...state, step: { name: 'listing', entries } },
    { type: 'say', sentences },
  ];
}

/**
 * With any rivals about, the department is given too, and the site if theirs differs. If one would still sound just the
 * same, the word that differs is spelt; and if none does, the extension is given.
 */
export function describe(entry: Entry, group: Entry[], offer: Offer): Subject & { entry: Entry } {
  const rivals = group.filter((other) => other !== entry);
  const department = rivals.length > 0 && entry.department !== entry.name ? entry.department : null;
  const site = rivals.some((rival) => !isSame(rival.site, entry.site)) ? entry.site : null;
  const place = [department, site].filter(Boolean).join(', ') || undefined;

  const twins = rivals.filter(
    (rival) =>
      offer.soundsAlike(entry, rival) &&
      (!department || isSame(rival.department, department)) &&
      (!site || isSame(rival.site, site)),
  );
  if (twins.length === 0) return { entry, place };
  const wordsOf = ({ name }: Entry) => fold(name).split(' ');
  const ownWord = wordsOf(entry).find((word) => twins.every((twin) => !wordsOf(twin).includes(word)));
  if (ownWord) return { entry, place, spelling: ownWord.toUpperCase() };
  return { entry, place, extension: SHORT_EXTENSION.exec(entry.extension ?? '')?.[0] };
}

export function traitOf(entry: Entry, trait: Trait): string | null {
  if (trait === 'department' || trait === 'site') return entry[trait];
  return nameParts(entry)?.[trait === 'firstName' ? 'first' : 'last'] ?? null;
}

function tellsApart(trait: Trait, entries: Entry[], offer: Offer): boolean {
  const [first, ...others] = entries.filter((entry) => traitOf(entry, trait) !== null);
  const isOfName = trait === 'firstName' || trait === 'lastName';
  return others.some(
    (other) =>
      !isSame(traitOf(other, trait), traitOf(first!, trait)) && !(isOfName && offer.soundsAlike(other, first!)),
  );
}

/** Whether a caller who is told of each could know which is which. Entries with one number need no telling apart. */
function areDistinct(entries: Entry[], offer: Offer): boolean {
  const descriptions = entries.map((entry) =>
    JSON.stringify({ ...describe(entry, entries, offer), entry: entry.name }),
  );
  return entries.every(
    (entry, index) => entries[descriptions.indexOf(descriptions[index]!)]!.extension === entry.extension,
  );
}

function isSame(one: string | null, other: string | null): boolean {
  return fold(one ?? '') === fold(other ?? '');
}
