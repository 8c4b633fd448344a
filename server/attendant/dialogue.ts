import type { Entry } from '../directory/entry.js';
import { ASK_CONFIDENCE } from '../recognizer/confidence/decide.js';
import type { Recognition } from '../recognizer/recognition.js';
import type { TransferResult } from '../stream/messages.js';
import { fillIn, PROMPTS, type Prompts } from '../voice/prompts.js';

const SILENCE_MS = 6000;
const NEXT_KEY_MS = 2000;
const MAX_KEYS = 21;
/** At this many turns that get nowhere, the caller is given to the operator. */
const MAX_SETBACKS = 3;
const MAX_CHOICES = 3;

export type Destination = Entry | 'operator';

type Step =
  | { name: 'asking' }
  /** The caller has given a surname, and is asked for the first name. */
  | { name: 'narrowing'; entries: Entry[] }
  | { name: 'confirming'; entry: Entry; others: Entry[] }
  /** If the caller has not agreed to the destination, speaking over its announcement stops the transfer. */
  | { name: 'announcing'; destination: Destination; isAgreed: boolean; isFallback?: boolean }
  | { name: 'interrupted'; entry: Entry }
  | { name: 'dialling'; destination: Destination; isFallback?: boolean }
  | { name: 'leaving' };

export interface DialogueState {
  prompts: Prompts;
  step: Step;
  setbacks: number;
  declinedIds: string[];
  keys: string;
}

export type DialogueEvent =
  | { type: 'start'; isRecorded?: boolean }
  | { type: 'promptEnded' | 'speech' | 'timeout' | 'failed' }
  /** With `namesakes`, all that was said is the surname that they share. */
  | { type: 'heard'; recognition: Recognition<Entry>; namesakes?: Entry[] }
  | { type: 'key'; key: string }
  | { type: 'transferFailed'; result: TransferResult['result'] };

export type Action =
  /** Replaces any prompt that is playing, and stops the timer. */
  | { type: 'say'; text: string; about?: NamedPrompt }
  /** Stops the prompt and the timer. */
  | { type: 'hush' }
  | { type: 'nextTurn' }
  | { type: 'startTimer'; delayMs: number }
  | { type: 'logTurn'; keys?: string }
  | { type: 'dial'; destination: Destination; isFallback?: boolean }
  | { type: 'hangUp' };

/** A prompt with an entry's name in it, which is played as it was recorded or said as the admin would have it. */
export interface NamedPrompt {
  entry: Entry;
  wording: (name: string) => string;
}

/** The directory as this caller may know it. */
export interface Offer {
  includes(entry: Entry): boolean;
  withExtension(extension: string): Entry | undefined;
  /** Looks among all that are offered, unless given some. */
  spelledBy(keys: string, among?: Entry[]): Entry[];
  hasFallback(entry: Entry): boolean;
}

type Move = [DialogueState, ...Action[]];

export const INITIAL_STATE: DialogueState = {
  prompts: PROMPTS,
  step: { name: 'asking' },
  setbacks: 0,
  declinedIds: [],
  keys: '',
};

/** The whole conversation, as a pure function: the next state, and what to do. */
export function advance(state: DialogueState, event: DialogueEvent, offer: Offer): Move {
  if (event.type === 'start') return ask(state, greeting(state.prompts, event.isRecorded));
  if (event.type === 'promptEnded') return afterPrompt(state);
  if (event.type === 'transferFailed') return afterFailedTransfer(state, event.result, offer);
  if (!isListening(state)) return [state];

  switch (event.type) {
    case 'speech':
      return state.keys ? [state] : [interrupt(state), { type: 'hush' }];
    case 'heard':
      // The tone of a key can be heard as speech.
      if (state.keys) return [state];
      if (event.namesakes) return logged({}, afterSurname(state, event.namesakes, offer));
      return logged({}, afterSpeech(state, event.recognition, offer));
    case 'key': {
      const typing = { ...interrupt(state), keys: state.keys + event.key };
      if (event.key !== '#' && typing.keys.length < MAX_KEYS) {
        return [typing, { type: 'hush' }, { type: 'startTimer', delayMs: NEXT_KEY_MS }];
      }
      return afterKeys(typing, offer);
    }
    case 'timeout':
      return state.keys ? afterKeys(state, offer) : logged({}, tryAgain(state, state.prompts.silence));
    case 'failed':
      return announce(state, 'operator');
  }
}

