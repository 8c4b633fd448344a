import type { Phone } from '../phones.js';

export type Example = readonly [word: string, phones: readonly Phone[]];

/** A letter with the sound that it makes: no phone, one or two. */
export interface Graphone {
  letter: string;
  phones: Phone[];
}

interface AlignedWords {
  /** The first is the edge of a word. */
  graphones: Graphone[];
  /** Every word as indexes of graphones, with an edge on either side. */
  text: Int32Array;
}

export const EDGE = 0;
const LEARNING_PASSES = 3;
const MAX_LEARNING_WORDS = 10_000;
const MAX_LETTERS = 40;
const UNSEEN_SHARE = 1e-6;

/** Shares each word's phones among its letters. It starts from the words that have a phone for each letter. */
export function alignLetters(dictionary: readonly Example[]): AlignedWords {
  const examples = dictionary.filter(
    ([word, phones]) => word.length <= MAX_LETTERS && phones.length <= 2 * word.length,
  );
  const stride = Math.ceil(examples.length / MAX_LEARNING_WORDS);
  const sample = examples.filter((_, index) => index % stride === 0);
  let aligner = new LetterAligner();
  for (const [word, phones] of sample) if (word.length === phones.length) aligner.count([word, phones], () => 1);
  for (let pass = 0; pass < LEARNING_PASSES; pass++) aligner = aligner.realign(sample);
  const { graphones, text } = aligner.realign(examples);
  return { graphones, text: Int32Array.from(text) };
}

/** The sounds of one letter, as a tree of phones. */
interface Sounds {
  graphone: number | undefined;
  count: number;
  longer: Map<Phone, Sounds>;
}

class LetterAligner {
  readonly graphones: Graphone[] = [{ letter: '', phones: [] }];
  readonly text = [EDGE];
  readonly #letters = new Map<Phone, Sounds>();
  readonly #totals = new Map<string, number>();
  readonly #sizes = new Uint8Array(MAX_LETTERS * (2 * MAX_LETTERS + 1));

  /** `sizeAt` says how many phones a letter takes. */
  count([word, phones]: Example, sizeAt: (index: number) => number): void {
    for (let index = 0, start = 0; index < word.length; start += sizeAt(index++)) {
      const letter = word[index]!;
      let sounds = branch(this.#letters, letter);
      for (let at = start; at < start + sizeAt(index); at++) sounds = branch(sounds.longer, phones[at]!);
      sounds.count++;
      sounds.graphone ??= this.graphones.push({ letter, phones: phones.slice(start, start + sizeAt(index)) }) - 1;
      this.#totals.set(letter, (this.#totals.get(letter) ?? 0) + 1);
      this.text.push(sounds.graphone);
    }
    this.text.push(EDGE);
  }

  realign(examples: Example[]): LetterAligner {
    const next = new LetterAligner();
    for (const example of examples) {
      const sizes = this.#likeliestSizes(example);
      next.count(example, (index) => sizes[index]!);
    }
    return next;
  }

  #likeliestSizes([word, phones]: Example): number[] {
    const width = phones.length + 1;
    let scores = [1];
    for (let index = 0; index < word.length; index++) {
      const [silent, total] = [this.#letters.get(word[index]!), this.#totals.get(word[index]!) ?? 1];
      const next: number[] = new Array<number>(Math.min(width, scores.length + 2)).fill(-1);
      for (let start = Math.max(0, phones.length - 2 * (word.length - index)); start < scores.length; start++) {
        for (let end = start, sounds = silent; end <= start + 2 && end < width; end++) {
          const score = scores[start]! * ((sounds?.count ?? 0) / total + UNSEEN_SHARE);
          if (score > next[end]!) {
            next[end] = score;
            this.#sizes[index * width + end] = end - start;
          }
          sounds = sounds?.longer.get(phones[end]!);
        }
      }
      scores = next;
    }
    const sizes = new Array<number>(word.length);
    for (let index = word.length - 1, end = phones.length; index >= 0; end -= sizes[index--]!) {
      sizes[index] = this.#sizes[index * width + end]!;
    }
    return sizes;
  }
}

function branch(branches: Map<Phone, Sounds>, key: Phone): Sounds {
  let sounds = branches.get(key);
  if (!sounds) branches.set(key, (sounds = { graphone: undefined, count: 0, longer: new Map() }));
  return sounds;
}
