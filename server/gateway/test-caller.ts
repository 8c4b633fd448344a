import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { mulaw } from '../audio/g711.js';
import { FRAME_MS, FRAME_SAMPLES, frameLevelsDb, levelDb, SAMPLES_PER_MS } from '../audio/samples.js';
import { InputError } from '../errors.js';
import { COMMAND_LINE_CALLER } from '../test-callers.js';
import { Leg } from './leg.js';
import { RtpPorts } from './rtp/rtp-ports.js';
import { escapeUser, parseAddress, userOf } from './sip/addresses.js';
import { EmbeddedSignalling } from './sip/embedded/embedded-signalling.js';
import type { Listener } from './sip/embedded/transport.js';
import { PhoneSystem } from './sip/phone-system.js';
import { isSuccess, type DialogRequest, type Signalling } from './sip/signalling.js';

const PROMPT_DB = -50;
/** Longer than the pause between a prompt's sentences. */
const PROMPT_OVER_MS = 900;
const QUIET_LIMIT_MS = 30_000;
const QUIET_KEPT_FRAMES = 400 / FRAME_MS;
const RTP_PORTS = { first: 30000, last: 30999 };

export interface TestCall {
  sipCallId: string;
  /** Undefined if the call ended without a transfer. */
  extension: string | undefined;
}

/**
 * Calls over SIP as a phone would, and says one utterance after each prompt. It reports a transfer as answered
 * without ringing anyone, and hangs up at a prompt that it has no reply to.
 */
export async function placeTestCall(
  server: { address: string; port: number; user?: string; isEncrypted?: boolean },
  utterances: Int16Array[],
  log: Logger,
): Promise<TestCall> {
  // Everything goes straight to the server, whatever public address it gives.
  const route = new PhoneSystem({ outboundProxy: `${server.address}:${server.port}` });
  return withTestPhone({ address: server.address, port: 0 }, route, log, async (signalling) => {
    const leg = await openTestLeg(server.address, server.isEncrypted);
    const ended = new Promise<void>((resolve) => leg.once('end', resolve));
    const call: TestCall = { sipCallId: randomUUID(), extension: undefined };
    const stopTalking = converse(leg, [...utterances]);
    leg.on('refer', (request) => {
      stopTalking();
      call.extension = userOf(parseAddress(request.header('Refer-To') ?? '').uri);
      reportAnswered(leg, request);
    });

    const uri = `sip:${escapeUser(server.user ?? 'attendant')}@${server.address}:${server.port}`;
    const status = await leg.dial(signalling, { uri, fromUser: COMMAND_LINE_CALLER, callId: call.sipCallId });
    if (!isSuccess(status)) throw new InputError(`${uri} did not take the call (SIP ${status})`);
    await ended;
    return call;
  });
}

/** Lends a SIP stack of its own that takes no calls, so that a running server is left alone. */
export async function withTestPhone<Result>(
  listener: Listener,
  phoneSystem: PhoneSystem,
  log: Logger,
  use: (signalling: Signalling) => Promise<Result>,
): Promise<Result> {
  const signalling = new EmbeddedSignalling(listener, log, phoneSystem);
  await signalling.start({
    onCall: (call) => {
      call.reject(486);
    },
    canTakeCalls: () => false,
    onHealth: () => undefined,
  });
  return use(signalling).finally(() => signalling.close());
}

export async function openTestLeg(address: string, isEncrypted?: boolean): Promise<Leg> {
  const rtp = await new RtpPorts(address, RTP_PORTS).open();
  if (!rtp) throw new InputError(`No port from ${RTP_PORTS.first} to ${RTP_PORTS.last} is free for the call's audio`);
  return new Leg(rtp, { isEncrypted });
}

/** Returns a function that ends the talk. */
function converse(leg: Leg, utterances: Int16Array[]): () => void {
  let hasHeardPrompt = false;
  let quietMs = 0;
  const listen = (audio: Uint8Array) => {
    const isLoud = levelDb(mulaw.decode(audio)) > PROMPT_DB;
    // A reply that begins in a pause is broken off when the caller goes on.
    const isSpeaking = leg.rtp.playout.queuedMs >= FRAME_MS;
    hasHeardPrompt = !isSpeaking && (hasHeardPrompt || isLoud);
    quietMs = isLoud || isSpeaking ? 0 : quietMs + audio.length / SAMPLES_PER_MS;
    if (quietMs < (hasHeardPrompt ? PROMPT_OVER_MS : QUIET_LIMIT_MS)) return;
    hasHeardPrompt = false;
    quietMs = 0;
    const utterance = utterances.shift();
    if (utterance) leg.rtp.playout.play(mulaw.encode(withoutTrailingQuiet(utterance)));
    else leg.hangUp();
  };
  leg.rtp.on('audio', listen);
  return () => leg.rtp.off('audio', listen);
}

function withoutTrailingQuiet(samples: Int16Array): Int16Array {
  const frameCount = frameLevelsDb(samples).findLastIndex((db) => db > PROMPT_DB) + QUIET_KEPT_FRAMES;
  return samples.subarray(0, frameCount * FRAME_SAMPLES);
}

function reportAnswered(leg: Leg, refer: DialogRequest): void {
  refer.respond(202);
  const headers = {
    Event: 'refer',
    'Subscription-State': 'terminated;reason=noresource',
    'Content-Type': 'message/sipfrag',
  };
  void leg.request('NOTIFY', { headers, body: 'SIP/2.0 200 OK\r\n' }).then(leg.hangUp.bind(leg));
}