export function greeting(prompts: Prompts, isRecorded = false): string {
  // The notice comes first, since callers speak over the rest.
  return isRecorded ? `${prompts.recordingNotice} ${prompts.greeting}` : prompts.greeting;
}

export function isListening({ step }: DialogueState): boolean {
  return step.name === 'announcing' ? !step.isAgreed : step.name !== 'dialling' && step.name !== 'leaving';
}

function interrupt(state: DialogueState): DialogueState {
  const { step } = state;
  if (step.name !== 'announcing' || step.destination === 'operator') return state;
  return { ...state, step: { name: 'interrupted', entry: step.destination } };
}

function afterPrompt(state: DialogueState): Move {
  const { step } = state;
  if (step.name === 'leaving') return [state, { type: 'hangUp' }];
  if (step.name !== 'announcing') return [state, { type: 'startTimer', delayMs: SILENCE_MS }];
  const { destination, isFallback } = step;
  return [
    { ...state, step: { name: 'dialling', destination, isFallback } },
    { type: 'dial', destination, isFallback },
  ];
}

function afterFailedTransfer(state: DialogueState, result: TransferResult['result'], offer: Offer): Move {
  if (state.step.name !== 'dialling') return [state];
  const { destination, isFallback } = state.step;
  if (destination === 'operator') {
    return [
      { ...state, step: { name: 'leaving' } },
      { type: 'say', text: state.prompts.goodbye },
    ];
  }
  if (!isFallback && offer.hasFallback(destination)) {
    return [
      { ...state, step: { name: 'announcing', destination, isAgreed: true, isFallback: true } },
      { type: 'say', text: state.prompts.fallback },
    ];
  }
  const text =
    result === 'busy' ? state.prompts.busy : result === 'no-answer' ? state.prompts.noAnswer : state.prompts.failed;
  return announce(state, 'operator', text);
}

function afterSpeech(state: DialogueState, { command, decision, candidates }: Recognition<Entry>, offer: Offer): Move {
  const { step } = state;
  if (command === 'operator') return announce(state, 'operator');
  if (command && step.name === 'confirming') return answer(state, step, command === 'yes');

  const likely = decision === 'reject' ? [] : candidates.filter(({ confidence }) => confidence >= ASK_CONFIDENCE);
  const [entry, ...others] = likely
    .map((candidate) => candidate.entry)
    .filter((candidate) => mayOffer(state, candidate, offer))
    .slice(0, MAX_CHOICES);
  if (!entry) return tryAgain(state, state.prompts.notUnderstood);
  if (step.name === 'narrowing') return confirm(state, entry, others);
  if (step.name !== 'asking') return afterSetback(state, (next) => confirm(next, entry, others));
  if (decision !== 'transfer' || entry !== candidates[0]?.entry) return confirm(state, entry, others);
  // No new turn: if the caller goes on, what they add is decoded with what they have said.
  const announcing = { name: 'announcing', destination: entry, isAgreed: false } as const;
  return [{ ...state, step: announcing }, sayAbout(state, entry, 'announce')];
}

function afterSurname(state: DialogueState, namesakes: Entry[], offer: Offer): Move {
  const entries = namesakes.filter((entry) => mayOffer(state, entry, offer));
  if (entries.length === 0) return tryAgain(state, state.prompts.notUnderstood);
  return choose(state, entries, 1);
}

/** Asks about each entry in turn if there are at most `maxInTurn`, and otherwise for the first name. */
function choose(state: DialogueState, entries: Entry[], maxInTurn: number): Move {
  const [entry, ...others] = entries;
  const isFew = entries.length <= maxInTurn;
  const goOn = (next: DialogueState): Move =>
    isFew
      ? confirm(next, entry!, others)
      : [
          { ...next, step: { name: 'narrowing', entries } },
          { type: 'nextTurn' },
          { type: 'say', text: state.prompts.firstName },
        ];
  const isProgress = state.step.name === 'asking' || (state.step.name === 'narrowing' && isFew);
  return isProgress ? goOn(state) : afterSetback(state, goOn);
}

