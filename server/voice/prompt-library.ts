import { trimmed } from '../audio/loudness.js';
import { SAMPLES_PER_MS } from '../audio/samples.js';
import { LETTER } from '../sayable.js';
import type { PromptSet } from './prompt-set.js';
import type { PromptStore } from './prompt-store.js';
import { partsOf, PROMPT_NAMES, segmentsOf, type Placeholder, type PromptName } from './prompts.js';
import type { Voice } from './voice.js';

const SENTENCE_PAUSE_MS = 250;
const COMMA_PAUSE_MS = 100;

/** A stretch of a reply: its text for the call log, and its sound. A reply starts to play as soon as its first is made. */
export interface Piece {
  text: string;
  speak(): Promise<Int16Array>;
}

type PromptVoice = Pick<Voice, 'speak'> & Partial<Pick<Voice, 'wake'>>;

export type Fillings = Partial<Record<Placeholder, Piece[]>>;

/** A line's own words for a prompt, if it has any. Without a line's id, no recording takes their place. */
export interface OwnWording {
  lineId: string | null;
  text: string | null;
}

export function pause(durationMs = SENTENCE_PAUSE_MS, text = ' '): Piece {
  return { text, speak: () => Promise.resolve(new Int16Array(durationMs * SAMPLES_PER_MS)) };
}

/**
 * The words and sound of every prompt. A line's own come first, then an admin's, then the prompt set's; and at each
 * of those, a recording comes before the voice.
 */
export class PromptLibrary {
  readonly #set: PromptSet;
  readonly #store: Pick<PromptStore, 'text' | 'recording'>;
  readonly #voice: PromptVoice;
  /** Held here, since the voice's cache would give them up for names. */
  #prepared = new Map<string, Int16Array>();
  /** A player encodes the same array only once. */
  readonly #trimmed = new WeakMap<Int16Array, Int16Array>();
  #preparing: Promise<unknown> = Promise.resolve();

  constructor(set: PromptSet, store: Pick<PromptStore, 'text' | 'recording'>, voice: PromptVoice) {
    this.#set = set;
    this.#store = store;
    this.#voice = voice;
  }

  usualText(name: PromptName): string {
    return this.#set.prompts[name];
  }

  text(name: PromptName): string {
    return this.#store.text(name) ?? this.usualText(name);
  }

  pieces(name: PromptName, fillings: Fillings = {}, own?: OwnWording): Piece[] {
    // Any prompt may be followed by a name.
    this.#voice.wake?.();
    const segments = segmentsOf(own?.text ?? this.text(name));
    return segments.flatMap((segment, index) => {
      if ('placeholder' in segment) return fillings[segment.placeholder] ?? [];
      const { text, words, part } = segment;
      const mark = text.slice(0, part ? text.indexOf(words) : undefined);
      const isLast = !part && index === segments.length - 1;
      const pauseMs = isLast || !mark.trim() ? 0 : /[.?!]/.test(mark) ? SENTENCE_PAUSE_MS : COMMA_PAUSE_MS;
      const opening = mark ? [pause(pauseMs, mark)] : [];
      if (!part) return opening;
      const ownRecording = own?.lineId && this.#store.recording({ lineId: own.lineId, prompt: name, part });
      const recording =
        ownRecording || (own?.text ? undefined : this.#store.recording({ lineId: null, prompt: name, part }));
      return [...opening, { text: text.slice(mark.length), speak: async () => recording ?? this.#speakFixed(words) }];
    });
  }

  /** Words that are not a prompt's, such as a department. */
  spoken(text: string, asSaid = text): Piece {
    return LETTER.test(asSaid) ? { text, speak: () => this.#synthesize(asSaid) } : pause(0, text);
  }

  /** Makes the sound of every fixed part ahead of need, one at a time, so that a live call's name can come between. */
  prepare(greetings: string[]): Promise<void> {
    const prepared = this.#preparing.then(async () => {
      const wanted = [...greetings, ...PROMPT_NAMES.map(this.text.bind(this))].flatMap(partsOf);
      this.#prepared = new Map([...this.#prepared].filter(([words]) => wanted.includes(words)));
      for (const words of wanted) this.#prepared.set(words, await this.#speakFixed(words));
    });
    this.#preparing = prepared.catch(() => undefined);
    return prepared;
  }

  async #speakFixed(words: string): Promise<Int16Array> {
    return this.#set.recordings.get(words) ?? this.#prepared.get(words) ?? this.#synthesize(words);
  }

  /** Silence before a reply would delay it, and silence around a name would break up its sentence. */
  async #synthesize(words: string): Promise<Int16Array> {
    const whole = await this.#voice.speak(words);
    if (!this.#trimmed.has(whole)) this.#trimmed.set(whole, trimmed(whole));
    return this.#trimmed.get(whole)!;
  }
}

export async function speakAll(pieces: Piece[]): Promise<Int16Array[]> {
  return Promise.all(pieces.map((piece) => piece.speak()));
}

export function textOf(pieces: Piece[]): string {
  return pieces.map(({ text }) => text).join('');
}
