import type { Recognition } from './recognition.js';

/** A turn is first decoded after this pause. */
export const FIRST_PAUSE_MS = 220;
/** Shorter than this, the pause may be one for breath, or between a first name and a surname. */
const USUAL_PAUSE_MS = 1000;
const LIKELY_CONFIDENCE = 0.5;
/** A whole name with this lead over other speech was said, though perhaps it was another like it. */
const PLAINLY_HEARD_SCORE = 5;
const SAME_SOUND_RATIO = 0.95;
/** Speech that goes on for this long after a name is a sentence, and may well go on again. */
const SENTENCE_AFTER_NAME_MS = 900;

/** This counts the half second of quiet that a turn begins with. */
const SENTENCE_BEFORE_NAME_MS = 800;

interface Rule {
  pauseMs: number;
  holds: (recognition: Recognition, expectsYesOrNo: boolean) => boolean;
}

const endsWithName = ({ nameSpan, speechMs }: Recognition) =>
  speechMs - (nameSpan?.endMs ?? 0) < SENTENCE_AFTER_NAME_MS;
const isWholeName = ({ decision, isInferred }: Recognition) => decision !== 'reject' && !isInferred;
const isLikelyName = (result: Recognition) => isWholeName(result) && confidenceInBest(result) >= LIKELY_CONFIDENCE;
const isPlainlyHeard = (result: Recognition) =>
  isWholeName(result) && (result.anynode?.score ?? 0) >= PLAINLY_HEARD_SCORE;
const startsWithName = ({ nameSpan }: Recognition) => (nameSpan?.startMs ?? Infinity) < SENTENCE_BEFORE_NAME_MS;

/** The first that holds decides. The less sure the result, the longer we wait for more. */
const RULES: Rule[] = [
  { pauseMs: FIRST_PAUSE_MS, holds: (result) => result.decision === 'transfer' && endsWithName(result) },
  { pauseMs: 300, holds: ({ command }, isAsked) => command === 'operator' || (command === 'yes' && isAsked) },
  // A name may follow.
  { pauseMs: 440, holds: ({ command }, isAsked) => command === 'no' && isAsked },
  { pauseMs: 400, holds: (result) => isLikelyName(result) && endsWithName(result) },
  { pauseMs: 440, holds: (result) => isWholeName(result) && startsWithName(result) && endsWithName(result) },
  { pauseMs: 440, holds: (result) => isLikelyName(result) || isPlainlyHeard(result) },
];

/** The pause that ends a turn with this result. */
export function endPauseMs(recognition: Recognition, expectsYesOrNo: boolean): number {
  return RULES.find(({ holds }) => holds(recognition, expectsYesOrNo))?.pauseMs ?? USUAL_PAUSE_MS;
}

/** Whether a sound that has no voice in it was words all the same, as a whisper or a clipped "yes" is. */
export function holdsWords(recognition: Recognition): boolean {
  return recognition.command !== null || confidenceInBest(recognition) >= LIKELY_CONFIDENCE;
}

/** Entries that sound the same share their confidence, so theirs is added up. */
export function confidenceInBest({ decision, candidates }: Recognition<unknown>): number {
  const best = decision === 'reject' ? Infinity : (candidates[0]?.confidence ?? 0);
  return candidates.reduce((sum, { confidence }) => sum + (confidence >= SAME_SOUND_RATIO * best ? confidence : 0), 0);
}
