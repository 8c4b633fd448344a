import { ENGLISH_IPA, nearestPhones } from './ipa.js';
import { HAN, mandarinReadings } from './mandarin.js';
import { merged, parsePhones, type Phone, type Reading, type WeightedPronunciation } from './phones.js';
import { pinyinToIpa } from './pinyin.js';
import { WORD_IN_PHONES } from './words.js';

/** Nobody says more of a word than this, and guessing takes ever longer. */
const MAX_LETTERS = 40;
const MAX_READINGS = 5;
const MAX_PRONUNCIATIONS = 12;
/** Beside the likeliest. Each further pronunciation enlarges the search, and may sound like someone else. */
const MIN_WEIGHT = 0.05;

/** What is particular to the language of one acoustic model. */
export interface Language {
  /** The model's phones by their IPA symbols. Empty if that is not known. */
  readonly phonesByIpa: ReadonlyMap<string, Phone>;
  wordsOf(text: string): string[];
  /** The ways to say one of those words: from a dictionary, or else guessed. */
  readingsOf(word: string): Reading[];
  /** A syllable such as "zeng1", where the language is Mandarin itself. */
  phonesOfPinyin?(syllable: string): Phone[] | undefined;
}

/** The start of a pronunciation. */
interface Way {
  words: Phone[][];
  weight: number;
}

/** Turns any name or phrase into the phones of one language. */
export class Lexicon {
  readonly #language: Language;
  readonly #readingsByWord = new Map<string, Reading[]>();

  constructor(language: Language) {
    this.#language = language;
  }

  /** The likeliest first. Empty if there is nothing in the text to say. */
  readonly pronounce = (text: string): WeightedPronunciation[] => {
    let ways: Way[] = [{ words: [], weight: 1 }];
    for (const readings of this.#wordsOf(text)) if (readings.length > 0) ways = continued(ways, readings);
    return ways
      .filter(({ words }) => words.length > 0)
      .map(({ words, weight }) => ({ words, score: Math.log(weight) }));
  };

  /** The readings of each word. */
  #wordsOf(text: string): Reading[][] {
    if (!HAN.test(text) && !WORD_IN_PHONES.test(text)) return this.#writtenWordsOf(text);
    // English phones mean nothing to a model whose own are unknown, and the rest alone would be another name.
    if (this.#language.phonesByIpa.size === 0 && WORD_IN_PHONES.test(text)) return [];
    const syllables = mandarinReadings(text);
    return text.split(WORD_IN_PHONES).flatMap((part, index) => {
      if (index % 2 === 1) return [likeliest([{ phones: this.#fromArpabet(part), weight: 1 }])];
      return part.split(HAN).flatMap((piece, position) => {
        if (position % 2 === 0) return this.#writtenWordsOf(piece);
        return [likeliest(syllables.shift()!.map((syllable) => ({ phones: this.#fromPinyin(syllable), weight: 1 })))];
      });
    });
  }

  #writtenWordsOf(text: string): Reading[][] {
    return this.#language.wordsOf(text).map((word) => this.#readingsOf(word.slice(0, MAX_LETTERS)));
  }

  #readingsOf(word: string): Reading[] {
    let readings = this.#readingsByWord.get(word);
    if (!readings) this.#readingsByWord.set(word, (readings = likeliest(this.#language.readingsOf(word))));
    return readings;
  }

  #fromArpabet(arpabet: string): Phone[] {
    const ipa = parsePhones(arpabet).map((phone) => ENGLISH_IPA[phone]!);
    return nearestPhones(ipa, this.#language.phonesByIpa);
  }

  #fromPinyin(syllable: string): Phone[] {
    const language = this.#language;
    const phones = language.phonesOfPinyin?.(syllable) ?? nearestPhones(pinyinToIpa(syllable), language.phonesByIpa);
    // With nothing known of the model's phones, the pinyin is read as a word of its language.
    return phones.length > 0 ? phones : (language.readingsOf(syllable.replace(/\d/, ''))[0]?.phones ?? []);
  }
}

/** The likeliest ways to go on with one more word. */
function continued(starts: Way[], readings: Reading[]): Way[] {
  const ways: Way[] = [];
  for (const reading of readings) {
    for (const start of starts) {
      const weight = start.weight * reading.weight;
      if (weight >= MIN_WEIGHT) ways.push({ words: [...start.words, reading.phones], weight });
    }
  }
  return ways.sort((a, b) => b.weight - a.weight).slice(0, MAX_PRONUNCIATIONS);
}

/** Weighed against the best. */
function likeliest(readings: Reading[]): Reading[] {
  const best = merged(readings.filter(({ phones }) => phones.length > 0)).slice(0, MAX_READINGS);
  return best.map(({ phones, weight }) => ({ phones, weight: weight / best[0]!.weight }));
}
