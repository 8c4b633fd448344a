import { once } from 'node:events';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { addressRanges } from '../address-ranges.js';
import { waitAtMost } from '../deadline.js';
import type { Trunk } from './bridge.js';
import { Call, type CallContext } from './call.js';
import { HealthReporter } from './health-reporter.js';
import { keepAlive } from './keep-alive.js';
import { Leg } from './leg.js';
import { Registration } from './registration.js';
import { readRemoteMedia } from './rtp/sdp.js';
import { isTooBrief, TOO_BRIEF } from './session-timer.js';
import type { Content, IncomingCall, Peer } from './sip/signalling.js';
import { CallTrace, Traces } from './sip-trace.js';
import { Transfers, type TransferSettings } from './transfer.js';

/** Time for the phone system to take the last callers, and then for the last BYEs and stream messages to leave. */
const HANDOVER_MS = 2000;
const FAREWELL_MS = 200;
const UNREGISTER_MS = 2000;
/** By then our 200 has been sent three times. */
const HALF_OPEN_MS = 2000;
/** Lost packets leave a few calls half open for a moment. This many are a flood. */
const MAX_HALF_OPEN_CALLS = 10;
/** A message costs both ends more than its audio does. So under load, audio may wait for up to 40 ms. */
const CALLS_FOR_EACH_PACKET = 40;
const MAX_PACKETS_AT_ONCE = 3;
/** With fewer, whatever makes audio late is not the calls, and refusing one would help nobody. */
const MIN_CALLS_TO_SHED = 20;
const OVERLOADED = 'the audio of the calls in hand is leaving late';
const REPEATED_WARNING_MS = 1000;

export interface GatewayContext
  extends Trunk, TransferSettings, Omit<CallContext, 'transfers' | 'traces' | 'packetsAtOnce'> {
  /** Bridged calls count too. */
  maxCalls: number;
  /** Without these, there is no registration and no keep-alive. */
  registerSeconds?: number | undefined;
  keepAliveMs?: number | undefined;
  /** Calls must come with TLS and SRTP. */
  requiresEncryption?: boolean;
}

type Refusal = [status: number, reason: string, content?: Content];

/** Takes calls from a signalling back end and streams each to the attendant. It knows no names. */
export class Gateway {
  readonly #context: GatewayContext & CallContext;
  readonly #peers: ReturnType<typeof addressRanges>;
  readonly #health: HealthReporter;
  readonly #registration: Registration | undefined;
  readonly #warnedAtMs = new Map<string, number>();
  readonly #calls = new Map<Leg, Call>();
  #stopKeepAlive: (() => void) | undefined;
  #isClosed = false;

  /** `peers` are the IPv4 addresses and ranges that may call. */
  constructor(context: GatewayContext, peers: string[]) {
    const packetsAtOnce = () => Math.min(MAX_PACKETS_AT_ONCE, Math.ceil(this.#calls.size / CALLS_FOR_EACH_PACKET));
    this.#context = { ...context, transfers: new Transfers(context), traces: new Traces(), packetsAtOnce };
    this.#health = new HealthReporter(context.attendant, context.log);
    this.#peers = addressRanges(peers);
    if (context.registerSeconds) {
      this.#health.expect('registration');
      this.#registration = new Registration(context, context.registerSeconds, (problem) => {
        this.#health.report('registration', problem);
      });
    }
  }

  get isIdle(): boolean {
    return this.#calls.size === 0;
  }

