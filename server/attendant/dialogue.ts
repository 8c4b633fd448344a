import type { Entry } from '../directory/entry.js';
import { ASK_CONFIDENCE } from '../recognizer/confidence/decide.js';
import type { Recognition } from '../recognizer/recognition.js';
import type { TransferResult } from '../stream/messages.js';
import { NAME_PROMPTS, PROMPTS } from '../voice/prompts.js';

const SILENCE_MS = 6000;
const NEXT_KEY_MS = 2000;
const MAX_KEYS = 21;
/** At this many turns that get nowhere, the caller is given to the operator. */
const MAX_SETBACKS = 3;
const MAX_CHOICES = 3;

export type Destination = Entry | 'operator';

type Step =
  | { name: 'asking' }
  | { name: 'confirming'; entry: Entry; others: Entry[] }
  /** If the caller has not agreed to the destination, speaking over its announcement stops the transfer. */
  | { name: 'announcing'; destination: Destination; isAgreed: boolean }
  | { name: 'interrupted'; entry: Entry }
  | { name: 'dialling'; destination: Destination }
  | { name: 'leaving' };

export interface DialogueState {
  step: Step;
  setbacks: number;
  declinedIds: string[];
  keys: string;
}

export type DialogueEvent =
  | { type: 'start' | 'promptEnded' | 'speech' | 'timeout' | 'failed' }
  | { type: 'heard'; recognition: Recognition<Entry> }
  | { type: 'key'; key: string }
  | { type: 'transferFailed'; result: TransferResult['result'] };

export type Action =
  /** Replaces any prompt that is playing, and stops the timer. */
  | { type: 'say'; text: string }
  /** Stops the prompt and the timer. */
  | { type: 'hush' }
  | { type: 'nextTurn' }
  | { type: 'startTimer'; delayMs: number }
  | { type: 'logTurn'; recognition?: Recognition<Entry>; keys?: string }
  | { type: 'dial'; destination: Destination }
  | { type: 'hangUp' };

/** The directory as this caller may know it. */
export interface Offer {
  includes(entry: Entry): boolean;
  withExtension(extension: string): Entry | undefined;
}

type Move = [DialogueState, ...Action[]];

export const INITIAL_STATE: DialogueState = { step: { name: 'asking' }, setbacks: 0, declinedIds: [], keys: '' };

/** The whole conversation, as a pure function: the next state, and what to do. */
export function advance(state: DialogueState, event: DialogueEvent, offer: Offer): Move {
  if (event.type === 'start') return ask(state, PROMPTS.greeting);
  if (event.type === 'promptEnded') return afterPrompt(state);
  if (event.type === 'transferFailed') return afterFailedTransfer(state, event.result);
  if (!isListening(state)) return [state];

  switch (event.type) {
    case 'speech':
      return state.keys ? [state] : [interrupt(state), { type: 'hush' }];
    case 'heard':
      // The tone of a key can be heard as speech.
      if (state.keys) return [state];
      return logged({ recognition: event.recognition }, afterSpeech(state, event.recognition, offer));
    case 'key': {
      const typing = { ...interrupt(state), keys: state.keys + event.key };
      if (event.key !== '#' && typing.keys.length < MAX_KEYS) {
        return [typing, { type: 'hush' }, { type: 'startTimer', delayMs: NEXT_KEY_MS }];
      }
      return afterKeys(typing, offer);
    }
    case 'timeout':
      return state.keys ? afterKeys(state, offer) : logged({}, tryAgain(state, PROMPTS.silence));
    case 'failed':
      return announce(state, 'operator');
  }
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
  const { destination } = step;
  return [
    { ...state, step: { name: 'dialling', destination } },
    { type: 'dial', destination },
  ];
}

