import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LoopGuard } from '../../server/attendant/loop-guard.js';
import { waysToSayNumber } from '../../server/attendant/phrase-graphs.js';
import { PROMPTS } from '../../server/voice/prompts.js';
import { person, scriptedCall } from '../support/scripted-call.js';

const [ann, raj] = [person('Ann Lee', '306'), person('Raj Patel', '3061')];
const [cathy, kathy] = [
  person('Cathy Reader', '41', { department: 'Sales' }),
  person('Kathy Reeder', '42', { department: 'Legal' }),
];
const hidden = person('Dana Whitlock', '43', { visibility: 'hidden' });
const covered = person('Simone Alleyne', '44', { fallback: '45' });
const premium = person('Boris Becker', '+19005550100', { id: 'premium' });
const smiths = ['Priya', 'John', 'Joan', 'Omar'].map((first, index) => person(`${first} Smith`, `5${index}`));
const places = ['Sales Leeds', 'Sales York', 'Sales Hull', 'Legal York', 'Stores York', 'Payroll York'];
const garcias = places.map((place, index) => {
  const [department, site] = place.split(' ');
  return person('Maria Garcia', `6${index}`, { department, site });
});
const chens = ['70', '71', '72'].map((extension) => person('Wei Chen', extension));
const [sean, shawn] = [person('Sean Brown', '80'), person('Shawn Brown', '81')];
const ENTRIES = [ann, raj, cathy, kathy, hidden, covered, premium, sean, shawn, ...smiths, ...garcias, ...chens];
const URGENT = [{ phrases: ['gas leak'], destination: '555' }];

const start = (options) => scriptedCall(ENTRIES, options);

describe('a sure name', () => {
  test('is announced, and dialled when the announcement ends', async () => {
    const call = start();
    expect([await call.sure(ann), call.dialled()]).toEqual(['Putting you through to Ann Lee.', []]);
    expect(await call.transfer()).toBe('306');
  });

  test('is taken back by "no", and not offered again', async () => {
    const call = start();
    await call.sure(ann);
    expect([await call.command('no'), await call.sure(ann), await call.transfer()]).toEqual([
      PROMPTS.declined,
      PROMPTS.help,
      undefined,
    ]);
  });

  test('becomes a question if something unclear is said over it', async () => {
    const call = start();
    await call.sure(ann);
    expect([await call.say('mumble'), await call.transfer()]).toEqual(['Did you say Ann Lee?', undefined]);
  });

  test('is still on offer after an unsure name is said over it', async () => {
    const call = start();
    await call.sure(ann);
    expect([await call.unsure(raj), await call.command('no')]).toEqual([
      'Did you say Raj Patel?',
      'Did you say Ann Lee?',
    ]);
  });

  test('waits for a sound at its very end, and goes through if that was a cough', async () => {
    const call = start();
    await call.sure(ann);
    await call.emit({ type: 'sound' });
    await call.finishPrompt();
    expect(call.dialled()).toEqual([]);
    await call.emit({ type: 'noise' });
    expect([call.dialled(), call.all('clear').length]).toEqual([['306'], 1]);
  });
});

describe('an unsure name', () => {
  test('needs a yes', async () => {
    const call = start();
    expect([await call.unsure(ann), await call.transfer()]).toEqual(['Did you say Ann Lee?', undefined]);
    await call.command('yes');
    expect(await call.transfer()).toBe('306');
  });

  test('is corrected in one breath, and not offered again', async () => {
    const call = start();
    await call.unsure(ann);
    expect(await call.sure(raj)).toBe('Putting you through to Raj Patel.');
    expect(await call.sure(ann)).not.toContain('Ann');
  });

  test('may be one that fitted badly, if it fitted best twice', async () => {
    const call = start();
    expect([await call.rejected(ann), await call.rejected(ann)]).toEqual([
      PROMPTS.notUnderstood,
      'Did you say Ann Lee?',
    ]);
  });

  test('is not given up for a faint one, which may be a misheard yes', async () => {
    const call = start();
    await call.unsure(ann);
    expect(await call.faint(raj)).toMatch(/^Did you say Ann Lee\? Please say yes or no/);
  });

  test('that is removed meanwhile is not dialled, and the operator is offered', async () => {
    const call = start();
    await call.unsure(ann);
    call.stored.delete(ann.id);
    await call.command('yes');
    await call.finishPrompt();
    expect([call.dialled(), call.said.at(-1)]).toEqual([[], PROMPTS.failedChoice]);
    await call.command('yes');
    expect(await call.transfer()).toBe('0');
  });
});

