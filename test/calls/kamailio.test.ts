import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGateway } from '../../server/cli/start-gateway.js';
import { amplitudeAt, speech, tone } from '../support/audio.js';
import { startBaresip } from '../support/baresip.js';
import { makeCertificate } from '../support/certificate.js';
import { DRACHTIO_KIND } from '../support/drachtio.js';
import { freePort, LOOPBACK, needProgram, scratchFolder, silentLog } from '../support/environment.js';
import { drachtioSettings, settingsOf } from '../support/gateway.js';
import { startKamailio } from '../support/kamailio.js';
import { Phone } from '../support/phone.js';
import { GATEWAY_TOKEN, putthrough, startServer } from '../support/server.js';

const certificate = makeCertificate(`IP:${LOOPBACK}`);
const ACCOUNT = { SIP_USER: '700', SIP_PASSWORD: 'open sesame' };

/** A registrar and proxy that challenges every request from 700, and sends 2001 to `calleeUri`. */
async function startPbx({ isSecure, calleeUri }, onFinished) {
  const port = await freePort();
  const tls = `enable_tls=yes
loadmodule "tls.so"
modparam("tls", "certificate", "${certificate.cert}")
modparam("tls", "private_key", "${certificate.key}")
modparam("tls", "tls_method", "TLSv1.2+")`;
  const modules = 'tm sl rr usrloc registrar textops siputils auth'.split(' ');
  const kamailio = await startKamailio(`listen=${isSecure ? 'tls' : 'udp'}:${LOOPBACK}:${port}
${isSecure ? tls : 'disable_tcp=yes'}
${modules.map((name) => `loadmodule "${name}.so"`).join('\n')}
modparam("auth", "algorithm", "${isSecure ? 'SHA-256' : 'MD5'}")
request_route {
  if (is_method("CANCEL")) { if (t_check_trans()) t_relay(); exit; }
  if ($fU == "700" && !is_method("ACK|OPTIONS")) {
    if (!pv_auth_check("$fd", "${ACCOUNT.SIP_PASSWORD}", "0", "0")) { auth_challenge("$fd", "1"); exit; }
    xlog("L_NOTICE", "authorized $rm $hdr(Expires)\\n");
    consume_credentials();
  }
  if (has_totag()) { if (loose_route() || t_check_trans()) t_relay(); exit; }
  if (is_method("REGISTER")) { save("location"); exit; }
  if (is_method("OPTIONS")) { sl_send_reply("200", "OK"); exit; }
  record_route();
  if ($rU == "2001") $ru = "${calleeUri}";
  else if (!lookup("location")) { sl_send_reply("404", "Not Found"); exit; }
  t_relay();
}`);
  onFinished(kamailio.stop);
  return Object.assign(kamailio, { host: `${LOOPBACK}:${port}${isSecure ? ';transport=tls' : ''}` });
}

let attendant, microphone;
beforeAll(async () => {
  [attendant, microphone] = await Promise.all([
    startServer({}, 'attendant'),
    speech(3000, 'can I talk to Margaret Sullivan please', 35_000),
  ]);
});
afterAll(() => attendant.stop());

const CASES = ['embedded stack', DRACHTIO_KIND].flatMap((backEnd) =>
  ['UDP and MD5', 'TLS, SRTP and SHA-256'].flatMap((way) =>
    ['refer', 'bridge'].map((method) => [method, way, backEnd]),
  ),
);

