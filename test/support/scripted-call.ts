import { setImmediate as settled } from 'node:timers/promises';
import { CallRecorder } from '../../server/attendant/call-recorder.js';
import { CallSession } from '../../server/attendant/call-session.js';
import { LoopGuard } from '../../server/attendant/loop-guard.js';
import { PhraseGraphs } from '../../server/attendant/phrase-graphs.js';
import { partOf } from '../../server/directory/audience.js';
import { checkEntry } from '../../server/directory/check-entry.js';
import { planCall } from '../../server/lines/call-plan.js';
import { LINE_DEFAULTS } from '../../server/lines/line.js';
import { PromptLibrary } from '../../server/voice/prompt-library.js';
import { PROMPTS } from '../../server/voice/prompts.js';
import { US } from './directory.js';
import { silentLog } from './environment.js';

export const person = (name, extension, fields) => checkEntry({ id: `e${extension}`, name, extension, ...fields });

const NOTHING = {
  decision: 'reject',
  candidates: [],
  namesakes: [],
  anynode: null,
  fsg: null,
  command: null,
  speechMs: 0,
  nameSpan: null,
};
const SECOND_OF_SILENCE = Buffer.alloc(8000, 0xff).toString('base64');

/**
 * A whole call session with a scripted recognizer and no sound. Its only clock is the audio that `wait` sends. A graph
 * is just its spoken forms, and a second decode finds the `words` of the last turn among them; less
 * surely if they end in a question mark.
 */
export function scriptedCall(entries, { line: lineFields, loops = new LoopGuard(), from = '', forwardedBy = [] } = {}) {
  const stored = new Map(entries.map((entry) => [entry.id, { entry, source: 'manual' }]));
  const line = { ...LINE_DEFAULTS, id: 'default', ...lineFields };
  const plan = planCall(line, new Date(0), '0');
  const sent = [];
  const said = [];
  const outcomes = [];
  let onEvent, words, record;

  const decoders = {
    listen: (_, listener) => (
      (onEvent = listener),
      { push() {}, nextTurn() {}, closeTurn() {}, catchUp: () => onEvent({ type: 'caughtUp' }), close() {} }
    ),
    async recognizeClip(forms) {
      const found = forms.flatMap((ways, entry) => (ways.includes(words?.replace(/\?$/, '')) ? entry : []));
      const isDoubtful = words?.endsWith('?');
      const candidates = found.map((entry) => ({ entry, confidence: (isDoubtful ? 0.8 : 1) / found.length }));
      const anynode = candidates[0] ? { entry: found[0], score: 20 } : null;
      const decision = ['reject', isDoubtful ? 'confirm' : 'transfer'][found.length] ?? 'clarify';
      return { ...NOTHING, candidates, anynode, decision };
    },
  };
  const builder = { build: async (forms) => forms };
  const directory = { find: (id) => stored.get(id), get: (id) => stored.get(id), recordedName: async () => undefined };
  const store = { text: () => undefined, recording: () => undefined };
  const voice = { speak: async (text) => (said.push(text), new Int16Array(160)) };
  const prompts = new PromptLibrary({ prompts: PROMPTS, recordings: new Map() }, store, voice);
  const callLog = {
    start: async (call) => void (record = call),
    addTurn: async (call) => void (record = call),
    update: async (call) => void ((record = call).outcome && outcomes.push(call.outcome)),
  };
  const session = new CallSession(
    {
      snapshot: { version: 1, entries },
      audience: { isLocal: false, isInternal: false, part: partOf(line) },
      loop: loops.check({ from, forwardedBy }, plan),
      recorder: new CallRecorder({ callSid: 'call' }, callLog, silentLog),
      send: (message) => sent.push(message),
      keepsAudio: false,
      plan,
    },
    { directory, dialPolicy: US, decoders, builder, phrases: new PhraseGraphs(builder), prompts },
  );

  const all = (event) => sent.filter((message) => message.event === event).map((message) => message[event]);
  const receive = (event, fields) => (session.receive({ event, [event]: fields }), settled());
  const emit = (event) => (onEvent(event), settled());
  const hear = async (recognition, { isContinued = false, saying } = {}) => {
    await settled();
    words = saying;
    await emit({ type: 'speech' });
    await emit({ type: 'heard', recognition: { ...NOTHING, ...recognition }, isContinued, arrivedMs: 0, pauseMs: 0 });
    return reply();
  };
  const reply = () => record.turns.at(-1)?.reply;
  const naming = (decision, confidence) => (named, options) => {
    const candidates = [named]
      .flat()
      .map((entry, _, { length }) => ({ entry: entries.indexOf(entry), confidence: confidence / length }));
    return hear({ decision, candidates }, options);
  };
  const finishPrompt = async () => {
    await settled();
    await receive('mark', all('mark').at(-1) ?? { name: 'none' });
  };

  return {
    ...{ stored, said, outcomes, all, emit, receive, finishPrompt, record: () => record, close: () => session.close() },
    dialled: () => all('transfer').map(({ extension }) => extension),
    /** These give the attendant's reply. */
    sure: naming('transfer', 1),
    unsure: naming('confirm', 0.6),
    faint: naming('confirm', 0.05),
    rejected: naming('reject', 0.001),
    ambiguous: naming('clarify', 1),
    partOf: (bearers) => hear({ decision: 'clarify', namesakes: bearers.map((entry) => entries.indexOf(entry)) }),
    command: (command, options) => hear({ command }, options),
    say: (saying) => hear({}, { saying }),
    async press(keys) {
      for (const digit of keys) await receive('dtmf', { digit });
      return reply();
    },
    async wait(seconds) {
      for (let second = 0; second < seconds; second++) await receive('media', { payload: SECOND_OF_SILENCE });
      return reply();
    },
    /** Waits out the announcement, and gives what is dialled, if anything is. */
    async transfer(result = 'answered') {
      const before = all('transfer').length;
      await finishPrompt();
      const extension = all('transfer')[before]?.extension;
      said.length = 0;
      await receive('transferred', { result, method: 'refer', sipStatus: null });
      return extension;
    },
  };
}
