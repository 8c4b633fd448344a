import { PHONES } from '../../../lexicon/phones.js';
import type { HmmState, Topology } from '../model.js';

export const BLANK_UNIT = 0;
export const UNIT_COUNT = 1 + PHONES.length;

/** Without a reward the shortest names win, because they have the fewest phones to get wrong. */
const PHONE_REWARD = 2.6;
/** Blanks are nearly free, so a name could gather its phones from all over a sentence unless gaps cost something. */
const GAP_IN_WORD_SCORE = -0.18;
const GAP_BETWEEN_WORDS_SCORE = -0.12;

const blank = (loopScore: number, isOptional: boolean): HmmState => ({
  unit: BLANK_UNIT,
  startsPhone: false,
  passScore: 0,
  loopScore,
  isOptional,
});
const gapWith = (loopScore: number) => ({ optional: blank(loopScore, true), required: blank(loopScore, false) });
const GAP_IN_WORD = gapWith(GAP_IN_WORD_SCORE);
const GAP_BETWEEN_WORDS = gapWith(GAP_BETWEEN_WORDS_SCORE);

const PHONE_STATES = new Map<string, HmmState>(
  PHONES.map((phone, index) => [
    phone,
    { unit: index + 1, startsPhone: true, passScore: 0, loopScore: 0, isOptional: false },
  ]),
);

/** One state a phone, with a blank between phones that may be skipped unless the two are the same. */
export const ctcTopology: Topology = {
  silence: blank(0, false),
  phoneReward: PHONE_REWARD,
  fillers: [],
  statesOf(pronunciation) {
    const states: HmmState[] = [];
    for (const word of pronunciation) {
      for (const [position, phone] of word.entries()) {
        const state = PHONE_STATES.get(phone)!;
        const previous = states.at(-1);
        const gap = position === 0 ? GAP_BETWEEN_WORDS : GAP_IN_WORD;
        if (previous) states.push(previous === state ? gap.required : gap.optional);
        states.push(state);
      }
    }
    return states;
  },
};
