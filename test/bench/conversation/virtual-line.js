// The attendant's own session, dialogue and recognizer, on a line whose clock is its audio. Decoding takes no time on
// that clock, so results do not depend on the machine or its load.
import { setImmediate as settled } from 'node:timers/promises';
import { pino } from 'pino';
import { CallRecorder } from '../../../dist/attendant/call-recorder.js';
import { CallSession } from '../../../dist/attendant/call-session.js';
import { DirectoryGraphs } from '../../../dist/attendant/directory-graphs.js';
import { LoopGuard } from '../../../dist/attendant/loop-guard.js';
import { PhraseGraphs } from '../../../dist/attendant/phrase-graphs.js';
import { mulaw } from '../../../dist/audio/g711.js';
import { FRAME_MS, FRAME_SAMPLES } from '../../../dist/audio/samples.js';
import { readSettings, recognizerSettings } from '../../../dist/cli/settings.js';
import { loadPromptSet } from '../../../dist/cli/start-voice.js';
import { Playout } from '../../../dist/gateway/rtp/playout.js';
import { planCall } from '../../../dist/lines/call-plan.js';
import { LINE_DEFAULTS } from '../../../dist/lines/line.js';
import { loadAcousticModel } from '../../../dist/recognizer/acoustic/load.js';
import { DecoderSession } from '../../../dist/recognizer/decoder-session.js';
import { loadGrammars } from '../../../dist/recognizer/grammar/load-grammars.js';
import { Recognizer } from '../../../dist/recognizer/recognizer.js';
import { GraphBuilder } from '../../../dist/recognizer/workers/graph-builder.js';
import { decodePayload, encodePayload } from '../../../dist/stream/messages.js';
import { PromptLibrary } from '../../../dist/voice/prompt-library.js';

const ECHO = { gain: 10 ** (-15 / 20), delayFrames: 8 };
const MAX_CALL_MS = 180_000;

/** `dial` starts a call. Make one call at a time. */
export async function openVirtualLine(entries, lineFields) {
  const settings = readSettings();
  const recognizer = recognizerSettings(settings);
  const log = pino({ level: 'error' });
  const model = await loadAcousticModel(recognizer);
  const realBuilder = new GraphBuilder(await loadGrammars(settings.GRAMMAR_DIR), recognizer);
  const busy = new Set();
  const track = (work) => (busy.add(work), work.finally(() => busy.delete(work)));
  const builder = { build: (...source) => track(realBuilder.build(...source)) };
  const stored = new Map(entries.map((entry) => [entry.id, { entry }]));
  const find = (id) => stored.get(id);
  const directory = { version: 1, all: () => entries, on() {}, find, get: find, recordedName: async () => undefined };
  const snapshot = await new DirectoryGraphs(directory, builder, log).latest;

  const decoders = {
    recognizeClip: (graphs, ...clip) => track(new Recognizer(model, graphs, recognizer).recognizeClip(...clip)),
    listen(graphs, onEvent) {
      const session = new DecoderSession(new Recognizer(model, graphs, recognizer));
      return {
        push: (...audio) => void track(session.push(...audio).then((events) => events.forEach(onEvent))),
        nextTurn: () => session.nextTurn(),
        closeTurn: () => session.closeTurn(),
        catchUp: () => void Promise.allSettled(busy).then(() => onEvent({ type: 'caughtUp' })),
        close() {},
      };
    },
  };
  const set = await loadPromptSet(settings);
  // Only the length and level of a name matter here, so a second of the greeting stands for each.
  const voice = { speak: async () => set.recordings.get(set.prompts.greeting).slice(-8000) };
  const prompts = new PromptLibrary(set, { text() {}, recording() {} }, voice);
  const dialPolicy = { country: 'US', allowedPrefixes: [] };
  const services = { directory, dialPolicy, decoders, builder, phrases: new PhraseGraphs(builder), prompts };
  const plan = planCall({ ...LINE_DEFAULTS, id: 'default', ...lineFields }, new Date(), '0');

  /** `noise` is repeated under the whole call, except while a clip brings its own. */
  function dial({ noise, hasEcho } = {}) {
    const playout = new Playout();
    const played = [];
    const call = {
      nowMs: 0,
      isPlaying: false,
      turns: [],
      repliesMs: [],
      clearsMs: [],
      extension: undefined,
      isOver: false,
    };
    const send = ({ event, media, mark, transfer }) => {
      if (event === 'media' && !call.isPlaying) call.repliesMs.push(call.nowMs);
      if (event === 'media') playout.play(decodePayload(media.payload));
      if (event === 'media' || event === 'clear') call.isPlaying = event === 'media';
      if (event === 'mark') playout.mark(() => ((call.isPlaying = false), session.receive({ event, mark })));
      if (event === 'clear') call.clearsMs.push(call.nowMs);
      if (event === 'clear') playout.clear();
      if (event === 'transfer' || event === 'hangup') [call.isOver, call.extension] = [true, transfer?.extension];
    };
    const callLog = {
      start: async () => {},
      update: async () => {},
      addTurn: async ({ turns }) => (call.turns = turns),
    };
    const recorder = new CallRecorder({ callSid: 'bench' }, callLog, log);
    const loop = new LoopGuard().check({ from: '', forwardedBy: [] }, plan);
    const session = new CallSession({ snapshot, audience: {}, plan, loop, recorder, send }, services);

    async function tick(speech) {
      played.push(mulaw.decode(playout.nextFrame()));
      const echo = hasEcho ? played.at(-ECHO.delayFrames) : undefined;
      const frame = new Int16Array(FRAME_SAMPLES).map((_, index) => {
        const own = speech?.[index] ?? noise?.[(8 * call.nowMs + index) % noise.length] ?? 0;
        return own + ECHO.gain * (echo?.[index] ?? 0);
      });
      call.nowMs += FRAME_MS;
      call.isOver ||= call.nowMs > MAX_CALL_MS;
      session.receive({ event: 'media', media: { payload: encodePayload(mulaw.encode(frame)) } });
      do await Promise.allSettled(busy).then(() => settled());
      while (busy.size > 0);
    }
    return Object.assign(call, {
      async play(samples) {
        for (let start = 0; start < samples.length && !call.isOver; start += FRAME_SAMPLES)
          await tick(samples.subarray(start));
      },
      async until(isDone) {
        while (!call.isOver && !isDone()) await tick();
      },
      wait(durationMs, endMs = call.nowMs + durationMs) {
        return call.until(() => call.nowMs >= endMs);
      },
      /** Waits until the attendant has finished a prompt and stayed quiet. */
      async listen() {
        for (let count; count !== call.repliesMs.length && !call.isOver;) {
          await call.until(() => call.isPlaying || call.repliesMs.at(-1) > (call.clearsMs.at(-1) ?? -1) - 1);
          count = call.repliesMs.length;
          const clears = call.clearsMs.length;
          await call.until(() => !call.isPlaying);
          await call.wait(200);
          if (call.clearsMs.length > clears) count = undefined;
        }
      },
      press(keys) {
        for (const digit of keys) session.receive({ event: 'dtmf', dtmf: { digit } });
        return tick();
      },
    });
  }
  return { dial, close: () => realBuilder.close() };
}
