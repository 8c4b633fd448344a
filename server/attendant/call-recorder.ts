import type { Logger } from 'pino';
import type { DigestedCall } from '../calls/call-digest.js';
import type { CallLog } from '../calls/call-log.js';
import type { Outcome, Turn } from '../calls/call-record.js';
import type { Entry } from '../directory/entry.js';
import type { CallStart, SipTrace, TransferResult } from '../stream/messages.js';
import type { Destination } from './dialogue/state.js';
import type { Metrics } from './metrics.js';

interface TurnDetails {
  /** Known only once the reply's audio is made. */
  replyMs: Promise<number | null>;
  audio: Int16Array | undefined;
  /** The caller went on with the last turn, and this one takes its place. */
  isRepeat: boolean | undefined;
}

/** Writes one call to the call log, pino and the metrics. */
export class CallRecorder {
  readonly log: Logger;
  readonly #callLog: CallLog;
  readonly #metrics: Metrics | undefined;
  /** Changed only in turn with the writes. */
  readonly #call: DigestedCall;
  #turnCount = 0;
  /** They keep their order, though a turn's has to wait for its reply. */
  #writes: Promise<unknown> = Promise.resolve();

  constructor({ callSid: id, customParameters }: CallStart, callLog: CallLog, log: Logger, metrics?: Metrics) {
    const { sipCallId = null, from = null, to = null } = customParameters ?? {};
    const startedAt = new Date().toISOString();
    this.#call = { id, to, startedAt, outcome: null, transfers: [], undialled: [], label: null, turns: [] };
    this.#callLog = callLog;
    this.#metrics = metrics;
    this.log = log.child({ callId: id });
    this.log.info({ sipCallId }, 'Call started');
    callLog.start({ ...this.#call, sipCallId, from });
  }

  addTurn(turn: Omit<Turn, 'at' | 'replyMs'>, { replyMs, audio, isRepeat }: TurnDetails): void {
    const at = new Date().toISOString();
    const { decision, command, anynode, fsg } = turn.speech ?? {};
    this.log.info({ turn: isRepeat ? this.#turnCount : ++this.#turnCount, decision, command, anynode, fsg }, 'Turn');
    if (!isRepeat) this.#metrics?.countTurn(command ? 'command' : (decision ?? (turn.keys ? 'keys' : 'silence')));
    void replyMs.then((ms) => ms !== null && this.#metrics?.replySeconds.observe(ms / 1000));
    this.#write(async () => {
      if (isRepeat) this.#call.turns.pop();
      this.#call.turns.push({ at, ...turn, replyMs: await replyMs });
      this.#callLog.addTurn(this.#call, audio);
    });
  }

  addTransfer(destination: Destination, extension: string, { result, method, sipStatus }: TransferResult): void {
    const entry = 'entry' in destination ? { id: destination.entry.id, name: destination.entry.name } : null;
    this.#metrics?.countTransfer(result);
    this.#update((call) =>
      call.transfers.push({ entry, kind: destination.kind, extension, result, method, sipStatus }),
    );
  }

  addUndialled({ id, name }: Entry, reason: string): void {
    this.log.warn({ entry: id }, `Not dialled: ${reason}`);
    this.#update((call) => call.undialled.push({ entry: { id, name }, reason }));
  }

  /** Resolves when the call log has it all. */
  async end(outcome: Outcome, sip?: SipTrace[]): Promise<void> {
    this.log.info({ outcome }, 'Call ended');
    this.#metrics?.countCall(outcome);
    this.#update((call) => Object.assign(call, { outcome, sip }));
    await this.#writes;
  }

  #update(change: (call: DigestedCall) => unknown): void {
    this.#write(() => {
      change(this.#call);
      this.#callLog.update(this.#call);
    });
  }

  #write(write: () => unknown): void {
    this.#writes = this.#writes.then(write).catch((error: unknown) => {
      this.log.error(error, 'Could not write to the call log');
    });
  }
}
