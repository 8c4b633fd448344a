import { InputError } from '../errors.js';
import { isSayable, LETTER } from '../sayable.js';

const MAX_PROMPT_LENGTH = 500;

/** docs/prompts.md says when each is heard. After changing one, run `npm run prompts:record`. */
export const PROMPTS = {
  greeting: 'Hello. Who would you like to speak to?',
  closedGreeting: 'Hello. We are closed just now.',
  recordingNotice: 'This call is recorded.',
  ask: 'Who would you like to speak to?',
  notUnderstood: "Sorry, I didn't get that. Please say the first and last name.",
  silence: 'Please say the name of a person or department, or press zero for the operator.',
  help: 'You can say just the name, key an extension, or spell the last name on your keypad. For the operator, press zero.',
  declined: 'Sorry. Who would you like to speak to?',
  unknownExtension: "Sorry, I don't have that extension. Who would you like to speak to?",
  firstName: 'Several people have that name. Please say the first name.',
  lastName: 'Several people have that name. Please say the last name.',
  department: 'Several people have that name. Which department?',
  site: 'Several people have that name. At which site?',
  firstChoice: 'For {name}, press one.',
  secondChoice: 'For {name}, press two.',
  thirdChoice: 'For {name}, press three.',
  confirm: 'Did you say {name}?',
  confirmAgain: 'Did you say {name}? Please say yes or no, or press one for yes.',
  announce: 'Putting you through to {name}.',
  nameInPlace: '{name}, in {place}',
  nameSpelt: '{name}, spelt {letters}',
  extension: 'extension {number}',
  operator: 'Putting you through to the operator.',
  connecting: 'Putting you through now.',
  busyChoice: 'Sorry, that line is busy. Would you like the operator?',
  noAnswerChoice: 'Sorry, there is no answer. Would you like the operator?',
  failedChoice: "Sorry, I couldn't connect you. Would you like the operator?",
  busy: 'Sorry, that line is busy. Putting you through to the operator.',
  noAnswer: 'Sorry, there is no answer. Putting you through to the operator.',
  failed: "Sorry, I couldn't connect you. Putting you through to the operator.",
  fallback: 'Sorry, I had no luck there. Trying another number.',
  callAgain: 'Please call again later. Goodbye.',
  goodbye: 'Sorry, nobody can take your call just now. Please try again later. Goodbye.',
};

export type Prompts = typeof PROMPTS;
export type PromptName = keyof Prompts;
export const PROMPT_NAMES = Object.keys(PROMPTS) as PromptName[];

/** The prompts that a line may have its own words and recordings for. */
export const GREETINGS = ['greeting', 'closedGreeting'] as const;

export type Placeholder = 'name' | 'place' | 'letters' | 'number';
const PLACEHOLDER = /(\{\w*\})/g;

/** A prompt is fixed words and gaps. `part` numbers the pieces that have words to say, from 1. */
export type Segment = { placeholder: Placeholder } | { text: string; words: string; part: number | undefined };

export function segmentsOf(prompt: string): Segment[] {
  let parts = 0;
  return prompt.split(PLACEHOLDER).map((text, index) => {
    if (index % 2 === 1) return { placeholder: text.slice(1, -1) as Placeholder };
    return { text, words: text.replace(/^[\s.,;:?!]+/, '').trim(), part: LETTER.test(text) ? ++parts : undefined };
  });
}

/** The words of each part. */
export function partsOf(prompt: string): string[] {
  return segmentsOf(prompt).flatMap((segment) => ('part' in segment && segment.part ? segment.words : []));
}

/** An admin's words for a prompt, tidied. */
export function checkWording(name: PromptName, given: string, place = ''): string {
  const text = given.replace(/\s+/g, ' ').trim();
  const refusal = (rule: string) => new InputError(`${place}the text must ${rule}`, 'text');
  // A question that left out the name would have the caller agree to anyone.
  const [needed, found] = [PROMPTS[name], text].map((words) => words.match(PLACEHOLDER)?.sort().join(' and '));
  if (text.length > MAX_PROMPT_LENGTH || !isSayable(text.replace(/[{}]/g, ''))) {
    throw refusal(`have 1 to ${MAX_PROMPT_LENGTH} characters, with none garbled`);
  }
  if (found !== needed) throw refusal(`hold ${needed ?? 'nothing in braces'}`);
  if (/[{}]/.test(text.replace(PLACEHOLDER, ''))) throw refusal('hold no stray braces');
  return text;
}
