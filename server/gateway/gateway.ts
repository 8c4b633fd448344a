import { BlockList } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Call, type CallContext } from './call.js';
import { HealthReporter } from './health-reporter.js';
import { Leg } from './leg.js';
import { readRemoteMedia } from './rtp/sdp.js';
import type { IncomingCall } from './sip/signalling.js';

/** Time for the last BYEs and stream messages to leave. */
const FAREWELL_MS = 200;

/** Takes calls from a signalling back end and streams each to the attendant. It knows no names. */
export class Gateway {
  readonly #context: CallContext;
  readonly #peers = new BlockList();
  readonly #health: HealthReporter;
  readonly #legs = new Set<Leg>();
  #isClosed = false;

  /** `peers` are the IPv4 addresses and ranges that may call. */
  constructor(context: CallContext, peers: string[]) {
    this.#context = context;
    this.#health = new HealthReporter(context.attendant, context.log);
    for (const [address, prefixBits = 32] of peers.map((peer) => peer.split('/'))) {
      this.#peers.addSubnet(address!, Number(prefixBits));
    }
  }

  async start(): Promise<void> {
    await this.#context.signalling.start({
      onHealth: this.#health.report.bind(this.#health),
      onCall: (incoming) => {
        this.#take(incoming).catch((error: unknown) => {
          this.#context.log.error(error, 'A call could not be taken');
          incoming.reject(500);
        });
      },
    });
    this.#health.start();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#health.close();
    const hadCalls = this.#legs.size > 0;
    for (const leg of this.#legs) leg.hangUp();
    if (hadCalls) await sleep(FAREWELL_MS);
    await this.#context.signalling.close();
  }

  async #take(incoming: IncomingCall): Promise<void> {
    const refuse = (status: number, reason: string) => {
      this.#context.log.warn({ source: incoming.source }, `Refused a call: ${reason}`);
      incoming.reject(status);
    };
    if (!this.#peers.check(incoming.source.address)) {
      refuse(403, 'its address is not in PUTTHROUGH_SIP_PEERS');
      return;
    }
    if (incoming.offer.trim() && !readRemoteMedia(incoming.offer)) {
      refuse(488, 'it offers no G.711 over plain RTP and IPv4');
      return;
    }
    const rtp = await this.#context.rtpPorts.open();
    if (!rtp || this.#isClosed || incoming.cancelled.aborted) {
      rtp?.close();
      refuse(503, rtp ? 'it was cancelled, or we are stopping' : 'no RTP port is free');
      return;
    }
    const leg = new Leg(rtp).once('end', () => this.#legs.delete(leg));
    this.#legs.add(leg);
    new Call(incoming, leg, this.#context);
  }
}
