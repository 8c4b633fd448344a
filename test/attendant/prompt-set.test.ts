import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { inPinyin } from '../../server/lexicon/mandarin.js';
import { shippedPath } from '../../server/shipped.js';
import { readPromptSet, withRecordings } from '../../server/voice/prompt-set.js';
import { fillIn, PROMPTS } from '../../server/voice/prompts.js';
import { scratchFile } from '../support/environment.js';

const read = (rows) => readPromptSet(dirname(scratchFile('prompts.csv', `prompt,text\n${rows}`)));

test('the French set has every prompt, with a recording of all its fixed words', async () => {
  const set = await readPromptSet(shippedPath('prompts/fr'));
  const synthesized = new Set();
  const voice = withRecordings(
    { speak: async (text) => (synthesized.add(text.match(/\w+/g).join(' ')), Int16Array.of(1)) },
    set,
  );
  for (const text of Object.values(set.prompts)) await voice.speak(fillIn(text, { name: 'Ann Lee', place: 'Lyon' }));
  expect([...synthesized]).toEqual(['Ann Lee', 'Lyon']);
});

test('recorded words are not cut out of a name', async () => {
  const said = [];
  const voice = { speak: async (text) => (said.push(text), Int16Array.of(2)) };
  const samples = await withRecordings(voice, { recordings: new Map([['Ann', Int16Array.of(1)]]) }).speak(
    'Ann Annette',
  );
  expect([[...samples], said]).toEqual([[1, 2], ['Annette']]);
});

test('a prompt that is not listed keeps its English words', async () => {
  expect((await read('Greeting,Welcome to Acme.')).prompts).toEqual({ ...PROMPTS, greeting: 'Welcome to Acme.' });
});

test.each([
  ['welcome,Hello', 'prompts.csv:2: the prompt must be one of greeting'],
  ['confirm,Is that right?', 'must hold {name}'],
  ['greeting,Hello {name}', 'must hold nothing in braces'],
  ['greeting,Hello\0', 'with none garbled'],
  ['greeting,', 'the text must have 1 to 500 characters'],
])('the row %j is refused', async (row, message) => {
  await expect(read(row)).rejects.toThrow(message);
});

test('a name is put in as plain text, and one in Chinese is spoken as a name', () => {
  expect(fillIn(PROMPTS.confirm, { name: '$& {place}' })).toBe('Did you say $& {place}?');
  expect(inPinyin('Did you say 曾小明?').split(/\s+/)).toEqual(['Did', 'you', 'say', 'zeng', 'xiao', 'ming', '?']);
});
