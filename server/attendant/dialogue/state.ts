import type { Entry } from '../../directory/entry.js';
import type { CallPlan } from '../../lines/call-plan.js';
import type { Recognition } from '../../recognizer/recognition.js';
import type { TransferResult } from '../../stream/messages.js';
import type { Sentence, Subject } from '../script.js';

/** Who takes a caller that the attendant cannot help. */
export type Helper = 'operator' | 'last-resort';

export type Destination =
  { kind: 'entry' | 'fallback'; entry: Entry } | { kind: Helper } | { kind: 'urgent'; extension: string };

/** What namesakes are told apart by, in the order of asking. */
export const TRAITS = ['firstName', 'lastName', 'department', 'site'] as const;
export type Trait = (typeof TRAITS)[number];

export interface Urgent {
  phrase: string;
  extension: string;
}

export type Step =
  | { name: 'asking' }
  /** The last of `asked` is the open question. */
  | { name: 'narrowing'; entries: Entry[]; asked: Trait[] }
  | { name: 'listing'; entries: Entry[] }
  /** `others` are asked about next. `group` is all that were in question, the declined ones too. */
  | { name: 'confirming'; entry: Entry; about: Subject; others: Entry[]; group: Entry[] }
  | { name: 'confirmingUrgent'; urgent: Urgent }
  /** A transfer has failed, and the caller may have the operator or someone else. */
  | { name: 'offering' }
  /** If the caller has not agreed to the destination, speaking over its announcement stops the transfer. */
  | { name: 'announcing'; destination: Destination; isAgreed: boolean }
  | { name: 'interrupted'; entry: Entry }
  | { name: 'dialling'; destination: Destination }
  | { name: 'leaving'; outcome: 'failed' | 'closed' };

export interface DialogueState {
  step: Step;
  setbacks: number;
  declinedIds: string[];
  /** The best candidates of the turns that were rejected. */
  guessedIds: string[];
  triedHelpers: Helper[];
  keys: string;
  /** While a sound may yet turn out to be speech: what fell due meanwhile, and waits to see. */
  doubt: { due?: 'promptEnded' | 'timeout' } | null;
  /** How things stood before the latest spoken turn, in case the caller had not finished it. */
  before: { turn: number; state: DialogueState } | null;
}

export const INITIAL_STATE: DialogueState = {
  step: { name: 'asking' },
  setbacks: 0,
  declinedIds: [],
  guessedIds: [],
  triedHelpers: [],
  keys: '',
  doubt: null,
  before: null,
};

/** All that was made of one spoken turn. */
export interface Heard {
  recognition: Recognition<Entry>;
  /** All that was said is a part of a name that these share. */
  namesakes?: Entry[];
  /** Of the entries in question, those with the surname, department or site that was said. */
  inPlace?: { name: string; entries: Entry[]; isSure: boolean };
  /** Of those that were listed, the one whose number was said. */
  chosen?: { name: string; entry: Entry; isSure: boolean };
  extension?: string;
  urgent?: Urgent & { isSure: boolean };
}

export type DialogueEvent =
  | { type: 'start'; opening: Sentence[]; action: CallPlan['action'] }
  /** A `sound` is followed by `speech` or by `noise`. */
  | { type: 'promptEnded' | 'sound' | 'speech' | 'noise' | 'timeout' | 'failed' }
  /** If the caller goes on after a pause, all that they have said is heard again under the same `turn`. */
  | ({ type: 'heard'; turn: number } & Heard)
  | { type: 'key'; key: string }
  | { type: 'transferFailed'; result: TransferResult['result'] };

export type Action =
  /** Replaces any prompt that is playing, and stops the timer. */
  | { type: 'say'; sentences: Sentence[] }
  /** Stops the prompt and the timer. */
  | { type: 'hush' }
  /** Forgets whatever the caller is saying. */
  | { type: 'nextTurn' }
  | { type: 'startTimer'; delayMs: number }
  | { type: 'logTurn'; keys?: string }
  | { type: 'dial'; destination: Destination }
  | { type: 'hangUp'; outcome: 'failed' | 'closed' };

export type Move = [DialogueState, ...Action[]];

/** The directory and the line, as this caller may know them. */
export interface Offer {
  /** In the order in which they are tried. */
  helpers: Helper[];
  includes(entry: Entry): boolean;
  withExtension(extension: string): Entry | undefined;
  hasExtensionStarting(keys: string): boolean;
  /** Looks among all that are offered, unless given some. */
  spelledBy(keys: string, among?: Entry[]): Entry[];
  /** Every entry with this one's name, itself first. */
  withNameOf(entry: Entry): Entry[];
  soundsAlike(one: Entry, other: Entry): boolean;
  hasFallback(entry: Entry): boolean;
}

export function isListening({ step }: DialogueState): boolean {
  return step.name === 'announcing' ? !step.isAgreed : step.name !== 'dialling' && step.name !== 'leaving';
}

export function mayCancel({ step }: DialogueState): boolean {
  return step.name === 'announcing' && !step.isAgreed;
}

export function expectsYesOrNo({ step }: Pick<DialogueState, 'step'>): boolean {
  return ['confirming', 'confirmingUrgent', 'offering', 'announcing', 'interrupted'].includes(step.name);
}

/** The entries that the open question is about. */
export function groupOf(step: Step): Entry[] {
  return step.name === 'confirming' ? step.group : 'entries' in step ? step.entries : [];
}

/** The state that a spoken turn answers. A name stays declined even if the turn that declined it is heard again. */
export function stateFor(turn: number, state: DialogueState): DialogueState {
  return state.before?.turn === turn ? { ...state.before.state, declinedIds: state.declinedIds } : state;
}
