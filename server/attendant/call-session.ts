import { mulaw } from '../audio/g711.js';
import { SAMPLES_PER_MS } from '../audio/samples.js';
import type { Outcome } from '../calls/call-record.js';
import type { Directory } from '../directory/directory.js';
import type { Entry } from '../directory/entry.js';
import { withEntries } from '../recognizer/recognition.js';
import type { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import type { Listener } from '../recognizer/workers/decoder-thread.js';
import {
  decodePayload,
  type CallStart,
  type ToAttendant,
  type ToGateway,
  type TransferResult,
} from '../stream/messages.js';
import type { Voice } from '../voice/voice.js';
import type { CallRecorder } from './call-recorder.js';
import {
  advance,
  INITIAL_STATE,
  isListening,
  type Action,
  type Destination,
  type DialogueEvent,
  type Offer,
} from './dialogue.js';
import type { Snapshot } from './directory-graphs.js';
import { PromptPlayer } from './prompt-player.js';

export interface SessionServices {
  directory: Directory;
  decoders: DecoderPool;
  voice: Voice;
  operatorExtension: string;
}

export interface SessionCall {
  start: CallStart;
  snapshot: Snapshot;
  recorder: CallRecorder;
  send: (message: ToGateway) => void;
}

/** Runs the dialogue for one call: turns stream messages into its events, and carries out its actions. */
export class CallSession {
  readonly #services: SessionServices;
  readonly #call: SessionCall;
  readonly #player: PromptPlayer;
  readonly #listener: Listener;
  readonly #offer: Offer;
  #state = INITIAL_STATE;
  /** Counted in the caller's audio, so that time stands still while the call is on hold. */
  #timerMs = Infinity;
  #prompts = { previous: '', current: '' };
  #dialled: { destination: Destination; extension: string } | undefined;
  #outcome: Outcome | undefined;

  constructor(call: SessionCall, services: SessionServices) {
    const { directory, decoders } = services;
    const { entries, graphs } = call.snapshot;
    this.#services = services;
    this.#call = call;
    this.#player = new PromptPlayer(call.send);
    this.#listener = decoders.listen(graphs, (event) => {
      this.#handle(event.type === 'heard' ? { ...event, recognition: withEntries(event.recognition, entries) } : event);
    });
    // The sample's extensions may be real people's on a real phone system.
    const isLocal = call.start.customParameters?.sourceAddress?.startsWith('127.') ?? false;
    const includes = ({ id }: Entry) => isLocal || !directory.isSample(id);
    this.#offer = {
      includes,
      withExtension: (extension) => entries.find((entry) => entry.extension === extension && includes(entry)),
    };
    call.send({ event: 'admit', admit: { fallbackExtension: services.operatorExtension } });
    this.#handle({ type: 'start' });
  }

  receive(message: ToAttendant): void {
    if (message.event === 'media') this.#hear(mulaw.decode(decodePayload(message.media.payload)));
    else if (message.event === 'dtmf') this.#handle({ type: 'key', key: message.dtmf.digit });
    else if (message.event === 'transferred') this.#finishTransfer(message.transferred);
    else if (message.event === 'mark' && this.#player.reachMark(message.mark.name))
      this.#handle({ type: 'promptEnded' });
    else if (message.event === 'stop') this.#outcome ??= 'hung-up';
  }

  /** Resolves when the call is in the log. */
  close(): Promise<void> {
    this.#listener.close();
    this.#player.stop();
    return this.#call.recorder.end(this.#outcome ?? 'interrupted');
  }

  #hear(samples: Int16Array): void {
    const durationMs = samples.length / SAMPLES_PER_MS;
    const echoDb = this.#player.echoDbAfter(durationMs);
    if (isListening(this.#state)) this.#listener.push(samples, echoDb);
    this.#timerMs -= durationMs;
    if (this.#timerMs > 0) return;
    this.#timerMs = Infinity;
    this.#handle({ type: 'timeout' });
  }

  #handle(event: DialogueEvent): void {
    if (this.#outcome) return;
    const [state, ...actions] = advance(this.#state, event, this.#offer);
    this.#state = state;
    for (const action of actions) this.#perform(action);
  }

  #perform(action: Action): void {
    const { recorder, send } = this.#call;
    switch (action.type) {
      case 'say':
        this.#timerMs = Infinity;
        this.#prompts = { previous: this.#prompts.current, current: action.text };
        this.#player.play(this.#services.voice.speak(action.text)).catch((error: unknown) => {
          recorder.log.error(error, 'A prompt could not be spoken');
        });
        return;
      case 'hush':
        this.#timerMs = Infinity;
        this.#player.stop();
        return;
      case 'nextTurn':
        this.#listener.nextTurn();
        return;
      case 'startTimer':
        this.#timerMs = action.delayMs;
        return;
      case 'logTurn':
        recorder.addTurn(this.#prompts.previous, action, this.#prompts.current);
        return;
      case 'dial':
        this.#dial(action.destination);
        return;
      case 'hangUp':
        this.#outcome = 'failed';
        send({ event: 'hangup' });
    }
  }

  #dial(destination: Destination): void {
    const { directory, operatorExtension } = this.#services;
    // Looked up again: the entry may have been changed or removed since the call began.
    const extension = destination === 'operator' ? operatorExtension : directory.find(destination.id)?.extension;
    if (extension === undefined) {
      this.#handle({ type: 'transferFailed', result: 'failed' });
      return;
    }
    this.#dialled = { destination, extension };
    this.#call.send({ event: 'transfer', transfer: { extension } });
  }

  #finishTransfer(transfer: TransferResult): void {
    if (!this.#dialled) return;
    const { destination, extension } = this.#dialled;
    this.#dialled = undefined;
    this.#call.recorder.addTransfer(destination, extension, transfer);
    if (transfer.result === 'answered') this.#outcome = destination === 'operator' ? 'operator' : 'transferred';
    else if (transfer.result === 'handed-off') this.#outcome = 'handed-off';
    else this.#handle({ type: 'transferFailed', result: transfer.result });
  }
}
