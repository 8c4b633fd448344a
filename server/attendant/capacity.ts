import type { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import { Allowance } from './allowance.js';
import type { WorkMeter } from './work-meter.js';

const PARTS = ['decoder', 'voice', 'loop'] as const;
const SAMPLE_MS = 250;
/** Refusing one of so few would help nobody: whatever is slow then, it is not the calls. */
const ALWAYS_ADMITTED_CALLS = 10;
/**
 * Past these, callers notice. Part of a decoder's lag passes in the pause that ends a turn, and part of the voice's in
 * the fixed words before a name.
 */
const MAX_LAG_MS = { decoder: 500, voice: 2000, loop: 150 };
/** A new call's work comes seconds later, so refusing it is no cure for a backlog that passes sooner. */
const LAG_RISE_MS = 1500;
/** The share of a thread's time that calls may take. Past it, the queue for a decoder grows fast. */
const TARGET_LOAD = 0.75;
/** The work that may be let in at once. */
const BURST_WORK_MS = 600;
/** A call may ring this long for its turn. A gateway gives up after 8 s. */
const MAX_WAIT_MS = 3000;
/** Most of a call's work is done once the caller has spoken. Counted any sooner, calls in a surge would seem cheap. */
const WORK_DELAY_MS = 6500;
const MEMORY_MS = 10_000;
/** Until calls show what they cost, as if this many had taken this much decoding each. */
const PRIOR = { calls: 20, workMs: 40 };

export interface Load {
  decoders: Pick<DecoderPool, 'backlogMs' | 'busyMs' | 'threadCount'>;
  /** The making of prompts. A name that is not cached takes about as long to speak as to recognise. */
  voice: Pick<WorkMeter, 'backlogMs' | 'busyMs'>;
  countCalls(): number;
  /** The time that the event loop has spent working, since any fixed moment. */
  loopBusyMs(): number;
}

/**
 * Decides whether one more call can be served well. A backlog shows only seconds after the calls that cause it were
 * admitted, so they are also spaced out by what recent calls have cost.
 */
export class Capacity {
  readonly #load: Load;
  readonly #timer = setInterval(this.#sample.bind(this), SAMPLE_MS).unref();
  readonly #allowance = new Allowance(BURST_WORK_MS, TARGET_LOAD);
  /** When the work of each recent call falls due. */
  readonly #dueMs: number[] = [];
  /** Sums that fade. */
  readonly #recent = { calls: 0, decoderMs: 0, voiceMs: 0, loopMs: 0 };
  #last: { atMs: number; decoderMs: number; voiceMs: number; loopMs: number };
  /** Each rises slowly, and falls at once. */
  readonly #lagMs = { decoder: 0, voice: 0, loop: 0 };

  constructor(load: Load) {
    this.#load = load;
    this.#last = this.#read();
  }

  get loopLagMs(): number {
    return this.#lagMs.loop;
  }

  /** The time that a call takes of the busiest of three: the event loop, the voice, and each decoder thread. */
  get callCostMs(): number {
    const { calls, decoderMs, voiceMs, loopMs } = this.#recent;
    const perThreadMs = (decoderMs + PRIOR.calls * PRIOR.workMs) / Math.max(1, this.#load.decoders.threadCount);
    return Math.max(perThreadMs, voiceMs, loopMs) / (calls + PRIOR.calls);
  }

  /** The calls in hand are suffering already. */
  get isBehind(): boolean {
    return !this.#hasFewCalls && PARTS.some((part) => this.#lagMs[part] > MAX_LAG_MS[part]);
  }

  get isOverloaded(): boolean {
    return this.isBehind || (!this.#hasFewCalls && this.#allowance.waitMs > MAX_WAIT_MS);
  }

  get #hasFewCalls(): boolean {
    return this.#load.countCalls() < ALWAYS_ADMITTED_CALLS;
  }

  /** Books a call, and says how long it must wait to be admitted. Undefined if it must be refused. */
  reserve(): number | undefined {
    if (this.isOverloaded) return undefined;
    const isFree = this.#hasFewCalls;
    const waitMs = isFree ? 0 : this.#allowance.waitMs;
    if (!isFree) this.#allowance.spend(this.callCostMs);
    this.#dueMs.push(performance.now() + waitMs + WORK_DELAY_MS);
    return waitMs;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #read() {
    const { decoders, voice } = this.#load;
    return {
      atMs: performance.now(),
      decoderMs: decoders.busyMs,
      voiceMs: voice.busyMs,
      loopMs: this.#load.loopBusyMs(),
    };
  }

  #sample(): void {
    const [last, now] = [this.#last, (this.#last = this.#read())];
    const elapsedMs = now.atMs - last.atMs;
    const { decoders, voice } = this.#load;
    const lagMs = { decoder: decoders.backlogMs, voice: voice.backlogMs, loop: Math.max(0, elapsedMs - SAMPLE_MS) };
    for (const part of PARTS) {
      const riseMs = lagMs[part] - this.#lagMs[part];
      this.#lagMs[part] += riseMs > 0 ? (riseMs * SAMPLE_MS) / LAG_RISE_MS : riseMs;
    }

    const recent = this.#recent;
    const kept = Math.exp(-elapsedMs / MEMORY_MS);
    const hasCalls = this.#load.countCalls() > 0;
    for (const sum of ['decoderMs', 'voiceMs', 'loopMs'] as const) {
      recent[sum] = kept * recent[sum] + (hasCalls ? now[sum] - last[sum] : 0);
    }
    recent.calls *= kept;
    for (; (this.#dueMs[0] ?? Infinity) <= now.atMs; this.#dueMs.shift()) recent.calls++;
  }
}
