import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { EchoGuard } from '../../server/attendant/echo-guard.js';
import { trimmed } from '../../server/audio/loudness.js';
import { joinSamples } from '../../server/audio/samples.js';
import { readDirectoryFile } from '../../server/directory/directory-file.js';
import { spokenForms } from '../../server/directory/spoken-forms.js';
import { loadAcousticModel, loadPhonetics } from '../../server/recognizer/acoustic/load.js';
import { DecoderSession } from '../../server/recognizer/decoder-session.js';
import { loadGrammars } from '../../server/recognizer/grammar/load-grammars.js';
import { buildGraphs } from '../../server/recognizer/graphs.js';
import { Recognizer } from '../../server/recognizer/recognizer.js';
import { withDefaults } from '../../server/recognizer/settings.js';
import { shippedPath } from '../../server/shipped.js';
import { cough, mix, scaled, silence, speech, whiteNoise } from '../support/audio.js';

// Where turns begin and end. All speech is synthetic.

/** What the echo of a prompt could reach. */
const ECHO_DB = -30;
let names, recognizer;

beforeAll(async () => {
  const settings = withDefaults();
  const entries = await readDirectoryFile(shippedPath('directory/sample.csv'));
  const source = { spokenForms: entries.map(spokenForms), grammars: await loadGrammars(shippedPath('grammars')) };
  names = entries.map(({ name }) => name);
  recognizer = new Recognizer(
    await loadAcousticModel(settings),
    buildGraphs(source, await loadPhonetics(settings), settings),
    settings,
  );
});

const listen = (...audio) => new DecoderSession(recognizer).push(...audio);
const typesOf = (events) => events.map(({ type }) => type);
const resultsOf = (events) =>
  events.flatMap(({ recognition }) =>
    recognition ? (recognition.command ?? names[recognition.candidates[0]?.entry]) : [],
  );

test('audio cut into random chunks decodes as it does whole', async () => {
  const samples = await speech(600, 'Gordon Smith', 2000, 'thank you', 1400);
  const whole = await listen(samples);
  expect(typesOf(whole)).toEqual(['sound', 'speech', 'heard', 'sound', 'speech', 'heard']);
  const check = async (cuts) => {
    const session = new DecoderSession(recognizer);
    const bounds = [0, ...cuts.sort((a, b) => a - b), samples.length];
    const events = [];
    for (let index = 1; index < bounds.length; index++)
      events.push(...(await session.push(samples.slice(bounds[index - 1], bounds[index]))));
    expect(events).toEqual(whole);
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.nat(samples.length), { maxLength: 400, size: 'max' }), check), {
    numRuns: 10,
  });
});

test.each([[['um', 500, 'Gordon Smith']], [['Gordon', 300, 'Smith']], [['um', 1000, 'Gordon', 900, 'Smith']]])(
  '%j ends in one result for all of it',
  async (parts) => {
    const events = (await listen(await speech(300, ...parts, 1400))).filter(({ type }) => type === 'heard');
    expect([resultsOf(events).at(-1), events.slice(1).every(({ isContinued }) => isContinued)]).toEqual([
      'Gordon Smith',
      true,
    ]);
  },
);

test.each([
  [["I'd like to speak to", 'um', 'Gordon Smith']],
  [['hello', 'could you put me through to', 'Gordon Smith']],
])('a caller who says %j, with 0.8 s between, is not broken into', async (texts) => {
  const parts = await Promise.all(texts.map(async (text) => [silence(720), trimmed(await speech(text))]));
  expect(resultsOf(await listen(joinSamples([...parts.flat(), silence(1400)])))).toEqual(['Gordon Smith']);
});

test('a sentence that goes on after its name is answered within half a second', async () => {
  const heard = (await listen(await speech(300, 'Gordon Smith asked me to ring back this afternoon', 1400))).at(-1);
  expect(resultsOf([heard])).toEqual(['Gordon Smith']);
  expect(heard.pauseMs).toBeLessThan(500);
});

test("a turn is heard again from the model's output, with no need of its sound", async () => {
  const { recognition, samples, output } = (await listen(await speech(300, 'um', 1100, 'Gordon Smith', 1000))).at(-1);
  expect(names[recognition.candidates[0].entry]).toBe('Gordon Smith');
  expect(await recognizer.recognizeClip(new Int16Array(samples.length), structuredClone(output))).toEqual(recognition);
});