  async start(): Promise<void> {
    const { signalling, phoneSystem, traces, keepAliveMs } = this.#context;
    const registration = this.#registration;
    await signalling.start({
      onHealth: (problem) => {
        this.#health.report('signalling', problem);
        if (!problem) registration?.start();
      },
      isPeer: (address) => address === phoneSystem.registrarAddress || this.#peers.check(address),
      onStranger: this.#warnOfRefusal.bind(this, 'its address is not in PUTTHROUGH_SIP_PEERS'),
      onConnectionLost: () => registration?.renewSoon(),
      onWire: traces.record.bind(traces),
      canTakeCalls: () => this.#health.isConnected && this.#whyUnavailable() === undefined,
      onCall: (incoming) => {
        void this.#take(incoming);
      },
    });
    if (keepAliveMs) {
      this.#stopKeepAlive = keepAlive(this.#context, keepAliveMs, (isAnswered) => {
        if (!isAnswered || registration?.hasMoved) registration?.renewSoon();
      });
    }
    this.#health.start();
  }

  /** Refuses new calls, and lets those in hand finish for up to `drainMs`. */
  async close(drainMs = 0): Promise<void> {
    this.#isClosed = true;
    this.#health.close();
    this.#stopKeepAlive?.();
    const calls = [...this.#calls];
    // First, so that the phone system sends new calls elsewhere.
    const unregistered = waitAtMost(UNREGISTER_MS, this.#registration?.close() ?? Promise.resolve());
    await waitAtMost(drainMs, Promise.all(calls.map(([leg]) => once(leg, 'end'))));
    await waitAtMost(HANDOVER_MS, Promise.all([...this.#calls.values()].map((call) => call.release())));
    for (const leg of this.#calls.keys()) leg.hangUp();
    if (calls.length > 0) await sleep(FAREWELL_MS);
    await unregistered;
    await this.#context.signalling.close();
  }

  get #isOverloaded(): boolean {
    return this.#calls.size >= MIN_CALLS_TO_SHED && this.#context.rtpPorts.clock.isLate;
  }

  #whyUnavailable(): string | undefined {
    if (this.#isClosed) return 'we are stopping';
    if (this.#isOverloaded) return OVERLOADED;
    return this.#calls.size >= this.#context.maxCalls ? 'there are PUTTHROUGH_MAX_CALLS already' : undefined;
  }

  async #take(incoming: IncomingCall): Promise<void> {
    const { traces, log } = this.#context;
    const hasFreedPorts = this.#dropHalfOpenCalls();
    // Before any other work, so that a refusal is cheap.
    if (this.#isOverloaded) {
      this.#refuse(incoming, [503, OVERLOADED]);
      return;
    }
    const trace = new CallTrace(incoming.text);
    traces.follow(incoming.callId, trace);
    // A socket closes a moment later.
    if (hasFreedPorts) await nextTurn();
    const refusal =
      this.#whyUnacceptable(incoming) ??
      (await this.#admit(incoming, trace).catch((error: unknown): Refusal => {
        log.error(error, 'A call could not be taken');
        return [500, 'it met an error'];
      }));
    if (!refusal) return;
    traces.forget(trace);
    this.#refuse(incoming, refusal);
  }

  #refuse(incoming: IncomingCall, [status, reason, content]: Refusal): void {
    this.#warnOfRefusal(reason, incoming.source);
    incoming.reject(status, content);
  }

  #whyUnacceptable(incoming: IncomingCall): Refusal | undefined {
    const { requiresEncryption, ownAddress, transfers } = this.#context;
    const { source, offer } = incoming;
    if (requiresEncryption && source.transport !== 'tls' && source.address !== ownAddress)
      return [403, 'it did not come over TLS, and PUTTHROUGH_SRTP is "required"'];
    if (offer.trim()) {
      const media = readRemoteMedia(offer);
      if (!media) return [488, 'it offers no G.711 over IPv4, as RTP or as SRTP with AES-128 keys in the SDP'];
      if (requiresEncryption && !media.sdes) return [488, 'it offers no SRTP, and PUTTHROUGH_SRTP is "required"'];
    }
    if (isTooBrief(incoming)) return [TOO_BRIEF.status, 'its session interval is too short', TOO_BRIEF.content];
    return transfers.isLoop(incoming) ? [482, 'it is a transfer of ours, forwarded back'] : undefined;
  }

  async #admit(incoming: IncomingCall, trace: CallTrace): Promise<Refusal | undefined> {
    const rtp = await this.#context.rtpPorts.open();
    const unavailable = incoming.cancelled.aborted ? 'it was cancelled' : this.#whyUnavailable();
    if (!rtp || unavailable) {
      rtp?.close();
      return [503, unavailable ?? 'no RTP port is free'];
    }
    const leg = new Leg(rtp, { isEncrypted: this.#context.requiresEncryption });
    leg.once('end', () => this.#calls.delete(leg));
    this.#calls.set(leg, new Call(incoming, leg, trace, this.#context));
    return undefined;
  }

  /** SIP would wait 32 s for each one's ACK, and keep real callers out meanwhile. Returns whether any was ended. */
  #dropHalfOpenCalls(): boolean {
    const halfOpen = [...this.#calls.keys()].filter((leg) => leg.halfOpenMs > HALF_OPEN_MS);
    const isFull = this.#calls.size >= this.#context.maxCalls || this.#context.rtpPorts.isExhausted;
    if (halfOpen.length < (isFull ? 1 : MAX_HALF_OPEN_CALLS)) return false;
    this.#context.log.warn(`Ended ${halfOpen.length} calls whose callers sent neither an ACK nor audio`);
    for (const leg of halfOpen) leg.hangUp();
    return true;
  }

  /** Once a second for each reason, so that a flood does not fill the disk. */
  #warnOfRefusal(reason: string, source: Peer): void {
    if (performance.now() - (this.#warnedAtMs.get(reason) ?? -Infinity) < REPEATED_WARNING_MS) return;
    this.#warnedAtMs.set(reason, performance.now());
    this.#context.log.warn({ source }, `Refused a call: ${reason}`);
  }
}
