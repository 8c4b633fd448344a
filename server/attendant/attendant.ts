import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { CallLog } from '../calls/call-log.js';
import { boundSipTraces } from '../calls/sip-traces.js';
import { waitAtMost } from '../deadline.js';
import { partOf } from '../directory/audience.js';
import type { Lines } from '../lines/lines.js';
import type { CallStart, SipTrace } from '../stream/messages.js';
import { BROWSER_CALLER_PREFIX } from '../test-callers.js';
import { MINUTE_MS } from '../time.js';
import type { Admission } from './admission.js';
import { CallRecorder } from './call-recorder.js';
import { CallSession, type SessionServices } from './call-session.js';
import { Capacity, type Load } from './capacity.js';
import { PEER_FAULTS, type Channel, type CloseReason } from './channel.js';
import type { DirectoryGraphs } from './directory-graphs.js';
import { LoopGuard } from './loop-guard.js';
import { Metrics } from './metrics.js';
import { WorkMeter } from './work-meter.js';

/** A gateway has its own limit, which should come first; nothing else would end the others' forgotten calls. */
const MAX_CALL_MS = { browser: 10 * MINUTE_MS, twilio: 10 * MINUTE_MS, gateway: 30 * MINUTE_MS };
const STOPPING = 'The server is stopping';
const OVERLOADED = 'The server is overloaded, and refuses new calls';
const NO_DECODER = 'No decoder thread is running';

export interface AttendantServices extends SessionServices {
  decoders: SessionServices['decoders'] & Load['decoders'];
  graphs: DirectoryGraphs;
  callLog: CallLog;
  lines: Pick<Lines, 'forNumber' | 'plan'>;
  /** Whether the settings make a call internal, by its dialled number or the trunk that it came from. */
  isInternal(to: string, sourceAddress: string): boolean;
  now(): Date;
  /** It first catches up with other processes' changes, if the database answers at once. It never rejects. */
  keepsAudio(): Promise<boolean>;
  log: Logger;
}

/** A browser is trusted with its audio and keys, and with nothing about where the call came from. */
export type Peer = { kind: 'gateway' | 'twilio' } | { kind: 'browser'; callId: string; user: string };

/** Serves the channels of gateways and browsers. Each carries either one call, or one gateway's health. */
export class Attendant {
  readonly metrics = new Metrics();
  /** False where Twilio brings the calls. */
  needsGateway = true;
  readonly #services: AttendantServices;
  readonly #gatewayProblems = new Map<Channel, string | null>();
  /** Resolves when the channel is closed and its call is in the log. */
  readonly #channels = new Map<Channel, Promise<void>>();
  /** Those that wait to be admitted, too. */
  readonly #calls = new Set<Channel>();
  readonly #loops = new LoopGuard();
  readonly #voiceMeter = new WorkMeter();
  readonly #capacity: Capacity;
  #isStopping = false;

