import { findWithheldReason, type Audience, type WithheldReason } from '../directory/audience.js';
import { findDialBar, type DialPolicy } from '../directory/dial-policy.js';
import type { Directory } from '../directory/directory.js';
import type { Entry } from '../directory/entry.js';
import { spelledBy } from '../directory/short-forms.js';
import type { Offer } from './dialogue.js';

/**
 * The directory as one caller may know it. The names are those that the call began with, but who may be offered, and
 * what is dialled, are looked up each time: an entry may have been hidden, changed or removed since.
 */
export class CallDirectory implements Offer {
  readonly #entries: Entry[];
  readonly #audience: Audience;
  readonly #directory: Directory;
  readonly #dialPolicy: DialPolicy;

  constructor(entries: Entry[], audience: Audience, services: { directory: Directory; dialPolicy: DialPolicy }) {
    this.#entries = entries;
    this.#audience = audience;
    this.#directory = services.directory;
    this.#dialPolicy = services.dialPolicy;
  }

  whyWithheld({ id }: Entry): WithheldReason | null {
    return findWithheldReason(this.#directory.find(id), this.#audience);
  }

  includes(entry: Entry): boolean {
    return this.whyWithheld(entry) === null;
  }

  withExtension(extension: string): Entry | undefined {
    return this.#entries.find((entry) => entry.extension === extension && this.includes(entry));
  }

  spelledBy(keys: string, among = this.#entries): Entry[] {
    return spelledBy(keys, among.filter(this.includes.bind(this)));
  }

  hasFallback(entry: Entry): boolean {
    return this.includes(entry) && this.#directory.get(entry.id).entry.fallback !== null;
  }

  /** What to dial for an entry just now, or why nothing may be. */
  route(entry: Entry, isFallback = false): { extension: string } | { reason: string } {
    const withheld = this.whyWithheld(entry);
    if (withheld) return { reason: `The entry is not offered any more: ${withheld}` };
    const extension = this.#directory.get(entry.id).entry[isFallback ? 'fallback' : 'extension'];
    if (extension === null) return { reason: 'The entry has no number' };
    const reason = findDialBar(extension, this.#dialPolicy);
    return reason ? { reason } : { extension };
  }
}