test('"no" on the heels of a name is heard by itself', async () => {
  expect(resultsOf(await listen(await speech(300, 'Gordon Smith', 600, 'no', 1000), ECHO_DB, true))).toEqual([
    'Gordon Smith',
    'no',
  ]);
});

test('a "yes" of 200 ms, and the surname Ng, each start a turn', async () => {
  const yes = await speech('yes');
  const start = yes.findIndex((sample) => Math.abs(sample) > 500);
  for (const word of [yes.subarray(start, start + 1600), await speech('{IH1 NG}')]) {
    expect(typesOf(await listen(joinSamples([silence(300), word, silence(1400)]), ECHO_DB))).toEqual([
      'sound',
      'speech',
      'heard',
    ]);
  }
});

test('a cough stops no prompt, and leaves nothing in the next turn', async () => {
  const events = await listen(joinSamples([silence(300), cough(), await speech(700, 'yes', 1000)]), ECHO_DB, true);
  expect([typesOf(events).slice(0, 2), resultsOf(events)]).toEqual([['sound', 'noise'], ['yes']]);
});

test('steady noise that follows digital silence starts no turn, and a name in it does', async () => {
  const noise = joinSamples([silence(100), whiteNoise(4000, 400)]);
  expect(await listen(noise)).toEqual([]);
  expect(resultsOf(await listen(mix(noise, await speech(1000, 'Gordon Smith please'))))).toEqual(['Gordon Smith']);
});

test('loud steady noise that sets in during a prompt does not stop it', async () => {
  expect(typesOf(await listen(joinSamples([whiteNoise(500, 30), whiteNoise(5000, 4000)]), ECHO_DB))).toEqual([
    'sound',
    'noise',
  ]);
});

test('in noise, a turn stays open while the model hears words that the level does not show', async () => {
  const line = mix(whiteNoise(8000, 1600), await speech(2000, 'Gordon Smith'));
  const lengthMsWith = async (missedWords) => {
    const startTurn = () => {
      const turn = recognizer.startTurn();
      const settle = async () => ({ ...(await turn.settle()), sinceWordsMs: missedWords-- > 0 ? 0 : Infinity });
      return { ...turn, settle };
    };
    return (await new DecoderSession({ startTurn }).push(line)).at(-1).recognition.speechMs;
  };
  expect((await lengthMsWith(4)) - (await lengthMsWith(0))).toBeGreaterThan(1000);
});

const TALK = 'and then we went on and on about the weather and all of the other things';

test('talk behind the caller does not hold the turn open, or stop the reply', async () => {
  const session = new DecoderSession(recognizer);
  const line = mix(scaled(await speech(TALK, TALK), -16), await speech(200, 'Gordon Smith'));
  expect(resultsOf(await session.push(line.subarray(0, 8 * 3000)))).toEqual(['Gordon Smith']);
  expect(typesOf(await session.push(line.subarray(8 * 3000), -60))).not.toContain('speech');
});

test('a caller who never stops gets one result', async () => {
  const events = await listen(await speech(2000, [TALK, TALK, TALK, TALK].join(' ')));
  expect(events.filter(({ samples }) => samples).map(({ samples }) => samples.length / 8000)).toEqual([12]);
});

/** What is heard while a prompt plays, with its echo and the caller on the line. */
async function overPrompt(echoLossDb, caller) {
  const prompt = await speech('Did you say Dana Whitlock? Say yes or no');
  const line = mix(joinSamples([silence(150), scaled(prompt, -echoLossDb), silence(2000)]), caller);
  const [guard, session, events] = [new EchoGuard(), new DecoderSession(recognizer), []];
  guard.play(prompt);
  for (let start = 0; start < line.length; start += 160) {
    const frame = line.subarray(start, start + 160);
    events.push(...(await session.push(frame, guard.hear(frame), true)));
    if (events.at(-1)?.type === 'speech') line.set(caller.subarray(start + 1600), start + 1600);
  }
  return events;
}

test("a question's own echo starts nothing, and a no over it is heard", async () => {
  expect(await overPrompt(15, silence(0))).toEqual([]);
  expect(resultsOf(await overPrompt(15, await speech(1200, 'no', 3000)))).toEqual(['no']);
});

test('on a line with little echo, even a quiet caller can interrupt', async () => {
  expect(resultsOf(await overPrompt(45, scaled(await speech(1400, 'no', 3000), -18)))).toEqual(['no']);
});