function afterFailedTransfer(state: DialogueState, result: TransferResult['result']): Move {
  if (state.step.name !== 'dialling') return [state];
  if (state.step.destination === 'operator') {
    return [
      { ...state, step: { name: 'leaving' } },
      { type: 'say', text: PROMPTS.goodbye },
    ];
  }
  const text = result === 'busy' ? PROMPTS.busy : result === 'no-answer' ? PROMPTS.noAnswer : PROMPTS.failed;
  return announce(state, 'operator', text);
}

function afterSpeech(state: DialogueState, { command, decision, candidates }: Recognition<Entry>, offer: Offer): Move {
  const { step } = state;
  if (command === 'operator') return announce(state, 'operator');
  if (command && step.name === 'confirming') return answer(state, step, command === 'yes');

  const likely = decision === 'reject' ? [] : candidates.filter(({ confidence }) => confidence >= ASK_CONFIDENCE);
  const [entry, ...others] = likely
    .map((candidate) => candidate.entry)
    .filter((candidate) => offer.includes(candidate) && !state.declinedIds.includes(candidate.id))
    .slice(0, MAX_CHOICES);
  if (!entry) return tryAgain(state, PROMPTS.notUnderstood);
  if (step.name !== 'asking') return afterSetback(state, (next) => confirm(next, entry, others));
  if (decision !== 'transfer' || entry !== candidates[0]?.entry) return confirm(state, entry, others);
  // No new turn: if the caller goes on, what they add is decoded with what they have said.
  const announcing = { name: 'announcing', destination: entry, isAgreed: false } as const;
  return [
    { ...state, step: announcing },
    { type: 'say', text: NAME_PROMPTS.announce(entry.name) },
  ];
}

function afterKeys({ keys, ...rest }: DialogueState, offer: Offer): Move {
  const state = { ...rest, keys: '' };
  const digits = keys.replace(/#$/, '');
  const { step } = state;
  if (step.name === 'confirming' && (digits === '1' || digits === '2')) {
    return logged({ keys }, answer(state, step, digits === '1'));
  }
  const destination = digits === '0' ? 'operator' : offer.withExtension(digits);
  if (destination) return logged({ keys }, announce(state, destination));
  return logged(
    { keys },
    afterSetback(state, (next) => ask(next, PROMPTS.unknownExtension)),
  );
}

function answer(state: DialogueState, { entry, others }: Step & { name: 'confirming' }, isYes: boolean): Move {
  if (isYes) return announce(state, entry);
  const declined = { ...state, declinedIds: [...state.declinedIds, entry.id] };
  const [next, ...rest] = others;
  return next
    ? confirm(declined, next, rest, [entry])
    : afterSetback(declined, (later) => ask(later, PROMPTS.declined));
}

/** Repeats the open question, or else asks for a name with `text`. */
function tryAgain(state: DialogueState, text: string): Move {
  const { step } = state;
  return afterSetback(state, (next) => {
    if (step.name === 'interrupted') return confirm(next, step.entry, []);
    if (step.name !== 'confirming') return ask(next, text);
    return [
      next,
      { type: 'nextTurn' },
      { type: 'say', text: NAME_PROMPTS.confirmAgain(describe(step.entry, step.others)) },
    ];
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
  const text = NAME_PROMPTS.confirm(describe(entry, [...others, ...declined]));
  return [{ ...state, step: { name: 'confirming', entry, others } }, { type: 'nextTurn' }, { type: 'say', text }];
}

function announce(state: DialogueState, destination: Destination, text?: string): Move {
  text ??= destination === 'operator' ? PROMPTS.operator : NAME_PROMPTS.announce(destination.name);
  return [
    { ...state, step: { name: 'announcing', destination, isAgreed: true } },
    { type: 'say', text },
  ];
}

/** Rivals may sound just the same, so with any about, the department is given too. */
function describe({ name, department }: Entry, rivals: Entry[]): string {
  return rivals.length > 0 && department && department !== name ? `${name}, in ${department}` : name;
}

function logged(input: Omit<Action & { type: 'logTurn' }, 'type'>, move: Move): Move {
  return [...move, { type: 'logTurn', ...input }];
}
