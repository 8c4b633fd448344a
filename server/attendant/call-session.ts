import { mulaw } from '../audio/g711.js';
import { SAMPLES_PER_MS } from '../audio/samples.js';
import type { Outcome, Speech } from '../calls/call-record.js';
import type { DialPolicy } from '../directory/dial-policy.js';
import type { Directory } from '../directory/directory.js';
import { withEntries } from '../recognizer/recognition.js';
import type { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import type { Listener, ListenerEvent } from '../recognizer/workers/decoder-thread.js';
import {
  decodePayload,
  type SipTrace,
  type ToAttendant,
  type ToGateway,
  type TransferResult,
} from '../stream/messages.js';
import { pause, textOf, type PromptLibrary } from '../voice/prompt-library.js';
import type { Admission } from './admission.js';
import { AudioTimer } from './audio-timer.js';
import { CallDirectory } from './call-directory.js';
import type { CallRecorder } from './call-recorder.js';
import { describeSpeech } from './describe-speech.js';
import { advance } from './dialogue/advance.js';
import {
  expectsYesOrNo,
  INITIAL_STATE,
  isListening,
  mayCancel,
  stateFor,
  type Action,
  type Destination,
  type DialogueEvent,
} from './dialogue/state.js';
import { EchoGuard } from './echo-guard.js';
import { PromptPlayer } from './prompt-player.js';
import { openingOf, Script, type Sentence } from './script.js';
import { TurnInterpreter, type InterpreterServices } from './turn-interpreter.js';
import type { WorkMeter } from './work-meter.js';

/** The name is the last word of its announcement, and the caller needs a moment to say no to it. */
const TIME_TO_CANCEL_MS = 700;

export interface SessionServices extends InterpreterServices {
  directory: Directory;
  dialPolicy: DialPolicy;
  decoders: Pick<DecoderPool, 'listen' | 'recognizeClip' | 'isReady'>;
  prompts: PromptLibrary;
}

export interface SessionCall extends Admission {
  recorder: CallRecorder;
  send: (message: ToGateway) => void;
  voiceMeter?: WorkMeter;
}

/** A spoken turn, for the call log. `endedMs` is on the clock of `performance.now()`. */
interface Spoken {
  speech: Speech;
  samples: Int16Array;
  endedMs: number;
  /** It holds all of the turn before it, and more. */
  isRepeat: boolean;
}

/** Runs the dialogue for one call: turns stream messages into its events, and carries out its actions. */
export class CallSession {
  readonly #call: SessionCall;
  readonly #echo = new EchoGuard();
  readonly #player: PromptPlayer;
  readonly #script: Script;
  readonly #listener: Listener;
  readonly #interpreter: TurnInterpreter;
  readonly #directory: CallDirectory;
  #state = INITIAL_STATE;
  readonly #timer = new AudioTimer(() => {
    this.#listener.catchUp();
  });
  #prompts = { previous: '', current: '', sentMs: Promise.resolve<number | null>(null) };
  #spokenTurns = 0;
  /** Rises whenever a result that is being worked out can no longer be wanted. */
  #inputCount = 0;
  /** What the recognizer reports is handled in its order, though a turn takes time to interpret. */
  #hearing: Promise<unknown> = Promise.resolve();
  #finishTransfer: ((transfer: TransferResult) => void) | undefined;
  #outcome: Outcome | undefined;

  constructor(call: SessionCall, services: SessionServices) {
    const { snapshot, plan, loop } = call;
    this.#call = call;
    this.#player = new PromptPlayer(call.send, this.#echo);
    this.#script = new Script(plan, services);
    this.#interpreter = new TurnInterpreter(snapshot, plan.line, services);
    this.#directory = new CallDirectory(call, services);
    this.#listener = services.decoders.listen(snapshot.graphs, this.#onListenerEvent.bind(this));

    const [fallbackExtension = plan.operator, lastResortExtension] = this.#directory.helperExtensions.values();
    call.send({ event: 'admit', admit: { fallbackExtension, lastResortExtension } });
    const goesOn = loop.hasReturned && this.#directory.helpers.length > 0;
    if (goesOn) this.#handle({ type: 'start', opening: [{ prompt: 'fallback' }], action: 'transfer' });
    else this.#handle({ type: 'start', opening: openingOf(plan, call.keepsAudio), action: plan.action });
  }

  receive(message: ToAttendant): void {
    if (message.event === 'media') this.hear(decodePayload(message.media.payload));
    else if (message.event === 'dtmf') this.#handle({ type: 'key', key: message.dtmf.digit });
    else if (message.event === 'transferred') this.#finishTransfer?.(message.transferred);
    else if (message.event === 'stop') this.#outcome ??= 'hung-up';
    else if (message.event === 'mark' && this.#player.reachMark(message.mark.name)) this.#endPrompt();
  }

  hear(mulawBytes: Uint8Array): void {
    const samples = mulaw.decode(mulawBytes);
    const echoDb = this.#echo.hear(samples);
    if (isListening(this.#state)) this.#listener.push(samples, echoDb, expectsYesOrNo(this.#state));
    this.#timer.pass(samples.length / SAMPLES_PER_MS);
  }

  /** Resolves when the call is in the log. */
  close(sip?: SipTrace[]): Promise<void> {
    this.#listener.close();
    this.#player.stop();
    this.#outcome ??= 'interrupted';
    this.#finishTransfer?.(LOST);
    return this.#call.recorder.end(this.#outcome, sip);
  }

  #endPrompt(): void {
    this.#listener.closeTurn();
    const goOn = this.#handle.bind(this, { type: 'promptEnded' });
    // A busy recognizer may not yet have come to the caller's "no".
    if (mayCancel(this.#state)) this.#timer.start(0, goOn);
    else goOn();
  }

  #onListenerEvent(event: ListenerEvent): void {
    const inputNumber = this.#inputCount;
    const isCurrent = () => inputNumber === this.#inputCount;
    this.#hearing = this.#hearing
      .then(async () => {
        if (event.type === 'heard') await this.#interpret(event, isCurrent);
        else if (event.type === 'caughtUp') this.#timer.caughtUp();
        else if (event.type === 'failed' || isCurrent()) this.#handle(event);
      })
      .catch(this.#fail.bind(this, 'A turn could not be decoded'));
  }

  async #interpret(event: ListenerEvent & { type: 'heard' }, isCurrent: () => boolean): Promise<void> {
    const { samples, output, arrivedMs, pauseMs, isContinued } = event;
    const turn = isContinued ? this.#spokenTurns : ++this.#spokenTurns;
    const recognition = withEntries(event.recognition, this.#call.snapshot.entries);
    const heard = await this.#interpreter.interpret({ recognition, samples, output }, stateFor(turn, this.#state).step);
    if (!isCurrent()) return;
    const speech = describeSpeech(heard, this.#directory.whyWithheld.bind(this.#directory));
    const isRepeat = this.#state.before?.turn === turn;
    this.#handle({ type: 'heard', turn, ...heard }, { speech, samples, endedMs: arrivedMs - pauseMs, isRepeat });
  }

  #fail(what: string, error: unknown): void {
    this.#call.recorder.log.error(error, what);
    this.#handle({ type: 'failed' });
  }

  #handle(event: DialogueEvent, spoken?: Spoken): void {
    if (this.#outcome) return;
    const { step } = this.#state;
    const [state, ...actions] = advance(this.#state, event, this.#directory);
    this.#state = state;
    if (state.step !== step) this.#interpreter.prepare(state.step);
    for (const action of actions) this.#perform(action, spoken);
  }

  #perform(action: Action, spoken: Spoken | undefined): void {
    switch (action.type) {
      case 'say':
        this.#timer.stop();
        this.#say(action.sentences, spoken?.isRepeat ?? false);
        return;
      case 'hush':
        this.#timer.stop();
        this.#player.stop();
        return;
      case 'nextTurn':
        this.#inputCount++;
        this.#listener.nextTurn();
        return;
      case 'startTimer':
        this.#timer.start(action.delayMs, this.#handle.bind(this, { type: 'timeout' }));
        return;
      case 'logTurn':
        this.#logTurn(action.keys ?? null, spoken);
        return;
      case 'dial':
        this.#dial(action.destination);
        return;
      case 'hangUp':
        this.#outcome = action.outcome;
        this.#call.send({ event: 'hangup' });
    }
  }

  #say(sentences: Sentence[], replacesReply: boolean): void {
    const canCancel = mayCancel(this.#state);
    const pieces = [...this.#script.piecesOf(sentences), ...(canCancel ? [pause(TIME_TO_CANCEL_MS, '')] : [])];
    this.#echo.startPrompt(canCancel);
    const sentMs = new Promise<number | null>((resolve) => {
      const sent = this.#player
        .play(pieces, () => {
          resolve(performance.now());
        })
        .catch(this.#fail.bind(this, 'A prompt could not be spoken'))
        .finally(resolve.bind(null, null));
      this.#call.voiceMeter?.track(sent);
    });
    const { previous, current } = this.#prompts;
    this.#prompts = { previous: replacesReply ? previous : current, current: textOf(pieces), sentMs };
  }

  #logTurn(keys: string | null, spoken: Spoken | undefined): void {
    const { recorder, snapshot, keepsAudio } = this.#call;
    const { previous: prompt, current: reply, sentMs } = this.#prompts;
    const replyMs = sentMs.then((ms) => (spoken && ms !== null ? Math.round(ms - spoken.endedMs) : null));
    const turn = { prompt, speech: spoken?.speech ?? null, keys, reply, directoryVersion: snapshot.version };
    recorder.addTurn(turn, { replyMs, audio: keepsAudio ? spoken?.samples : undefined, isRepeat: spoken?.isRepeat });
  }

  #dial(destination: Destination): void {
    const { recorder, loop, send } = this.#call;
    const route = this.#directory.route(destination);
    if ('reason' in route) {
      recorder.addUndialled(route.entry, route.reason);
      this.#handle({ type: 'transferFailed', result: 'failed' });
      return;
    }
    const { extension } = route;
    const isHelper = destination.kind === 'operator' || destination.kind === 'last-resort';
    const noteResult = isHelper ? loop.noteTransfer(extension) : undefined;
    this.#finishTransfer = (transfer) => {
      this.#finishTransfer = undefined;
      noteResult?.(transfer.result);
      if (this.#outcome) return;
      recorder.addTransfer(destination, extension, transfer);
      if (transfer.result === 'answered') this.#outcome = isHelper ? 'operator' : 'transferred';
      else if (transfer.result === 'handed-off') this.#outcome = 'handed-off';
      else this.#handle({ type: 'transferFailed', result: transfer.result });
    };
    send({ event: 'transfer', transfer: { extension } });
  }
}

const LOST: TransferResult = { result: 'failed', method: 'refer', sipStatus: null };
