import type { Entry } from '../directory/entry.js';
import { spokenForms } from '../directory/spoken-forms.js';
import { mapGradually } from '../gradually.js';
import type { Graphs } from '../recognizer/graphs.js';
import { withEntries, type Recognition } from '../recognizer/recognition.js';
import type { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import type { GraphBuilder } from '../recognizer/workers/graph-builder.js';
import type { Voice } from '../voice/voice.js';

type Speaker = 'caller' | 'attendant';

export interface TrialParts {
  makeBuilder(): GraphBuilder;
  makeDecoders(): DecoderPool;
  makeVoice(speaker: Speaker): Voice;
}

/** A recognizer and voices like those of live calls, on threads of their own, so that no trial keeps a caller waiting. */
export class TrialRecognizer {
  readonly #parts: TrialParts;
  // Each is started when it is first needed.
  #builder: GraphBuilder | undefined;
  #decoders: Promise<DecoderPool> | undefined;
  readonly #voices: Partial<Record<Speaker, Voice>> = {};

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

  voiceOf(speaker: Speaker): Voice {
    return (this.#voices[speaker] ??= this.#parts.makeVoice(speaker));
  }

  async close(): Promise<void> {
    await Promise.all([
      this.#builder?.close(),
      ...Object.values(this.#voices).map((voice) => voice.close()),
      this.#decoders?.then((pool) => pool.close()),
    ]);
  }
}
