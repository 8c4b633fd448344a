import { ENGLISH_IPA, nearestPhones } from './ipa.js';
import { HAN, mandarinReadings, pinyinToIpa } from './mandarin.js';
import { parsePhones, type Phone, type Pronunciation } from './phones.js';
import { WORD_IN_PHONES } from './words.js';

const MAX_PRONUNCIATIONS = 12;

/** What is particular to the language of one acoustic model. */
export interface Language {
  /** The model's phones by their IPA symbols. Empty if that is not known. */
  readonly phonesByIpa: ReadonlyMap<string, Phone>;
  wordsOf(text: string): string[];
  /** The ways to say one of those words: from a dictionary, or else guessed. */
  phonesOf(word: string): Phone[][];
  /** A syllable such as "zeng1", where the language is Mandarin itself. */
  phonesOfPinyin?(syllable: string): Phone[] | undefined;
}

/** Turns any name or phrase into the phones of one language. */
export class Lexicon {
  readonly #language: Language;
  readonly #variantsByWord = new Map<string, Phone[][]>();

  constructor(language: Language) {
    this.#language = language;
  }

  /** Empty if there is nothing in the text to say. */
  readonly pronounce = (text: string): Pronunciation[] => {
    const readings = mandarinReadings(text);
    // English phones mean nothing to a model whose own are unknown, and the rest alone would be another name.
    if (this.#language.phonesByIpa.size === 0 && WORD_IN_PHONES.test(text)) return [];
    const words = text.split(WORD_IN_PHONES).flatMap((part, index) => {
      if (index % 2 === 1) return [[this.#fromArpabet(part)]];
      return part.split(HAN).flatMap((piece, position) => {
        if (position % 2 === 1) return [readings.shift()!.map((syllable) => this.#fromPinyin(syllable))];
        return this.#language.wordsOf(piece).map((word) => this.#variantsOf(word));
      });
    });
    const sayable = words
      .map((variants) => variants.filter((phones) => phones.length > 0))
      .filter(({ length }) => length > 0);
    let pronunciations: Pronunciation[] = sayable.length > 0 ? [[]] : [];
    for (const variants of sayable) {
      const starts = pronunciations;
      pronunciations = variants
        .flatMap((phones) => starts.map((start) => [...start, phones]))
        .slice(0, MAX_PRONUNCIATIONS);
    }
    return pronunciations;
  };

  #variantsOf(word: string): Phone[][] {
    let variants = this.#variantsByWord.get(word);
    if (!variants) {
      variants = [...new Map(this.#language.phonesOf(word).map((phones) => [phones.join(), phones])).values()];
      this.#variantsByWord.set(word, variants);
    }
    return variants;
  }

  #fromArpabet(arpabet: string): Phone[] {
    const ipa = parsePhones(arpabet).map((phone) => ENGLISH_IPA[phone]!);
    return nearestPhones(ipa, this.#language.phonesByIpa);
  }

  #fromPinyin(syllable: string): Phone[] {
    const language = this.#language;
    const phones = language.phonesOfPinyin?.(syllable) ?? nearestPhones(pinyinToIpa(syllable), language.phonesByIpa);
    // With nothing known of the model's phones, the pinyin is read as a word of its language.
    return phones.length > 0 ? phones : (language.phonesOf(syllable.replace(/\d/, ''))[0] ?? []);
  }
}
