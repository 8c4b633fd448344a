import { findWithheldReason, type Audience, type WithheldReason } from '../directory/audience.js';
import { findDialBar, type DialPolicy } from '../directory/dial-policy.js';
import type { Directory } from '../directory/directory.js';
import type { Entry } from '../directory/entry.js';
import { spelledBy } from '../directory/keypad-spelling.js';
import { soundAlike } from '../directory/sounds.js';
import type { Admission } from './admission.js';
import type { Destination, Helper, Offer } from './dialogue/state.js';

/**
 * The directory and the line as one caller may know them. The names are those that the call began with, but who may be
 * offered, and what is dialled, are looked up each time: an entry may have been hidden, changed or removed since.
 */
export class CallDirectory implements Offer {
  readonly helperExtensions = new Map<Helper, string>();
  readonly helpers: Helper[];
  readonly #entries: Entry[];
  readonly #audience: Audience;
  readonly #directory: Directory;
  readonly #dialPolicy: DialPolicy;

  constructor(
    { snapshot, audience, plan, loop }: Admission,
    services: { directory: Directory; dialPolicy: DialPolicy },
  ) {
    this.#entries = snapshot.entries;
    this.#audience = audience;
    this.#directory = services.directory;
    this.#dialPolicy = services.dialPolicy;
    const add = (helper: Helper, extension: string | null) =>
      extension !== null && !loop.barred.includes(extension) && this.helperExtensions.set(helper, extension);
    add('operator', plan.operator);
    add('last-resort', plan.lastResort);
    this.helpers = [...this.helperExtensions.keys()];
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

  hasExtensionStarting(keys: string): boolean {
    return this.#entries.some((entry) => entry.extension?.startsWith(keys) && this.includes(entry));
  }

  spelledBy(keys: string, among = this.#entries): Entry[] {
    return spelledBy(keys, among.filter(this.includes.bind(this)));
  }

  withNameOf(entry: Entry): Entry[] {
    return [entry, ...this.#entries.filter((other) => other.name === entry.name && other !== entry)];
  }

  soundsAlike(one: Entry, other: Entry): boolean {
    return soundAlike(one, other);
  }

  hasFallback(entry: Entry): boolean {
    return this.includes(entry) && this.#directory.get(entry.id).entry.fallback !== null;
  }

  /** What to dial just now, or why nothing may be. */
  route(destination: Destination): { extension: string } | { entry: Entry; reason: string } {
    if (destination.kind === 'urgent') return destination;
    if (!('entry' in destination)) return { extension: this.helperExtensions.get(destination.kind)! };
    const { entry, kind } = destination;
    const withheld = this.whyWithheld(entry);
    if (withheld) return { entry, reason: `The entry is not offered any more: ${withheld}` };
    const extension = this.#directory.get(entry.id).entry[kind === 'fallback' ? 'fallback' : 'extension'];
    if (extension === null) return { entry, reason: 'The entry has no number' };
    const reason = findDialBar(extension, this.#dialPolicy);
    return reason ? { entry, reason } : { extension };
  }
}
