import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { joinSamples } from '../audio/samples.js';
import { readWav } from '../audio/wav.js';
import { InputError } from '../errors.js';
import { readTable } from '../table.js';
import { LETTER, PLACEHOLDER, PROMPTS, type Prompts } from './prompts.js';
import type { Voice } from './voice.js';

const MAX_PROMPT_LENGTH = 500;

export interface PromptSet {
  prompts: Prompts;
  /** By the words that they say. */
  recordings: Map<string, Int16Array>;
}

export const ENGLISH_PROMPT_SET: PromptSet = { prompts: PROMPTS, recordings: new Map() };

/**
 * Reads `prompts.csv`. A prompt's words may be recorded in `<prompt>.wav`; where a name comes between them, the words
 * after it go in `<prompt>-2.wav`.
 */
export async function readPromptSet(folder: string): Promise<PromptSet> {
  const prompts = { ...PROMPTS };
  for (const { place, cells } of await readTable(join(folder, 'prompts.csv'), ['prompt', 'text'])) {
    const [prompt, text] = [cells.prompt ?? '', cells.text?.replace(/\s+/g, ' ') ?? ''];
    const key = (Object.keys(PROMPTS) as (keyof Prompts)[]).find((name) => name.toLowerCase() === prompt.toLowerCase());
    if (!key) throw new InputError(`${place}: the prompt must be one of ${Object.keys(PROMPTS).join(', ')}`);
    if (!LETTER.test(text) || text.length > MAX_PROMPT_LENGTH || /[\p{Cc}\ufffd]/u.test(text)) {
      throw new InputError(`${place}: the text must have 1 to ${MAX_PROMPT_LENGTH} characters, with none garbled`);
    }
    // A question that left out the name would have the caller agree to anyone.
    const [needed, given] = [PROMPTS[key], text].map((words) => words.match(PLACEHOLDER)?.sort().join(' and '));
    if (given !== needed) throw new InputError(`${place}: the text must hold ${needed ?? 'nothing in braces'}`);
    prompts[key] = text;
  }

  const recordings = new Map<string, Int16Array>();
  for (const [key, text] of Object.entries(prompts)) {
    for (const [index, words] of text
      .split(PLACEHOLDER)
      .filter((piece) => LETTER.test(piece))
      .entries()) {
      const path = join(folder, `${key}${index > 0 ? `-${index + 1}` : ''}.wav`);
      if (existsSync(path)) recordings.set(words.trim(), await readWav(path));
    }
  }
  return { prompts, recordings };
}

/** A voice that plays the recordings of whatever words have one, and speaks the rest. */
export function withRecordings(voice: Pick<Voice, 'speak'>, { recordings }: PromptSet): Pick<Voice, 'speak'> {
  if (recordings.size === 0) return voice;
  const longestFirst = [...recordings.keys()].sort((a, b) => b.length - a.length);
  const alternatives = longestFirst.map((words) => words.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|');
  // Where recorded words end in a letter, they must not be cut out of a longer word, such as a name.
  const outsideWord = String.raw`(?:(?<!\p{Script=Latin})|(?!\p{Script=Latin}))`;
  const recorded = new RegExp(`${outsideWord}(${alternatives})${outsideWord}`, 'u');
  return {
    async speak(text) {
      const pieces = text.split(recorded).filter((piece) => LETTER.test(piece));
      return joinSamples(
        await Promise.all(pieces.map(async (piece) => recordings.get(piece) ?? voice.speak(piece.trim()))),
      );
    },
  };
}
