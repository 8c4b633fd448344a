import { groupBy } from '../../group-by.js';
import { merged, type Phone, type Reading } from '../phones.js';
import { alignLetters, EDGE, type Example, type Graphone } from './align-letters.js';
import { learnNgrams } from './learn-ngrams.js';
import { after, ROOT, type History, type NgramModel } from './ngram-model.js';

const ORDER = 5;
const BEAM_SIZE = 24;
const MIN_SHARE_OF_BEST = 1e-3;

interface Guess {
  history: History;
  weight: number;
  /** Of its first letter. */
  phones: Phone[];
  rest: Guess | undefined;
}

/** Plain data, which can be stored. */
export interface SpellingModel {
  graphones: Graphone[];
  ngrams: NgramModel;
}

export function learnSpelling(dictionary: readonly Example[]): SpellingModel {
  const { graphones, text } = alignLetters(dictionary);
  return { graphones, ngrams: learnNgrams(text.reverse(), ORDER) };
}

/**
 * Guesses the sound of a word from a dictionary, in any language that is written with an alphabet: an n-gram model of
 * letters paired with their sounds (Bisani and Ney, 2008). It reads from the right, since endings decide the stress.
 */
export class LearnedSpelling {
  readonly #model: NgramModel;
  readonly #soundsOfLetter: Map<string, { token: number; phones: Phone[] }[]>;

  constructor({ graphones, ngrams }: SpellingModel) {
    this.#model = ngrams;
    const numbered = graphones.map((graphone, token) => ({ ...graphone, token }));
    this.#soundsOfLetter = groupBy(numbered, ({ letter }) => letter);
  }

  knows(letter: string): boolean {
    return this.#soundsOfLetter.has(letter);
  }

  /** Best first, with weights that add up to 1. Letters that the dictionary lacks are silent. */
  guess(word: string): Reading[] {
    let guesses: Guess[] = [
      { history: after(this.#model, ROOT, EDGE).history, weight: 1, phones: [], rest: undefined },
    ];
    for (const letter of word.split('').reverse()) {
      if (this.knows(letter)) guesses = this.#withLetter(guesses, letter);
    }
    const ended = guesses
      .map((guess) => ({
        phones: allPhones(guess),
        weight: guess.weight * after(this.#model, guess.history, EDGE).probability,
      }))
      .filter(({ phones }) => phones.length > 0);
    const total = ended.reduce((sum, { weight }) => sum + weight, 0);
    return merged(ended.map(({ phones, weight }) => ({ phones, weight: weight / total })));
  }

  #withLetter(guesses: Guess[], letter: string): Guess[] {
    const longer: Guess[] = [];
    let best = 0;
    for (const guess of guesses) {
      for (const { token, phones } of this.#soundsOfLetter.get(letter)!) {
        const { history, probability } = after(this.#model, guess.history, token);
        const weight = (probability * guess.weight) / guesses[0]!.weight;
        best = Math.max(best, weight);
        if (weight > MIN_SHARE_OF_BEST * best) longer.push({ history, weight, phones, rest: guess });
      }
    }
    return longer.sort((a, b) => b.weight - a.weight).slice(0, BEAM_SIZE);
  }
}

function allPhones(guess: Guess): Phone[] {
  const phones: Phone[] = [];
  for (let letter: Guess | undefined = guess; letter; letter = letter.rest) phones.push(...letter.phones);
  return phones;
}
