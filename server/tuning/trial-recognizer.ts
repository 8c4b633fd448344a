import type { Entry } from '../directory/entry.js';
import { spokenForms } from '../directory/spoken-forms.js';
import { mapGradually } from '../gradually.js';
import type { Graphs } from '../recognizer/graphs.js';
import { withEntries, type Recognition } from '../recognizer/recognition.js';
import type { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import type { GraphBuilder } from '../recognizer/workers/graph-builder.js';
import type { Voice } from '../voice/voice.js';

export interface TrialParts {
  makeBuilder(): GraphBuilder;
  makeDecoders(): DecoderPool;
  makeVoice(): Voice;
}

/** A recognizer and a voice like those of live calls, on threads of their own, so that no trial keeps a caller waiting. */
export class TrialRecognizer {
  readonly #parts: TrialParts;
  // Each is started when it is first needed.
  #builder: GraphBuilder | undefined;
  #decoders: Promise<DecoderPool> | undefined;
  #voice: Voice | undefined;

  constructor(parts: TrialParts) {
    this.#parts = parts;
  }

  async recognizeClip(graphs: Graphs, samples: Int16Array): Promise<Recognition> {
    if (!this.#decoders) {
      const decoders = this.#parts.makeDecoders();
      this.#decoders = decoders.start(1).then(() => decoders);
    }
    return (await this.#decoders).recognizeClip(graphs, samples);
  }

  /** A recognizer for a directory that need not be the live one. */
  async against(entries: Entry[]): Promise<(samples: Int16Array) => Promise<Recognition<Entry>>> {
    const graphs = await (this.#builder ??= this.#parts.makeBuilder()).build(await mapGradually(entries, spokenForms));
    return async (samples) => withEntries(await this.recognizeClip(graphs, samples), entries);
  }

  /** As a synthetic caller would say it. */
  speak(text: string): Promise<Int16Array> {
    return (this.#voice ??= this.#parts.makeVoice()).speak(text);
  }

  async close(): Promise<void> {
    await Promise.all([this.#builder?.close(), this.#voice?.close(), this.#decoders?.then((pool) => pool.close())]);
  }
}
