import type { Logger } from 'pino';
import { InputError } from '../errors.js';
import { Gateway } from '../gateway/gateway.js';
import { RtpPorts } from '../gateway/rtp/rtp-ports.js';
import { EmbeddedSignalling } from '../gateway/sip/embedded/embedded-signalling.js';
import type { PhoneSystem } from '../gateway/sip/phone-system.js';
import type { Signalling } from '../gateway/sip/signalling.js';
import { collectWhenIdle } from './collect-when-idle.js';
import { keepAliveSecondsOf, listenerOf, peersOf, phoneSystemOf, registerSecondsOf } from './phone-system-settings.js';
import { Schedule } from './schedule.js';
import { attendantUrl, gatewayToken, required, type Settings } from './settings.js';

export async function startGateway(settings: Settings, log: Logger): Promise<{ close(): Promise<void> }> {
  const { SIP_HOST } = settings;
  const peers = peersOf(settings);
  const phoneSystem = phoneSystemOf(settings);
  const context = {
    signalling: await createSignalling(settings, phoneSystem, log),
    phoneSystem,
    rtpPorts: new RtpPorts(SIP_HOST, settings.RTP_PORTS, settings.PUBLIC_ADDRESS),
    attendant: { url: attendantUrl(settings), token: gatewayToken(settings) },
    ownAddress: SIP_HOST,
    registerSeconds: registerSecondsOf(settings),
    keepAliveMs: keepAliveSecondsOf(settings) * 1000,
    requiresEncryption: settings.SRTP === 'required',
    transferMethod: settings.TRANSFER,
    ringMs: settings.RING_SECONDS * 1000,
    maxCalls: settings.MAX_CALLS,
    log,
  };
  const trial = await context.rtpPorts.open();
  if (!trial)
    throw new InputError(`Cannot receive audio at ${SIP_HOST}: check PUTTHROUGH_SIP_HOST and PUTTHROUGH_RTP_PORTS`);
  trial.close();
  const gateway = new Gateway(context, peers);
  await gateway.start();
  const chores = new Schedule(log);
  collectWhenIdle(chores, () => gateway.isIdle);
  return {
    close() {
      chores.close();
      return gateway.close(settings.DRAIN_SECONDS * 1000);
    },
  };
}

async function createSignalling(settings: Settings, phoneSystem: PhoneSystem, log: Logger): Promise<Signalling> {
  if (settings.SIGNALLING === 'embedded') {
    return new EmbeddedSignalling(listenerOf(settings, phoneSystem), log, phoneSystem);
  }
  const secret = required(settings, 'DRACHTIO_SECRET', 'the secret that drachtio-server was started with');
  if (settings.SIP_TLS_CERT ?? settings.SIP_TLS_CA ?? settings.SIP_TLS_NAME)
    throw new InputError(
      'With drachtio, TLS is set up in drachtio-server, and PUTTHROUGH_SIP_TLS_* would have no effect',
    );
  const { DrachtioSignalling } = await import('../gateway/sip/drachtio/drachtio-signalling.js');
  return new DrachtioSignalling({ host: settings.DRACHTIO_HOST, port: settings.DRACHTIO_PORT, secret }, phoneSystem);
}
