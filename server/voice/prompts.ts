export const PROMPTS = {
  greeting: 'Hello. Who would you like to speak to?',
  recordingNotice: 'This call is recorded.',
  notUnderstood: "Sorry, I didn't get that. Please say the first and last name.",
  silence: 'Please say the name of a person or department, or press zero for the operator.',
  declined: 'Sorry. Who would you like to speak to?',
  unknownExtension: "Sorry, I don't have that extension. Who would you like to speak to?",
  operator: 'Putting you through to the operator.',
  busy: 'Sorry, that line is busy. Putting you through to the operator.',
  noAnswer: 'Sorry, there is no answer. Putting you through to the operator.',
  failed: "Sorry, I couldn't connect you. Putting you through to the operator.",
  fallback: 'Sorry, I had no luck there. Trying another number.',
  firstName: 'Several people have that name. Please say the first name.',
  goodbye: 'Sorry, nobody can take your call just now. Please try again later. Goodbye.',
  confirm: 'Did you say {name}?',
  confirmAgain: 'Did you say {name}? Please say yes or no, or press one for yes.',
  announce: 'Putting you through to {name}.',
  nameInPlace: '{name}, in {place}',
};

export type Prompts = typeof PROMPTS;

/** A piece of a prompt without one has nothing to say. */
export const LETTER = /[\p{L}\d]/u;
export const PLACEHOLDER = /\{\w*\}/g;

export function fillIn(prompt: string, values: Partial<Record<'name' | 'place', string>>): string {
  return prompt.replace(PLACEHOLDER, (placeholder) => (placeholder === '{name}' ? values.name : values.place) ?? '');
}
