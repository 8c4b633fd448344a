import type { Entry } from '../../directory/entry.js';
import { ASK_CONFIDENCE } from '../../recognizer/confidence/decide.js';
import { confidenceInBest } from '../../recognizer/end-of-turn.js';
import { totalConfidence, type Recognition } from '../../recognizer/recognition.js';
import { afterNo, afterYes, tryAgain } from './answers.js';
import { afterSetback, announce, connectUrgent, decline, getHelp, offerable, say, withSetback } from './moves.js';
import { confirm, describe, narrowOrGetHelp } from './namesakes.js';
import { expectsYesOrNo, groupOf, type DialogueState, type Heard, type Move, type Offer } from './state.js';

// What a spoken turn leads to.

const MAX_IN_TURN = 3;
/** Where a yes or no is due, a name less likely than this is more likely a misheard one of those. */
const CORRECTION_CONFIDENCE = 0.45;

export function afterSpeech(state: DialogueState, heard: Heard, offer: Offer): Move {
  const { recognition, namesakes, inPlace, chosen, extension, urgent } = heard;
  const { step } = state;
  if (urgent?.isSure || (urgent && step.name === 'confirmingUrgent')) return connectUrgent(state, urgent);
  if (urgent) {
    return asNewRequest(state, offer, (next) => say(next, { name: 'confirmingUrgent', urgent }, 'confirm', urgent));
  }
  if (recognition.command === 'operator') return getHelp(state, offer);
  if (recognition.command) return (recognition.command === 'yes' ? afterYes : afterNo)(state, offer);

  // In noise, "no" is not far from "two".
  const picked = offerable(state, chosen ? [chosen.entry] : [], offer);
  if (picked.length > 0 && step.name === 'listing') return afterPick(state, picked, chosen!.isSure, offer);
  const placed = offerable(state, inPlace?.entries ?? [], offer);
  if (placed.length > 0) return afterPick(state, placed, inPlace!.isSure, offer);
  if (extension !== undefined) return afterExtension(state, extension, offer);
  if (!namesakes) return afterName(state, recognition, offer);

  const bearers = offerable(state, namesakes, offer);
  const isMisheardAnswer = expectsYesOrNo(state) && totalConfidence(recognition) < CORRECTION_CONFIDENCE;
  if (bearers.length === 0 || isMisheardAnswer) return tryAgain(state, 'notUnderstood', offer);
  return asNewRequest(state, offer, (next) => narrowOrGetHelp(next, bearers, offer));
}

function afterName(state: DialogueState, recognition: Recognition<Entry>, offer: Offer): Move {
  const { decision, candidates } = recognition;
  const { step } = state;
  const inQuestion = step.name === 'confirming' || step.name === 'interrupted' ? step.entry : undefined;
  const leastConfidence = inQuestion || step.name === 'offering' ? CORRECTION_CONFIDENCE : 0;
  const likely =
    decision === 'reject'
      ? []
      : candidates.filter(({ confidence }, rank) => rank === 0 || confidence >= ASK_CONFIDENCE);
  // The recognizer lists only a few of those who share a name.
  const entries = offerable(state, [...new Set(likely.flatMap(({ entry }) => offer.withNameOf(entry)))], offer);
  const [best] = entries;
  if (!best && step.name === 'asking') return afterGuess(state, candidates[0]?.entry, offer);
  if (!best || confidenceInBest(recognition) < leastConfidence) return tryAgain(state, 'notUnderstood', offer);

  const isSure = decision === 'transfer' && best === candidates[0]?.entry;
  const alike = entries.filter((entry) => (isSure ? entry.name === best.name : offer.soundsAlike(entry, best)));
  const isSettled = isSure && alike.length === 1;
  if (inQuestion && alike.includes(inQuestion)) {
    return isSettled ? announce(state, { entry: best }, true) : tryAgain(state, 'notUnderstood', offer);
  }

  // "No, Raj Patel."
  const corrected = inQuestion ? decline(state, inQuestion) : state;
  if (isSettled) return announce(inQuestion ? withSetback(corrected) : state, { entry: best }, false);
  // Over an announcement, it may as well be the caller's own name.
  if (step.name === 'interrupted')
    return asNewRequest(state, offer, (next) => confirm(next, [best, step.entry], offer));
  const inTurn = offerable(corrected, entries, offer).slice(0, MAX_IN_TURN);
  const goOn = (next: DialogueState) =>
    alike.length > 1 ? narrowOrGetHelp(next, alike, offer, askedIn(state)) : confirm(next, inTurn, offer);
  return step.name === 'narrowing' && alike.length < step.entries.length
    ? goOn(state)
    : asNewRequest(corrected, offer, goOn);
}

/** A name that fits badly, but best twice over, is worth a question: the caller may say it unlike the dictionary. */
function afterGuess(state: DialogueState, guess: Entry | undefined, offer: Offer): Move {
  const [entry] = offerable(state, guess ? [guess] : [], offer);
  if (entry && state.guessedIds.includes(entry.id)) return confirm(state, [entry], offer);
  return tryAgain(
    { ...state, guessedIds: [...state.guessedIds, ...(entry ? [entry.id] : [])] },
    'notUnderstood',
    offer,
  );
}

function afterPick(state: DialogueState, entries: Entry[], isSure: boolean, offer: Offer): Move {
  const { step } = state;
  const [entry] = entries;
  const group = groupOf(step);
  if (entries.length === 1 && isSure) return announce(state, describe(entry!, group, offer), false);
  const goOn = (next: DialogueState) =>
    entries.length === 1 ? confirm(next, entries, offer, group) : narrowOrGetHelp(next, entries, offer, askedIn(state));
  return step.name === 'narrowing' ? goOn(state) : afterSetback(state, offer, goOn);
}

/** One digit is easily misheard, and the caller may not know whose number it is: so the number is read back. */
function afterExtension(state: DialogueState, extension: string, offer: Offer): Move {
  const listed = offer.withExtension(extension);
  const [entry] = offerable(state, listed ? [listed] : [], offer);
  if (!entry) return tryAgain(state, 'unknownExtension', offer);
  const about = { extension };
  return asNewRequest(state, offer, (next) =>
    say(next, { name: 'confirming', entry, about, others: [], group: [entry] }, 'confirm', about),
  );
}

/** A request in place of an answer is a setback, or the two could go back and forth for ever. */
export function asNewRequest(state: DialogueState, offer: Offer, goOn: (state: DialogueState) => Move): Move {
  return state.step.name === 'asking' || state.step.name === 'offering'
    ? goOn(state)
    : afterSetback(state, offer, goOn);
}

export function askedIn({ step }: DialogueState) {
  return step.name === 'narrowing' ? step.asked : [];
}