test('a turn that the caller goes on with counts once, as a whole', async () => {
  const call = start();
  await call.say('um');
  await call.unsure(ann, { isContinued: true });
  await call.command(null, { isContinued: true });
  await call.sure(raj, { isContinued: true });
  expect(call.record().turns).toMatchObject([{ prompt: PROMPTS.greeting, reply: 'Putting you through to Raj Patel.' }]);
});

describe('namesakes', () => {
  test('two are told apart by department, with yes and no or by naming it', async () => {
    const [byKey, byName] = [start(), start()];
    expect(await byKey.ambiguous([cathy, kathy])).toBe('Did you say Cathy Reader, in Sales?');
    expect(await byKey.command('no')).toBe('Did you say Kathy Reeder, in Legal?');
    await byKey.press('1');
    await byName.ambiguous([cathy, kathy]);
    await byName.say('Legal');
    expect([await byKey.transfer(), await byName.transfer()]).toEqual(['42', '42']);
  });

  test('more get a question about department and then site, even those that the recognizer left out', async () => {
    const call = start();
    expect([await call.ambiguous(garcias.slice(1)), await call.say('Sales'), await call.say('Leeds')]).toEqual([
      PROMPTS.department,
      PROMPTS.site,
      'Putting you through to Maria Garcia, in Sales, Leeds.',
    ]);
    expect(await call.transfer()).toBe('60');
  });

  test('a caller who does not know the department is asked for the site, and in the end gets the operator', async () => {
    const call = start();
    await call.ambiguous(garcias);
    expect([await call.say('no idea'), await call.say('no idea'), await call.say('no idea')]).toEqual([
      PROMPTS.site,
      PROMPTS.site,
      PROMPTS.operator,
    ]);
  });

  test('with nothing else to go by, a short list is read out', async () => {
    const [byKey, byVoice] = [start(), start()];
    expect(await byKey.ambiguous(chens)).toBe(
      'For Wei Chen, extension 70, press one. For Wei Chen, extension 71, press two. For Wei Chen, extension 72, press three.',
    );
    await byKey.press('3#');
    await byVoice.ambiguous(chens);
    await byVoice.say('second');
    expect([await byKey.transfer(), await byVoice.transfer()]).toEqual(['72', '71']);
  });

  test('a choice from the list that is not heard well is asked about', async () => {
    const call = start();
    await call.ambiguous(chens);
    expect(await call.say('2?')).toBe('Did you say Wei Chen, extension 71?');
    await call.command('yes');
    expect(await call.transfer()).toBe('71');
  });

  test('sound-alikes with no department are spelt', async () => {
    expect(await start().ambiguous([sean, shawn])).toBe('Did you say Sean Brown, spelt SEAN?');
  });

  test("a line's part of the directory leaves only its own", async () => {
    expect(await start({ line: { sites: ['Hull'] } }).ambiguous(garcias.slice(3))).toBe('Did you say Maria Garcia?');
  });

  test('a first name alone gets a question about the surname', async () => {
    const johns = ['Abbott', 'Baker', 'Clark'].map((last, index) => person(`John ${last}`, `9${index}`));
    const call = scriptedCall(johns);
    expect([await call.partOf(johns), await call.say('Clark')]).toEqual([
      PROMPTS.lastName,
      'Putting you through to John Clark.',
    ]);
  });

  test('a faint part of a name, where a yes or no is due, is taken for a misheard answer', async () => {
    const call = start();
    await call.ambiguous([cathy, kathy]);
    expect(await call.partOf([cathy, kathy])).toMatch(/^Did you say Cathy Reader.*yes or no/);
  });

  test('a spelt surname gets a question about the first name', async () => {
    const call = start();
    expect([await call.press('764#'), await call.press('774#')]).toEqual([
      PROMPTS.firstName,
      'Did you say Priya Smith?',
    ]);
  });
});

