import type { Logger } from 'pino';
import type { CallLog } from '../calls/call-log.js';
import type { Outcome, Transfer, Turn } from '../calls/call-record.js';
import type { Entry } from '../directory/entry.js';
import type { Recognition } from '../recognizer/recognition.js';
import type { CallStart, TransferResult } from '../stream/messages.js';
import type { Destination } from './dialogue.js';

/** Writes one call to the call log and to pino. A write that fails is logged, and never disturbs the call. */
export class CallRecorder {
  readonly log: Logger;
  readonly #callLog: CallLog;
  readonly #id: string;
  readonly #transfers: Transfer[] = [];
  #turnCount = 0;
  /** Resolves to whether the call has a row. If its id was taken, later writes must not touch the other call's. */
  #writes: Promise<boolean>;

  constructor({ callSid, customParameters: { sipCallId, from, to } = {} }: CallStart, callLog: CallLog, log: Logger) {
    this.#id = callSid;
    this.#callLog = callLog;
    this.log = log.child({ callId: this.#id });
    this.log.info({ sipCallId }, 'Call started');
    this.#writes = this.#attempt(
      callLog.start({ id: this.#id, sipCallId: sipCallId ?? null, from: from ?? null, to: to ?? null }),
    );
  }

  addTurn(
    prompt: string,
    { recognition, keys }: { recognition?: Recognition<Entry>; keys?: string },
    reply: string,
  ): void {
    const number = ++this.#turnCount;
    const speech = recognition ? describeSpeech(recognition) : null;
    const turn = { at: new Date().toISOString(), prompt, speech, keys: keys ?? null, reply };
    const { decision, command, anynode, fsg } = speech ?? {};
    this.log.info({ turn: number, decision, command, anynode, fsg }, 'Turn');
    this.#write(() => this.#callLog.addTurn(this.#id, number, turn));
  }

  addTransfer(destination: Destination, extension: string, { result, method, sipStatus }: TransferResult): void {
    const entry = destination === 'operator' ? null : { id: destination.id, name: destination.name };
    this.#transfers.push({ entry, extension, result, method, sipStatus });
    this.#write(() => this.#callLog.update(this.#id, this.#transfers));
  }

  /** Resolves when everything is written. */
  async end(outcome: Outcome): Promise<void> {
    this.log.info({ outcome }, 'Call ended');
    this.#write(() => this.#callLog.update(this.#id, this.#transfers, outcome));
    await this.#writes;
  }

  #write(write: () => Promise<void>): void {
    this.#writes = this.#writes.then(async (hasRow) => {
      if (hasRow) await this.#attempt(write());
      return hasRow;
    });
  }

  async #attempt(write: Promise<void>): Promise<boolean> {
    try {
      await write;
      return true;
    } catch (error) {
      this.log.error(error, 'Could not write to the call log');
      return false;
    }
  }
}

function describeSpeech({ speechMs, decision, command, candidates, anynode, fsg }: Recognition<Entry>): Turn['speech'] {
  const named = <T extends { entry: Entry }>({ entry, ...rest }: T) => ({ id: entry.id, name: entry.name, ...rest });
  return {
    durationMs: speechMs,
    decision,
    command,
    candidates: candidates.map(named),
    anynode: anynode && named(anynode),
    fsg: fsg && named(fsg),
  };
}
