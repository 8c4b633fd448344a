import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { OUTCOMES, Speech } from '../calls/call-record.js';
import { TransferResult } from '../stream/messages.js';
import { PEER_FAULTS } from './channel.js';

const PREFIX = 'putthrough_';
const REPLY_BUCKETS_SECONDS = [0.25, 0.35, 0.5, 0.7, 1, 1.5, 2.5, 5];

/** What /metrics shows; docs/monitoring.md lists it. Every label's values are fixed, so none can be a name or number. */
export class Metrics {
  readonly registry = new Registry();
  readonly countCall = this.#counter('calls_total', 'Calls that have ended.', 'outcome', OUTCOMES);
  readonly countRefusal = this.#counter('calls_refused_total', 'Calls that were not admitted.', 'reason', [
    'overloaded',
    'stopping',
    'failed',
  ]);
  readonly countTurn = this.#counter('turns_total', 'Turns that callers have taken.', 'kind', [
    ...Speech.properties.decision.enum,
    'command',
    'keys',
    'silence',
  ]);
  readonly countTransfer = this.#counter(
    'transfers_total',
    'Transfers that were tried.',
    'result',
    TransferResult.properties.result.enum,
  );
  readonly countCutOff = this.#counter(
    'streams_closed_total',
    'Media streams that were closed for a fault of the peer.',
    'reason',
    Object.keys(PEER_FAULTS),
  );
  readonly replySeconds = new Histogram({
    ...this.#describe('reply_seconds', "From the end of a caller's speech until the reply's audio leaves."),
    buckets: REPLY_BUCKETS_SECONDS,
  });

  constructor() {
    collectDefaultMetrics({ prefix: PREFIX, register: this.registry, eventLoopMonitoringPrecision: 100 });
  }

  /** `read` is called at each scrape. */
  gauge(name: string, help: string, read: () => number): void {
    new Gauge({
      ...this.#describe(name, help),
      collect() {
        this.set(read());
      },
    });
  }

  /** For a count that is kept elsewhere. */
  total(name: string, help: string, read: () => number): void {
    new Counter({
      ...this.#describe(name, help),
      collect() {
        this.reset();
        this.inc(read());
      },
    });
  }

  #describe(name: string, help: string) {
    return { name: PREFIX + name, help, registers: [this.registry] };
  }

  #counter<const Value extends string>(name: string, help: string, label: string, values: readonly Value[]) {
    const counter = new Counter({ ...this.#describe(name, help), labelNames: [label] });
    // A series that only appears with its first event would hide that event from rate().
    for (const value of values) counter.labels(value).inc(0);
    return (value: Value) => {
      counter.labels(value).inc();
    };
  }
}