function mayOffer({ declinedIds }: DialogueState, entry: Entry, offer: Offer): boolean {
  return offer.includes(entry) && !declinedIds.includes(entry.id);
}

function afterKeys({ keys, ...rest }: DialogueState, offer: Offer): Move {
  const state = { ...rest, keys: '' };
  const digits = keys.replace(/#$/, '');
  const { step } = state;
  if (step.name === 'confirming' && (digits === '1' || digits === '2')) {
    return logged({ keys }, answer(state, step, digits === '1'));
  }
  const destination = digits === '0' ? 'operator' : offer.withExtension(digits);
  const spelled = offer
    .spelledBy(digits, step.name === 'narrowing' ? step.entries : undefined)
    .filter((entry) => mayOffer(state, entry, offer));
  // Keys that could be either are an extension, unless a first name has just been asked for.
  if (spelled.length > 0 && (!destination || step.name === 'narrowing')) {
    return logged({ keys }, choose(state, spelled, MAX_CHOICES));
  }
  if (destination) return logged({ keys }, announce(state, destination));
  return logged(
    { keys },
    afterSetback(state, (next) => ask(next, state.prompts.unknownExtension)),
  );
}

function answer(state: DialogueState, { entry, others }: Step & { name: 'confirming' }, isYes: boolean): Move {
  if (isYes) return announce(state, entry);
  const declined = { ...state, declinedIds: [...state.declinedIds, entry.id] };
  const [next, ...rest] = others;
  return next
    ? confirm(declined, next, rest, [entry])
    : afterSetback(declined, (later) => ask(later, state.prompts.declined));
}

/** Repeats the open question, or else asks for a name with `text`. */
function tryAgain(state: DialogueState, text: string): Move {
  const { step } = state;
  return afterSetback(state, (next) => {
    if (step.name === 'interrupted') return confirm(next, step.entry, []);
    if (step.name !== 'confirming') return ask(next, text);
    return [next, { type: 'nextTurn' }, sayAbout(state, step.entry, 'confirmAgain', step.others)];
  });
}

function afterSetback(state: DialogueState, goOn: (state: DialogueState) => Move): Move {
  const next = { ...state, setbacks: state.setbacks + 1 };
  return next.setbacks >= MAX_SETBACKS ? announce(next, 'operator') : goOn(next);
}

function ask(state: DialogueState, text: string): Move {
  return [{ ...state, step: { name: 'asking' } }, { type: 'nextTurn' }, { type: 'say', text }];
}

function confirm(state: DialogueState, entry: Entry, others: Entry[], declined: Entry[] = []): Move {
  const question = sayAbout(state, entry, 'confirm', [...others, ...declined]);
  return [{ ...state, step: { name: 'confirming', entry, others } }, { type: 'nextTurn' }, question];
}

function announce(state: DialogueState, destination: Destination, operatorText = state.prompts.operator): Move {
  return [
    { ...state, step: { name: 'announcing', destination, isAgreed: true } },
    destination === 'operator' ? { type: 'say', text: operatorText } : sayAbout(state, destination, 'announce'),
  ];
}

/** Rivals may sound just the same, so with any about, the department is given too, and the site if theirs differs. */
function sayAbout({ prompts }: DialogueState, entry: Entry, prompt: keyof Prompts, rivals: Entry[] = []): Action {
  const department = rivals.length > 0 && entry.department !== entry.name ? entry.department : null;
  const site = rivals.some((rival) => rival.site !== entry.site) ? entry.site : null;
  const place = [department, site].filter(Boolean).join(', ');
  const wording = (name: string) =>
    fillIn(prompts[prompt], { name: place ? fillIn(prompts.nameInPlace, { name, place }) : name });
  return { type: 'say', text: wording(entry.name), about: { entry, wording } };
}

function logged(input: Omit<Action & { type: 'logTurn' }, 'type'>, move: Move): Move {
  return [...move, { type: 'logTurn', ...input }];
}
