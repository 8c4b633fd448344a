import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { shippedPath } from '../../shipped.js';
import type { SessionEvent } from '../decoder-session.js';
import type { Graphs } from '../graphs.js';
import type { RecognizerSettings } from '../settings.js';
import type { FromWorker, ToWorker } from './messages.js';

export type ListenerEvent = SessionEvent | { type: 'failed' };

/** The main thread's handle on a call's decoder session. */
export interface Listener {
  /** `echoDb` is the loudest that an echo of our own prompt could be just now. */
  push(samples: Int16Array, echoDb: number): void;
  /** Forgets what has been said, and drops the events still on their way. */
  nextTurn(): void;
  close(): void;
}

interface OpenSession {
  turn: number;
  onEvent: (event: ListenerEvent) => void;
}

/** One worker thread, and the sessions pinned to it. */
export class DecoderThread {
  readonly ready: Promise<unknown>;
  readonly #worker: Worker;
  readonly #sessions = new Map<number, OpenSession>();
  #nextSession = 0;

  constructor(settings: RecognizerSettings, onCrash: (error: Error) => void) {
    this.#worker = new Worker(shippedPath('dist/recognizer/workers/decoder-worker.js'), { workerData: settings });
    this.ready = once(this.#worker, 'message');
    this.#worker.on('message', (message: FromWorker) => {
      if (message.type !== 'event') return;
      const session = this.#sessions.get(message.session);
      if (session?.turn === message.turn) session.onEvent(message.event);
    });
    this.#worker.on('error', (error) => {
      onCrash(error);
      for (const session of this.#sessions.values()) session.onEvent({ type: 'failed' });
    });
  }

  get sessionCount(): number {
    return this.#sessions.size;
  }

  listen(graphs: Graphs, onEvent: OpenSession['onEvent']): Listener {
    const session = this.#nextSession++;
    const state = { turn: 0, onEvent };
    this.#sessions.set(session, state);
    this.#post({ type: 'open', session, graphs });
    return {
      push: (samples, echoDb) => {
        if (this.#sessions.has(session)) this.#post({ type: 'audio', session, turn: state.turn, samples, echoDb });
      },
      nextTurn: () => {
        state.turn++;
      },
      close: () => {
        if (this.#sessions.delete(session)) this.#post({ type: 'close', session });
      },
    };
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }

  #post(message: ToWorker): void {
    this.#worker.postMessage(message);
  }
}
