import type { Phone } from './phones.js';

const MAX_EXAMPLES = 30_000;
const ALIGNMENT_PASSES = 3;
const MAX_PHONES_PER_LETTER = 2;
const UNSEEN_COUNT = 0.01;
const MAX_CONTEXT_LETTERS = 5;
/** How much more an example counts for each further letter that it shares with the word. */
const WEIGHT_PER_SHARED_LETTER = 12;
const EDGE = ' ';

type Example = readonly [word: string, phones: readonly Phone[]];
/** How often each letter has made each sound. A sound is none, one or two phones, with a space between. */
type SoundCounts = Map<string, Map<string, number>>;

/**
 * Guesses the sound of a word by analogy with a dictionary, in any language that is written with an alphabet:
 * each letter sounds as it does in the listed words that have most of the same letters around it.
 */
export class LearnedSpelling {
  /** All the examples, between edges, and beside each letter its sound. */
  readonly #letters: string;
  readonly #sounds: string[];
  /** Where each letter occurs, by each of its `contexts`. */
  readonly #places = new Map<string, number[]>();

  constructor(dictionary: readonly Example[]) {
    const stride = Math.ceil(dictionary.length / MAX_EXAMPLES);
    const aligned = alignAll(dictionary.filter((_, index) => index % stride === 0));
    this.#letters = `${EDGE}${aligned.map(([word]) => word).join(EDGE)}${EDGE}`;
    this.#sounds = aligned.flatMap(([, sounds]) => ['', ...sounds]);
    for (let place = 1; place < this.#sounds.length; place++) {
      for (const key of contexts(this.#letters, place)) {
        if (!this.#places.get(key)?.push(place)) this.#places.set(key, [place]);
      }
    }
  }

  knows(letter: string): boolean {
    return this.#places.has(letter);
  }

  guess(word: string): Phone[] {
    const text = `${EDGE}${word}${EDGE}`;
    return Array.from({ length: word.length }, (_, index) => this.#soundAt(text, index + 1).match(/\S+/g) ?? []).flat();
  }

  #soundAt(text: string, at: number): string {
    const sharedFrom = (place: number, direction: number) => {
      let count = 0;
      for (let offset = direction; count < MAX_CONTEXT_LETTERS; offset += direction, count++) {
        if (text[at + offset] !== this.#letters[place + offset]) break;
      }
      return count;
    };
    const votes = new Map<string, number>();
    const places = contexts(text, at).map((key) => this.#places.get(key) ?? []);
    for (const place of places.find(({ length }) => length > 0) ?? []) {
      const [before, after] = [sharedFrom(place, -1), sharedFrom(place, 1)];
      // Context on both sides says more than a long run on one.
      const weight = WEIGHT_PER_SHARED_LETTER ** (before + after + Math.min(before, after));
      votes.set(this.#sounds[place]!, (votes.get(this.#sounds[place]!) ?? 0) + weight);
    }
    return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? '';
  }
}

/** A letter with both its neighbours, with the next, and alone. */
function contexts(text: string, at: number): string[] {
  return [text.slice(at - 1, at + 2), text.slice(at, at + 2), text[at]!];
}

/** Starts from the words that have a phone for each letter, and realigns all words by what it has counted. */
function alignAll(examples: Example[]): Example[] {
  let aligned = examples.filter(([word, phones]) => word.length === phones.length);
  for (let pass = 0; pass < ALIGNMENT_PASSES; pass++) {
    const counts: SoundCounts = new Map();
    for (const [word, sounds] of aligned) {
      for (const [index, sound] of sounds.entries()) {
        const ofLetter = counts.get(word[index]!) ?? new Map<string, number>();
        counts.set(word[index]!, ofLetter.set(sound, (ofLetter.get(sound) ?? 0) + 1));
      }
    }
    aligned = examples.flatMap((example) => align(example, counts));
  }
  return aligned;
}

/** The likeliest way to share a word's phones among its letters, if there is one. */
function align([word, phones]: Example, counts: SoundCounts): Example[] {
  if (phones.length > MAX_PHONES_PER_LETTER * word.length) return [];
  const soundsEndingAt = Array.from({ length: phones.length + 1 }, (_, end) =>
    Array.from({ length: Math.min(end, MAX_PHONES_PER_LETTER) + 1 }, (_, size) =>
      phones.slice(end - size, end).join(' '),
    ),
  );
  let scores = [1, ...phones.map(() => 0)];
  const sizesByLetter = word.split('').map((letter) => {
    const ofLetter = counts.get(letter);
    const sizes: number[] = [];
    const before = scores;
    scores = soundsEndingAt.map((sounds, end) => {
      let best = -1;
      for (let size = 0; size < sounds.length; size++) {
        const score = before[end - size]! * (ofLetter?.get(sounds[size]!) ?? UNSEEN_COUNT);
        if (score > best) [best, sizes[end]] = [score, size];
      }
      return best;
    });
    return sizes;
  });
  const sounds: string[] = [];
  for (let index = word.length - 1, end = phones.length; index >= 0; end -= sizesByLetter[index--]![end]!) {
    sounds[index] = soundsEndingAt[end]![sizesByLetter[index]![end]!]!;
  }
  return [[word, sounds]];
}
