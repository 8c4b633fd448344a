import type { Logger } from 'pino';
import type { ModelOutput } from '../acoustic/model.js';
import type { Graphs } from '../graphs.js';
import type { Recognition } from '../recognition.js';
import type { RecognizerSettings } from '../settings.js';
import { DecoderThread, type Listener, type ListenerEvent } from './decoder-thread.js';

/** Spreads calls over decoder threads, and replaces a thread that crashes. */
export class DecoderPool {
  readonly #threads = new Set<DecoderThread>();
  readonly #settings: RecognizerSettings;
  readonly #log: Logger;
  #crashedBusyMs = 0;

  constructor(settings: RecognizerSettings, log: Logger) {
    this.#settings = settings;
    this.#log = log;
  }

  async start(threadCount: number): Promise<void> {
    await Promise.all(Array.from({ length: threadCount }, () => this.#addThread()));
  }

  get isReady(): boolean {
    return this.#threads.size > 0;
  }

  get threadCount(): number {
    return this.#threads.size;
  }

  /** How long new work waits at the least busy thread. */
  get backlogMs(): number {
    return this.isReady ? Math.min(...[...this.#threads].map(({ backlogMs }) => backlogMs)) : 0;
  }

  /** All the time that threads have spent working. It never falls. */
  get busyMs(): number {
    return [...this.#threads].reduce((sum, { busyMs }) => sum + busyMs, this.#crashedBusyMs);
  }

  listen(graphs: Graphs, onEvent: (event: ListenerEvent) => void): Listener {
    return this.#idlest().listen(graphs, onEvent);
  }

  async recognizeClip(graphs: Graphs, samples: Int16Array, output?: ModelOutput): Promise<Recognition> {
    return this.#idlest().recognizeClip(graphs, samples, output);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#threads].map((thread) => thread.close()));
  }

  #idlest(): DecoderThread {
    const [idlest] = [...this.#threads].sort((a, b) => a.sessionCount - b.sessionCount);
    if (!idlest) throw new Error('No decoder thread is running');
    return idlest;
  }

  async #addThread(): Promise<void> {
    const thread: DecoderThread = new DecoderThread(this.#settings, (error) => {
      if (!this.#threads.delete(thread)) return;
      this.#crashedBusyMs += thread.busyMs;
      this.#log.error(error, 'A decoder thread crashed');
      this.#addThread().catch((cause: unknown) => {
        this.#log.error(cause, 'A decoder thread could not be replaced');
      });
    });
    await thread.ready;
    this.#threads.add(thread);
  }
}
