import anyAscii from 'any-ascii';
import { LRUCache } from 'lru-cache';
import { Piscina } from 'piscina';
import { inPinyin } from '../lexicon/mandarin.js';
import { shippedPath } from '../shipped.js';
import type { PiperVoice } from './piper/voice-files.js';

const CACHE_BYTES = 32 * 1024 * 1024;
const FLITE_IDLE_MS = 30_000;

export type FliteVoice = 'slt' | 'rms' | 'awb' | 'kal16';
export type Speaker = FliteVoice | PiperVoice;

/** Speech, made on a thread of its own and cached. */
export class Voice {
  readonly #thread: Piscina<string, Int16Array>;
  readonly #cache: LRUCache<string, Int16Array>;

  #wokenMs = -Infinity;
  #isClosed = false;

  constructor(speaker: Speaker = 'slt') {
    const isFlite = typeof speaker === 'string';
    this.#thread = new Piscina({
      filename: shippedPath(`dist/voice/${isFlite ? 'flite-worker' : 'piper/piper-worker'}.js`),
      workerData: speaker,
      // Flite starts well within a greeting. A Piper voice takes seconds, so it stays.
      ...(isFlite ? { minThreads: 0, idleTimeout: FLITE_IDLE_MS } : { minThreads: 1 }),
      maxThreads: 1,
      // Decoding comes first, since the fixed words before a name give it time. Any lower, a busy machine starves it.
      niceIncrement: 2,
      // A thread that sleeps in Atomics.wait collects no garbage.
      atomics: 'disabled',
      recordTiming: false,
    });
    this.#cache = new LRUCache({
      maxSize: CACHE_BYTES,
      // Speech that is still being made may be pushed out of a full cache, and is wanted all the same.
      ignoreFetchAbort: true,
      sizeCalculation: (samples) => samples.byteLength + 1,
      fetchMethod: (text) => this.#thread.run(anyAscii(inPinyin(text))),
    });
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Starts the thread ahead of need, or keeps it from stopping. A fault is left for `speak` to report. */
  wake(): void {
    if (this.#thread.options.minThreads > 0 || this.#isClosed) return;
    const isAwake = this.#thread.threads.length > 0 && performance.now() - this.#wokenMs < FLITE_IDLE_MS / 10;
    if (isAwake) return;
    this.#wokenMs = performance.now();
    this.#thread.run('', { name: 'warmUp' }).catch(() => undefined);
  }

  speak(text: string): Promise<Int16Array> {
    return this.#cache.forceFetch(text);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // Stopping a thread in the middle of ONNX Runtime aborts the process, so the words in hand are finished first.
    await this.#thread.close({ force: true });
  }
}