describe('extensions', () => {
  test('with 306 and 3061 listed, each is dialled and 9999 is not', async () => {
    const [short, long, unlisted] = [start(), start(), start()];
    await short.press('306#');
    await long.press('3061');
    await long.wait(2);
    expect(await unlisted.press('9999#')).toBe(PROMPTS.unknownExtension);
    expect([await short.transfer(), await long.transfer(), await unlisted.transfer()]).toEqual([
      '306',
      '3061',
      undefined,
    ]);
  });

  test('keys stop even an agreed announcement', async () => {
    const call = start();
    await call.press('306#0');
    expect(await call.transfer()).toBe('0');
  });

  test('a spoken one is read back, unless it is hidden', async () => {
    const call = start();
    expect([await call.say('4 3'), await call.say('3 oh 6')]).toEqual([
      PROMPTS.unknownExtension,
      'Did you say extension 306?',
    ]);
    await call.command('yes');
    expect(await call.transfer()).toBe('306');
  });

  test.each([
    ['2041', ['2 0 4 1', '2 oh 4 1', '20 41', '2 thousand 41']],
    ['4400', ['4 4 0 0', '4 4 oh oh', 'double 4 double oh', '44 hundred']],
    ['305', ['3 0 5', '3 oh 5']],
  ])('%s may be said in several ways', (digits, ways) => {
    expect(waysToSayNumber(digits)).toEqual(ways);
  });
});

describe('reaching a person', () => {
  test('retries grow more helpful, and the third gives up', async () => {
    const call = start();
    expect([await call.say('a'), await call.say('b'), await call.say('c')]).toEqual([
      PROMPTS.notUnderstood,
      PROMPTS.help,
      PROMPTS.operator,
    ]);
  });

  test.each([
    ['asking', (call) => call.command('operator')],
    ['pressing 0', (call) => call.press('0')],
    ['a crash of the decoder', (call) => call.emit({ type: 'failed' })],
    [
      'silence',
      async (call) => {
        for (let times = 0; times < 3; times++) await call.finishPrompt().then(() => call.wait(6));
      },
    ],
  ])('%s leads to the operator', async (_, act) => {
    const call = start();
    await act(call);
    expect(await call.transfer()).toBe('0');
  });

  test('an urgent phrase is dialled at once, even in place of a yes', async () => {
    const call = start({ line: { urgent: URGENT } });
    await call.unsure(ann);
    await call.say('gas leak');
    expect([await call.transfer('no-answer'), await call.transfer()]).toEqual(['555', '0']);
  });

  test('an unsure urgent phrase is asked about', async () => {
    const call = start({ line: { urgent: URGENT } });
    expect([await call.say('gas leak?'), await call.transfer()]).toEqual(['Did you say gas leak?', undefined]);
    await call.command('yes');
    expect(await call.transfer()).toBe('555');
  });

  test.each([
    ['yes', (call) => call.command('yes'), '0'],
    ['nothing', (call) => call.finishPrompt().then(() => call.wait(6)), '0'],
    ['another name', (call) => call.sure(raj), '3061'],
    ['no, and then a name', (call) => call.command('no').then(() => call.sure(raj)), '3061'],
  ])('a busy line is reported with a choice, and the caller may say %s', async (_, act, extension) => {
    const call = start();
    await call.sure(ann);
    await call.transfer('busy');
    expect(call.said).toEqual([PROMPTS.busyChoice]);
    await act(call);
    expect(await call.transfer()).toBe(extension);
    await call.close();
    expect(call.record().transfers).toMatchObject([{ result: 'busy' }, { result: 'answered' }]);
  });

  test('a fallback, the operator and the last resort are each tried once', async () => {
    const call = start({ line: { lastResort: '99' } });
    await call.sure(covered);
    expect([await call.transfer('busy'), await call.transfer('no-answer')]).toEqual(['44', '45']);
    await call.press('1');
    expect([await call.transfer('busy'), await call.transfer('failed'), await call.transfer()]).toEqual([
      '0',
      '99',
      undefined,
    ]);
    expect(call.all('hangup')).toHaveLength(1);
  });

  async function askForOperator(options) {
    const call = start({ from: '+15555550100', ...options });
    await call.press('0');
    await call.finishPrompt();
    return call.dialled();
  }

  test('a caller who comes back while the operator is ringing gets the last resort, or at most one more try', async () => {
    const withVoicemail = { loops: new LoopGuard(), line: { lastResort: '99' } };
    expect([await askForOperator(withVoicemail), await askForOperator(withVoicemail)]).toEqual([['0'], ['99']]);
    const without = { loops: new LoopGuard() };
    expect([await askForOperator(without), await askForOperator(without), await askForOperator(without)]).toEqual([
      ['0'],
      ['0'],
      [],
    ]);
  });

  test("a first call that the operator's number forwards may still have the operator", async () => {
    const options = { loops: new LoopGuard(), forwardedBy: ['0'] };
    expect([await askForOperator(options), await askForOperator(options)]).toEqual([['0'], []]);
  });

  test('callers who withhold their number are not taken for one another', async () => {
    const options = { loops: new LoopGuard(), line: { lastResort: '99' }, from: 'anonymous' };
    expect([await askForOperator(options), await askForOperator(options)]).toEqual([['0'], ['0']]);
  });
});

