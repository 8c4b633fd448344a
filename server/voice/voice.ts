import anyAscii from 'any-ascii';
import { LRUCache } from 'lru-cache';
import { Piscina } from 'piscina';
import { inPinyin } from '../lexicon/mandarin.js';
import { shippedPath } from '../shipped.js';

const CACHE_BYTES = 32 * 1024 * 1024;

export interface Utterance {
  text: string;
  /** One of Flite's voices. */
  speaker: 'slt' | 'rms' | 'awb' | 'kal16';
}

/** Offline speech, made on a thread of its own and cached. */
export class Voice {
  readonly #thread = new Piscina<Utterance, Int16Array>({
    filename: shippedPath('dist/voice/flite-worker.js'),
    minThreads: 1,
    maxThreads: 1,
  });
  readonly #cache: LRUCache<string, Int16Array>;

  constructor(speaker: Utterance['speaker'] = 'slt') {
    this.#cache = new LRUCache({
      maxSize: CACHE_BYTES,
      // Speech that is still being made may be pushed out of a full cache, and is wanted all the same.
      ignoreFetchAbort: true,
      sizeCalculation: (samples) => samples.byteLength + 1,
      fetchMethod: (text) => this.#thread.run({ text: anyAscii(inPinyin(text)), speaker }),
    });
  }

  speak(text: string): Promise<Int16Array> {
    return this.#cache.forceFetch(text);
  }

  async close(): Promise<void> {
    await this.#thread.destroy();
  }
}
