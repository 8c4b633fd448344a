import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advance, INITIAL_STATE } from '../../server/attendant/dialogue.js';
import { checkEntry } from '../../server/directory/entry.js';
import { spelledBy } from '../../server/directory/short-forms.js';
import { PROMPTS } from '../../server/voice/prompts.js';

const entry = (name, extension, department = null) =>
  checkEntry({ id: name.replace(' ', ''), name, extension, department });
const [ann, raj, cathy, kathy] = [
  entry('Ann', '306'),
  entry('Raj', '3061'),
  entry('Cathy', '12', 'Sales'),
  entry('Kathy', '13', 'Legal'),
];
const unoffered = entry('Sample', '14');
const smiths = ['Priya', 'John', 'Joan', 'Omar'].map((first, index) => entry(`${first} Smith`, `5${index}`));
const covered = { ...entry('Covered', '15'), fallback: '16' };
const offer = {
  spelledBy: (digits, among = [...smiths, unoffered]) => spelledBy(digits, among),
  hasFallback: ({ fallback }) => fallback !== null,
  includes: (candidate) => candidate !== unoffered,
  withExtension: (digits) => [ann, raj, cathy, kathy].find(({ extension }) => extension === digits),
};

const heard = (decision, ...entries) => ({
  type: 'heard',
  recognition: {
    decision,
    command: null,
    candidates: entries.map((one) => ({ entry: one, confidence: 1 / entries.length })),
  },
});
const surname = (...namesakes) => ({ ...heard('reject'), namesakes });
const command = (word) => ({ type: 'heard', recognition: { decision: 'reject', command: word, candidates: [] } });
const keys = (text) => [...text].map((key) => ({ type: 'key', key }));
const [speech, promptEnded, timeout] = [{ type: 'speech' }, { type: 'promptEnded' }, { type: 'timeout' }];
const failed = (result) => ({ type: 'transferFailed', result });

/** What is said and dialled after the greeting. */
function run(...events) {
  let state = INITIAL_STATE;
  return events.flat(2).flatMap((event) => {
    const [next, ...actions] = advance(state, event, offer);
    state = next;
    return actions.flatMap(({ type, text, destination, isFallback }) => {
      if (type === 'dial') return isFallback ? 'fall back' : `dial ${destination.name ?? destination}`;
      return type === 'hangUp' ? type : (text ?? []);
    });
  });
}

test('a sure name is announced, and dialled when the announcement ends', () => {
  expect(run(heard('transfer', ann), promptEnded)).toEqual(['Putting you through to Ann.', 'dial Ann']);
});

test('an unsure name needs a yes', () => {
  expect(run(heard('confirm', ann), promptEnded)).toEqual(['Did you say Ann?']);
  expect(run(heard('confirm', ann), command('yes'), promptEnded).at(-1)).toBe('dial Ann');
});

test('a declined name is not offered again', () => {
  expect(run(heard('confirm', ann), command('no'), heard('transfer', ann))).toEqual([
    'Did you say Ann?',
    PROMPTS.declined,
    PROMPTS.notUnderstood,
  ]);
});

test('another name in place of an answer is confirmed', () => {
  expect(run(heard('confirm', ann), heard('transfer', raj))).toEqual(['Did you say Ann?', 'Did you say Raj?']);
});

test('sound-alikes are told apart by department', () => {
  expect(run(heard('clarify', cathy, kathy), command('no'), keys('1#'), promptEnded)).toEqual([
    'Did you say Cathy, in Sales?',
    'Did you say Kathy, in Legal?',
    'Putting you through to Kathy.',
    'dial Kathy',
  ]);
});

test('speaking over the announcement turns it into a question', () => {
  expect(run(heard('transfer', ann), speech, heard('transfer', ann), promptEnded)).toEqual([
    'Putting you through to Ann.',
    'Did you say Ann?',
  ]);
});

test('keys dial listed extensions only', () => {
  expect(run(keys('306#'), promptEnded).at(-1)).toBe('dial Ann');
  expect(run(keys('3061'), timeout, promptEnded).at(-1)).toBe('dial Raj');
  expect(run(keys('9999#'), promptEnded)).toEqual([PROMPTS.unknownExtension]);
});

test.each([
  ['asking', [command('operator')]],
  ['pressing 0', [...keys('0'), timeout]],
  ['silence', [timeout, timeout, timeout]],
  ['not being understood', [heard('reject'), heard('reject', ann), command('yes')]],
  ['a crash of the decoder', [{ type: 'failed' }]],
])('%s leads to the operator', (_, events) => {
  expect(run(events, promptEnded).slice(-2)).toEqual([PROMPTS.operator, 'dial operator']);
});

test('a busy line leads to the operator, and a busy operator to goodbye', () => {
  const said = run(heard('transfer', ann), promptEnded, failed('busy'), promptEnded, failed('busy'), promptEnded);
  expect(said.slice(2)).toEqual([PROMPTS.busy, 'dial operator', PROMPTS.goodbye, 'hangUp']);
});

test('a fallback is tried once, before the operator', () => {
  const said = run(
    heard('transfer', covered),
    promptEnded,
    failed('busy'),
    promptEnded,
    failed('no-answer'),
    promptEnded,
  );
  expect(said.slice(1)).toEqual(['dial Covered', PROMPTS.fallback, 'fall back', PROMPTS.noAnswer, 'dial operator']);
});

test('a shared surname gets a question about the first name, whose answer is confirmed', () => {
  expect(run(surname(...smiths), heard('transfer', smiths[0]))).toEqual([
    PROMPTS.firstName,
    'Did you say Priya Smith?',
  ]);
  expect(run(keys('764#'), keys('774#'))).toEqual([PROMPTS.firstName, 'Did you say Priya Smith?']);
  expect(run(surname(unoffered, smiths[1]))).toEqual(['Did you say John Smith?']);
});

test('namesakes in one department are told apart by site', () => {
  const [leeds, york] = ['Leeds', 'York'].map((site) => ({ ...cathy, id: site, site }));
  expect(run(heard('clarify', leeds, york))).toEqual(['Did you say Cathy, in Sales, Leeds?']);
});

test('whatever happens, nobody is dialled unannounced or unoffered, and a caller who falls silent is not kept', () => {
  const event = fc.constantFrom(
    ...[speech, promptEnded, timeout, failed('failed'), command('yes'), command('no'), ...keys('12#')],
    ...[
      heard('transfer', ann),
      heard('transfer', unoffered),
      heard('confirm', raj),
      heard('clarify', cathy, kathy),
      heard('reject'),
      heard('transfer', covered),
      surname(...smiths, unoffered),
      keys('764#'),
      keys('726#'),
    ],
  );
  const ending = Array(8)
    .fill([timeout, promptEnded, failed('busy')])
    .flat();
  const check = (events) => {
    const said = run(events, ending);
    expect(said).toContain('hangUp');
    expect(said.join()).not.toContain(unoffered.name);
    said.forEach((line, index) => line.startsWith('dial ') && expect(said[index - 1]).toContain(`${line.slice(5)}.`));
  };
  fc.assert(fc.property(fc.array(event, { maxLength: 30, size: 'max' }), check), { numRuns: 2000 });
});