test('whatever happens, the call ends in one logged outcome, and only listed numbers are dialled', async () => {
  const entry = fc.constantFrom(...ENTRIES);
  const options = fc.record({ isContinued: fc.boolean() });
  const transferred = fc.record({
    result: fc.constantFrom('busy', 'no-answer', 'failed', 'failed', 'answered', 'handed-off'),
  });
  const step = (method, ...parameters) => fc.tuple(fc.constant(method), ...parameters);
  const steps = fc.oneof(
    ...['sure', 'unsure', 'faint'].map((method) => step(method, entry, options)),
    step('ambiguous', fc.uniqueArray(entry, { minLength: 2, maxLength: 5 }), options),
    step('command', fc.constantFrom('yes', 'no', 'operator', null), options),
    step('say', fc.constantFrom('gas leak', 'gas leak?', 'Sales', 'York', 'Priya', '4 3', '3 0 6', 'second')),
    step('press', fc.oneof(fc.constantFrom('1', '2', '43#', '306#', '764#'), fc.stringMatching(/^[0-9*#A]{1,5}$/))),
    step('emit', fc.record({ type: fc.constantFrom('sound', 'noise', 'speech', 'sound', 'noise', 'failed') })),
    step('wait', fc.integer({ min: 1, max: 7 })),
    step('receive', fc.constant('transferred'), transferred),
    step('remove', entry),
    { arbitrary: step('finishPrompt'), weight: 4 },
  );
  const closure = fc.constantFrom(null, null, { until: '2100-01-01T00:00:00Z' });
  const lines = fc.record({
    ...{ closure, urgent: fc.constant(URGENT), afterHours: fc.constant('98'), lastResort: fc.constantFrom(null, '99') },
    whenClosed: fc.constantFrom('attend', 'transfer', 'hang-up'),
    sites: fc.constantFrom([], [], ['York']),
  });

  const check = async (line, script, hangsUp) => {
    const call = start({ line });
    const isOffered = ({ id, site }) =>
      call.stored.has(id) && id !== hidden.id && id !== premium.id && (!line.sites[0] || site === 'York');
    const act = async (method, ...parameters) => {
      const before = call.dialled().length;
      await (method === 'remove' ? call.stored.delete(parameters[0].id) : call[method](...parameters));
      const own = ENTRIES.filter(isOffered).flatMap(({ extension, fallback }) => [extension, fallback]);
      for (const extension of call.dialled().slice(before))
        expect([line.closure ? '98' : '0', '555', line.lastResort, ...own]).toContain(extension);
    };
    for (const one of script) await act(...one);

    // The caller hangs up, or else finishes what they were saying and falls silent, and nobody answers.
    await (hangsUp ? act('receive', 'stop') : act('emit', { type: 'noise' }).then(() => act('command', null)));
    for (let round = 0; round < 10 && call.all('hangup').length === 0; round++) {
      await act('finishPrompt');
      await act('wait', 6);
      await act('receive', 'transferred', { result: 'busy' });
    }
    await call.close();
    expect(call.outcomes).toEqual([expect.not.stringMatching('interrupted')]);
    expect(call.said).not.toContain(hidden.name);
    for (const helper of ['0', '98', '99'])
      expect(call.dialled().filter((one) => one === helper).length).toBeLessThan(2);
  };
  await fc.assert(fc.asyncProperty(lines, fc.array(steps, { maxLength: 25, size: 'max' }), fc.boolean(), check), {
    numRuns: 1000,
  });
});