  constructor(services: AttendantServices) {
    this.#services = services;
    const { metrics } = this;
    const { decoders } = services;
    const voice = this.#voiceMeter;
    const capacity = (this.#capacity = new Capacity({
      decoders,
      voice,
      countCalls: () => this.#calls.size,
      loopBusyMs: () => performance.eventLoopUtilization().active,
    }));
    const healthyGateways = () => [...this.#gatewayProblems.values()].filter((problem) => problem === null);
    metrics.gauge('calls_active', 'Calls that are with the attendant.', () => this.#calls.size);
    metrics.gauge('gateways_healthy', 'Gateways that can take calls.', () => healthyGateways().length);
    metrics.gauge('decoder_threads', 'Decoder threads that are running.', () => decoders.threadCount);
    metrics.gauge('decoder_backlog_seconds', 'How long new work waits for a decoder.', () => decoders.backlogMs / 1000);
    metrics.gauge('voice_backlog_seconds', 'The age of the oldest prompt in the making.', () => voice.backlogMs / 1000);
    metrics.gauge('loop_lag_seconds', "How late the attendant's timers run.", () => capacity.loopLagMs / 1000);
    metrics.gauge('call_cost_seconds', "A call's share of the busiest thread.", () => capacity.callCostMs / 1000);
    metrics.gauge('directory_entries', 'Entries in the directory.', () => services.directory.all().length);
  }

  get isIdle(): boolean {
    return this.#calls.size === 0;
  }

  /** Why a call could not be served just now, or null. */
  get problem(): string | null {
    if (this.#isStopping) return STOPPING;
    if (!this.#services.decoders.isReady) return NO_DECODER;
    if (this.#capacity.isOverloaded) return OVERLOADED;
    const problems = [...this.#gatewayProblems.values()];
    return problems.includes(null) ? null : (problems[0] ?? (this.needsGateway ? 'No gateway is connected' : null));
  }

  serve(channel: Channel, peer: Peer): void {
    let session: CallSession | undefined;
    let isOpen = true;
    let sip: SipTrace[] = [];
    const deadline = setTimeout(channel.close.bind(channel, 'too-long'), MAX_CALL_MS[peer.kind]);
    const begin = async (start: CallStart) => {
      const waitMs = this.#capacity.reserve();
      if (waitMs === undefined) {
        this.#refuse(channel, 'overloaded');
        return;
      }
      this.#calls.add(channel);
      const [conditions] = await Promise.all([this.#prepare(), waitMs > 0 && sleep(waitMs)]);
      if (!isOpen) return;
      if (this.#isStopping) this.#refuse(channel, 'stopping');
      // It was booked by a guess, which its wait may have shown wrong.
      else if (waitMs > 0 && this.#capacity.isBehind) this.#refuse(channel, 'overloaded');
      else session = this.#admit(channel, { ...conditions, ...this.#identify(start, peer) });
    };

    channel.on('audio', (audio) => session?.hear(audio));
    channel.on('message', (message) => {
      if (message.event === 'start') {
        begin(message.start).catch((error: unknown) => {
          this.#services.log.error(error, 'A call failed');
          this.#refuse(channel, 'failed');
        });
      } else if (message.event === 'health') {
        if (peer.kind !== 'gateway') return;
        this.#gatewayProblems.set(channel, message.problem);
        clearTimeout(deadline);
      } else if (message.event === 'sip') {
        const { direction, atMs, text } = message.sip;
        if (peer.kind === 'gateway') sip = boundSipTraces([...sip, { direction, atMs, text }]);
      } else {
        session?.receive(message);
      }
    });
    const closed = new Promise<CloseReason | undefined>((resolve) => {
      channel.once('close', (reason) => {
        isOpen = false;
        resolve(reason);
      });
    }).then(async (reason) => {
      clearTimeout(deadline);
      if (reason) this.#noteCutOff(reason);
      this.#gatewayProblems.delete(channel);
      this.#calls.delete(channel);
      await session?.close(sip);
      this.#channels.delete(channel);
    });
    this.#channels.set(channel, closed);
  }

  /** Admits no more calls, and resolves when those in hand have left or the time is up. */
  async drain(limitMs: number): Promise<void> {
    this.#isStopping = true;
    const calls = [...this.#channels].flatMap(([channel, closed]) => (this.#calls.has(channel) ? closed : []));
    await waitAtMost(limitMs, Promise.all(calls));
  }

  /** Gateways send the callers that are cut off to the operator. */
  async close(): Promise<void> {
    this.#capacity.close();
    for (const channel of this.#channels.keys()) channel.close('stopping');
    await Promise.all(this.#channels.values());
  }

  #refuse(channel: Channel, reason: Parameters<Metrics['countRefusal']>[0]): void {
    this.metrics.countRefusal(reason);
    this.#services.log.warn({ reason }, 'Refused a call');
    channel.close(reason);
  }

  #noteCutOff(reason: CloseReason): void {
    const fault = PEER_FAULTS[reason];
    if (!fault) return;
    this.metrics.countCutOff(reason);
    this.#services.log.warn(`Closed a media stream that ${fault}`);
  }

  async #prepare(): Promise<Pick<Admission, 'snapshot' | 'keepsAudio'>> {
    const keepsAudio = await this.#services.keepsAudio();
    return { keepsAudio, snapshot: await this.#services.graphs.forCall() };
  }

  #identify(given: CallStart, peer: Peer): Pick<Admission, 'audience' | 'plan' | 'loop'> & { start: CallStart } {
    const { lines } = this.#services;
    const isBrowser = peer.kind === 'browser';
    const start: CallStart = isBrowser
      ? { ...given, callSid: peer.callId, customParameters: { from: BROWSER_CALLER_PREFIX + peer.user } }
      : given;
    const { from = '', to = '', sourceAddress = '', forwardedBy = '' } = start.customParameters ?? {};
    const line = lines.forNumber(to);
    const plan = lines.plan(line, this.#services.now());
    const audience = {
      isLocal: isBrowser || sourceAddress.startsWith('127.'),
      isInternal: line.internal || this.#services.isInternal(to, sourceAddress),
      part: partOf(line),
    };
    const loop = this.#loops.check({ from, forwardedBy: forwardedBy.split(',').filter(Boolean) }, plan);
    return { start, plan, audience, loop };
  }

  #admit(channel: Channel, { start, ...admission }: Admission & { start: CallStart }): CallSession {
    const { decoders, callLog, log } = this.#services;
    if (!decoders.isReady) throw new Error(NO_DECODER);
    const recorder = new CallRecorder(start, callLog, log, this.metrics);
    const send = channel.send.bind(channel);
    return new CallSession({ ...admission, recorder, send, voiceMeter: this.#voiceMeter }, this.#services);
  }
}
