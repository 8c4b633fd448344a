import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advance, INITIAL_STATE } from '../../server/attendant/dialogue.js';
import { PROMPTS } from '../../server/voice/prompts.js';

const entry = (name, extension, department = null) => ({ id: name, name, extension, department, aliases: [] });
const [ann, raj, cathy, kathy] = [
  entry('Ann', '306'),
  entry('Raj', '3061'),
  entry('Cathy', '12', 'Sales'),
  entry('Kathy', '13', 'Legal'),
];
const unoffered = entry('Sample', '14');
const offer = {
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
const command = (word) => ({ type: 'heard', recognition: { decision: 'reject', command: word, candidates: [] } });
const keys = (text) => [...text].map((key) => ({ type: 'key', key }));
const [speech, promptEnded, timeout] = [{ type: 'speech' }, { type: 'promptEnded' }, { type: 'timeout' }];
const failed = (result) => ({ type: 'transferFailed', result });

/** What is said and dialled after the greeting. */
function run(...events) {
  let state = INITIAL_STATE;
  return events.flat().flatMap((event) => {
    const [next, ...actions] = advance(state, event, offer);
    state = next;
    return actions.flatMap(({ type, text, destination }) => {
      if (type === 'dial') return `dial ${destination.name ?? destination}`;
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

test('whatever happens, nobody is dialled unannounced or unoffered, and a caller who falls silent is not kept', () => {
  const event = fc.constantFrom(
    ...[speech, promptEnded, timeout, failed('failed'), command('yes'), command('no'), ...keys('12#')],
    ...[
      heard('transfer', ann),
      heard('transfer', unoffered),
      heard('confirm', raj),
      heard('clarify', cathy, kathy),
      heard('reject'),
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
