import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { shippedPath } from '../../shipped.js';
import type { ModelOutput } from '../acoustic/model.js';
import type { SessionEvent } from '../decoder-session.js';
import type { Graphs } from '../graphs.js';
import type { Recognition } from '../recognition.js';
import type { RecognizerSettings } from '../settings.js';
import type { FromWorker, ToWorker } from './messages.js';

/** `arrivedMs` is the `performance.now()` at which the audio that caused the event was pushed. */
export type ListenerEvent = (SessionEvent & { arrivedMs: number }) | { type: 'caughtUp' } | { type: 'failed' };

/** The main thread's handle on a call's decoder session. */
export interface Listener {
  /** `echoDb` is the loudest that an echo of our own prompt could be just now. */
  push(samples: Int16Array, echoDb: number, expectsYesOrNo?: boolean): void;
  /** Asks for `caughtUp`, which follows the events of all the audio so far. */
  catchUp(): void;
  /** What comes next is a new turn, unless the caller is speaking already. */
  closeTurn(): void;
  /** Forgets what has been said, and drops the events still on their way. */
  nextTurn(): void;
  close(): void;
}

/** Audio waits this long for other calls' audio, since a message costs far more than the frame that it carries. */
const GATHER_MS = 10;
const BACKLOG_SMOOTHING = 0.1;

interface OpenSession {
  turn: number;
  onEvent: (event: ListenerEvent) => void;
}

/** One worker thread, and the sessions pinned to it. */
export class DecoderThread {
  readonly ready: Promise<unknown>;
  readonly #worker: Worker;
  readonly #sessions = new Map<number, OpenSession>();
  readonly #clips = new Map<number, { resolve: (result: Recognition) => void; reject: (error: Error) => void }>();
  #outbox: ToWorker[] = [];
  /** When each batch was sent that the worker has not yet finished. */
  readonly #sentAtMs: number[] = [];
  #usualWaitMs = 0;
  #busyMs = 0;
  #nextSession = 0;
  #isClosed = false;

  constructor(settings: RecognizerSettings, onCrash: (error: Error) => void) {
    this.#worker = new Worker(shippedPath('dist/recognizer/workers/decoder-worker.js'), { workerData: settings });
    this.ready = once(this.#worker, 'message');
    this.#worker.on('message', (message: FromWorker) => {
      if (message.type === 'done') this.#noteDone(message.busyMs);
      if (message.type === 'clip') this.#clips.get(message.session)?.resolve(message.recognition);
      if (message.type === 'caughtUp') this.#sessions.get(message.session)?.onEvent(message);
      if (message.type !== 'event') return;
      const session = this.#sessions.get(message.session);
      if (session?.turn === message.turn) session.onEvent({ ...message.event, arrivedMs: message.arrivedMs });
    });
    let error = new Error('A decoder thread stopped');
    this.#worker.on('error', (cause) => (error = cause));
    this.#worker.on('exit', () => {
      if (this.#isClosed) return;
      onCrash(error);
      for (const clip of this.#clips.values()) clip.reject(error);
      for (const session of this.#sessions.values()) session.onEvent({ type: 'failed' });
    });
  }

  get sessionCount(): number {
    return this.#sessions.size;
  }

  /** How long work that is sent now will wait. */
  get backlogMs(): number {
    const [oldestMs] = this.#sentAtMs;
    return oldestMs === undefined ? 0 : Math.max(this.#usualWaitMs, performance.now() - oldestMs);
  }

  /** Spent working since the thread began. */
  get busyMs(): number {
    return this.#busyMs;
  }

  listen(graphs: Graphs, onEvent: OpenSession['onEvent']): Listener {
    const session = this.#nextSession++;
    const state = { turn: 0, onEvent };
    this.#sessions.set(session, state);
    this.#post({ type: 'open', session, graphs });
    return {
      push: (samples, echoDb, expectsYesOrNo = false) => {
        if (!this.#sessions.has(session)) return;
        const arrivedMs = performance.now();
        this.#post({ type: 'audio', session, turn: state.turn, samples, echoDb, expectsYesOrNo, arrivedMs });
      },
      catchUp: () => {
        this.#post({ type: 'catchUp', session });
      },
      closeTurn: () => {
        this.#post({ type: 'closeTurn', session });
      },
      nextTurn: () => {
        state.turn++;
      },
      close: () => {
        if (this.#sessions.delete(session)) this.#post({ type: 'close', session });
      },
    };
  }

  /** Takes a recording as one turn. */
  recognizeClip(graphs: Graphs, samples: Int16Array, output?: ModelOutput): Promise<Recognition> {
    const session = this.#nextSession++;
    this.#post({ type: 'clip', session, graphs, samples, output });
    return new Promise<Recognition>((resolve, reject) => this.#clips.set(session, { resolve, reject })).finally(() =>
      this.#clips.delete(session),
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#worker.terminate();
  }

  #post(message: ToWorker): void {
    this.#outbox.push(message);
    if (message.type !== 'audio') this.#send();
    else if (this.#outbox.length === 1) setTimeout(this.#send, GATHER_MS);
  }

  readonly #send = (): void => {
    if (this.#outbox.length === 0) return;
    this.#sentAtMs.push(performance.now());
    this.#worker.postMessage(this.#outbox);
    this.#outbox = [];
  };

  #noteDone(busyMs: number): void {
    this.#busyMs += busyMs;
    this.#usualWaitMs += BACKLOG_SMOOTHING * (performance.now() - this.#sentAtMs.shift()! - this.#usualWaitMs);
  }
}