test.concurrent.for(CASES)(
  'registered with Kamailio, it takes a call from baresip and transfers it by %s, with %s, on the %s',
  async ([method, way, backEnd], context) => {
    const { expect, onTestFinished } = context;
    for (const program of ['kamailio', 'baresip']) needProgram(context, program);
    const isSecure = way.includes('TLS');
    const [callerPort, calleePort, user] = [await freePort(), await freePort(), `caller${await freePort()}`];
    const calleeUri = `sip:2001@${LOOPBACK}:${isSecure ? `${calleePort + 1};transport=tls` : calleePort}`;
    const pbx = await startPbx({ isSecure, calleeUri }, onTestFinished);
    const drachtioTls = isSecure ? { ...certificate, ca: certificate.cert, tlsPort: await freePort() } : {};
    const signalling =
      backEnd === DRACHTIO_KIND
        ? (await drachtioSettings(onTestFinished, drachtioTls)).settings
        : { SIP_PORT: await freePort(), SIP_TLS_CA: certificate.cert };
    const settings = settingsOf({
      ...{ ...ACCOUNT, ...signalling, PBX: pbx.host, SIP_PEERS: LOOPBACK, SRTP: isSecure ? 'required' : 'auto' },
      ...{ TRANSFER: method, ATTENDANT_URL: attendant.url, GATEWAY_TOKEN, DRAIN_SECONDS: 0 },
    });
    const gateway = await startGateway(settings, silentLog);
    let closing;
    const close = () => (closing ??= gateway.close());
    onTestFinished(close);
    const phone = (options) => {
      const baresip = startBaresip({ ...options, certificate: isSecure && certificate });
      onTestFinished(baresip.stop);
      return baresip;
    };
    const callee = phone({ user: '2001', port: calleePort, microphone: tone(700, 40_000) });
    await expect.poll(() => callee.output).toContain('baresip is ready');
    await expect.poll(() => pbx.output).toContain('authorized REGISTER 300');

    const caller = phone({ user, port: callerPort, microphone, command: `/dial sip:700@${pbx.host}` });
    const hearsCallee = () => amplitudeAt(700, caller.heard().slice(-4000));
    await expect.poll(hearsCallee, { timeout: 35_000, interval: 500 }).toBeGreaterThan(4000);
    if (isSecure) for (const { output } of [caller, callee]) expect(output).toContain('SRTP is Enabled');
    // The two may be talking before the call has left the attendant.
    const ownCalls = async () => (await attendant.api('calls')).calls.filter(({ from }) => from === user);
    await expect
      .poll(ownCalls)
      .toMatchObject([
        { to: '700', outcome: 'transferred', transfers: [{ extension: '2001', method, sipStatus: 200 }] },
      ]);

    const stranger = await Phone.create(settings.SIP_PORT, { address: '127.0.0.2' });
    onTestFinished(() => stranger.close());
    expect((await stranger.invite()).status).toBe(403);

    await close();
    for (const request of [method === 'refer' ? 'REFER' : 'INVITE', 'BYE', 'REGISTER 0'])
      await expect.poll(() => pbx.output).toContain(`authorized ${request}`);
  },
);

test.concurrent('the doctor passes a registered server and rings a phone only when asked', async (context) => {
  const { expect, onTestFinished } = context;
  needProgram(context, 'kamailio');
  const phone = await Phone.create(0);
  onTestFinished(() => phone.close());
  const pbx = await startPbx({ calleeUri: `sip:2001@${phone.hostPort}` }, onTestFinished);
  phone.serverPort = Number(pbx.host.split(':')[1]);
  const server = await startServer({ ...ACCOUNT, PBX: pbx.host, TRANSFER: 'bridge', OPERATOR: '2001' });
  onTestFinished(server.stop);
  await expect.poll(server.readiness).toBe(200);

  const doctor = putthrough(['doctor', '--ring', '2001'], server.settings);
  await expect.poll(() => phone.received.length, { timeout: 50_000, interval: 100 }).toBeGreaterThan(0);
  const invite = await phone.nextRequest('INVITE');
  expect(invite.header('From')).toContain('"doctor"');
  phone.respond(invite, 486);
  const { stdout, code } = await doctor;
  expect(stdout).toMatch(/^ok +Phone system +.*registered/m);
  expect(stdout).toMatch(/^ok +Test transfer +.*2001/m);
  expect([stdout.match(/^FAIL.*/gm), code]).toEqual([[expect.stringContaining('busy')], 1]);
});

test('the doctor names a taken port, a wrong password and a server that is not running', async (context) => {
  needProgram(context, 'kamailio');
  const pbx = await startPbx({ calleeUri: `sip:${LOOPBACK}` }, context.onTestFinished);
  const ports = { HTTP_PORT: await freePort(), SIP_PORT: pbx.host.split(':')[1] };
  const settings = { ...ACCOUNT, ...ports, PBX: pbx.host, SIP_PASSWORD: 'not-the-one', DATA_DIR: scratchFolder() };
  const { stdout, code } = await putthrough(['doctor'], settings);
  expect(stdout).toMatch(/^FAIL +Ports +.*PUTTHROUGH_SIP_PORT/m);
  expect(stdout).toMatch(/^FAIL +Phone system +.*PUTTHROUGH_SIP_PASSWORD/m);
  expect(stdout).toMatch(/^FAIL +Server +.*putthrough serve/m);
  expect([stdout.includes('not-the-one'), code]).toEqual([false, 1]);
});
