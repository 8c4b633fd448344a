import { onTestFinished, vi } from 'vitest';
import { readSettings } from '../../server/cli/settings.js';
import { startGateway } from '../../server/cli/start-gateway.js';
import { drachtioOptions, startDrachtio } from './drachtio.js';
import { freePort, silentLog } from './environment.js';
import { Phone } from './phone.js';
import { startScriptedAttendant } from './scripted-attendant.js';

/** Settings that make a gateway use drachtio, whose server runs until `onFinished`. */
export async function drachtioSettings(onFinished = onTestFinished, more = {}) {
  const options = await drachtioOptions();
  const server = await startDrachtio({ ...options, ...more });
  onFinished(server.stop);
  const { sipPort: SIP_PORT, adminPort: DRACHTIO_PORT, secret: DRACHTIO_SECRET } = options;
  return { server, settings: { SIGNALLING: 'drachtio', SIP_PORT, DRACHTIO_PORT, DRACHTIO_SECRET } };
}

export const settingsOf = (values) =>
  readSettings(
    Object.fromEntries(Object.entries(values).map(([name, value]) => [`PUTTHROUGH_${name}`, String(value)])),
  );

/**
 * A gateway in this process, between a scripted attendant and a scripted `pbx`, which is also who is bridged to.
 * `overrides` are settings, or a function from the PBX's `host:port` to them.
 */
export async function startTestGateway(overrides = {}, options = {}) {
  const { backEnd = 'embedded', onFinished = onTestFinished, attendantOptions, waitsForHealth = true } = options;
  const cleanUps = [];
  onFinished(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });
  const drachtio = backEnd === 'embedded' ? undefined : await drachtioSettings((stop) => cleanUps.push(stop));
  const sipPort = drachtio?.settings.SIP_PORT ?? (await freePort());
  const newPhone = async (phoneOptions) => {
    const phone = await Phone.create(phoneOptions?.port ?? sipPort, phoneOptions);
    cleanUps.push(() => phone.close());
    return phone;
  };
  const [attendant, pbx] = [await startScriptedAttendant(attendantOptions), await newPhone()];
  cleanUps.push(attendant.close);
  const settings = settingsOf({
    ...{ SIP_PORT: sipPort, ATTENDANT_URL: attendant.url, GATEWAY_TOKEN: 'a-gateway-token-for-tests' },
    ...{ PBX: pbx.hostPort, DRAIN_SECONDS: 0, ...drachtio?.settings },
    ...(typeof overrides === 'function' ? overrides(pbx.hostPort) : overrides),
  });
  const gateway = await startGateway(settings, silentLog);
  let closing;
  const close = () => (closing ??= gateway.close());
  // A polite stop would wait for answers that the scripted ends no longer give.
  cleanUps.push(() => void close());
  if (waitsForHealth) await vi.waitUntil(() => attendant.problems.at(-1) === null, { timeout: 10_000, interval: 5 });

  async function connect({ admit, invite, phone: given } = {}) {
    const phone = given ?? (await newPhone());
    const answered = phone.invite(invite?.(phone));
    const call = await attendant.nextCall();
    call.send('admit', { fallbackExtension: '0', ...admit });
    return { phone, call, response: await answered };
  }
  return { attendant, pbx, connect, newPhone, close, sipPort, drachtio: drachtio?.server };
}
