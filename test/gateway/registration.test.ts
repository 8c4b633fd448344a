import { createHash } from 'node:crypto';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Registration } from '../../server/gateway/registration.js';
import { answerChallenge, readChallenge } from '../../server/gateway/sip/digest.js';
import { PhoneSystem } from '../../server/gateway/sip/phone-system.js';
import { DRACHTIO_KIND } from '../support/drachtio.js';
import { settingsOf, startTestGateway } from '../support/gateway.js';
import { startGateway } from '../../server/cli/start-gateway.js';

const ACCOUNT = { SIP_USER: '700', SIP_AUTH_USER: 'a700', SIP_PASSWORD: 'pass"word' };
const challenge = (name, algorithm = 'MD5') =>
  `${name}: Digest realm="pbx", nonce="n1", qop="auth", algorithm=${algorithm}`;

/** Works the digest out as a server would. */
function expectAuthorized(request, header, algorithm = 'md5') {
  const pairs = request.header(header).matchAll(/(\w+)="?([^",]+)/g);
  const { username, uri, nc, cnonce, response } = Object.fromEntries([...pairs].map((pair) => pair.slice(1)));
  const hash = (text) => createHash(algorithm).update(text).digest('hex');
  const expected = hash(`${hash('a700:pbx:pass"word')}:n1:${nc}:${cnonce}:auth:${hash(`${request.method}:${uri}`)}`);
  expect([username, response]).toEqual(['a700', expected]);
}

describe('digest', () => {
  const RFC_7616 = (algorithm) =>
    `Digest realm="http-auth@example.org", qop="auth, auth-int", algorithm=${algorithm}, ` +
    'nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v", opaque="FQhe/qaU925kfnzjCev0ciny7QMkPqMAFRtzCUYo5tdS"';
  const input = { username: 'Mufasa', password: 'Circle of Life', method: 'GET', uri: '/dir/index.html', count: 1 };
  const clientNonce = 'f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ';

  test.each([
    ['MD5', '8ca523f5e9506fed4657c9700eebdbec'],
    ['SHA-256', '753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1'],
  ])("RFC 7616's example with %s, after challenges that we cannot answer", (algorithm, response) => {
    const header = ['Basic realm="a, b"', RFC_7616('SHA-1'), RFC_7616(algorithm), RFC_7616('SHA-512-256')].join(', ');
    const answer = answerChallenge(readChallenge(header), { ...input, clientNonce });
    expect(answer).toContain(`response="${response}", opaque="FQhe/qaU925kfnzjCev0ciny7QMkPqMAFRtzCUYo5tdS"`);
  });

  test('a challenge with no qop is answered as in RFC 2069, and its quotes stay inside the realm', () => {
    const answer = answerChallenge(readChallenge('DIGEST realm="a\\"b",nonce=1'), { ...input, clientNonce });
    const md5 = (text) => createHash('md5').update(text).digest('hex');
    const response = md5(`${md5('Mufasa:a"b:Circle of Life')}:1:${md5('GET:/dir/index.html')}`);
    expect(answer).toBe(
      `Digest username="Mufasa", realm="a\\"b", nonce="1", uri="/dir/index.html", response="${response}", algorithm=MD5`,
    );
  });
});

describe.each(['embedded', DRACHTIO_KIND])('with an account, on the %s back end', (backEnd) => {
  const start = (settings) =>
    startTestGateway((pbx) => ({ ...ACCOUNT, ...settings?.(pbx) }), { backEnd, waitsForHealth: false });
  const unregistered = (settings) => startTestGateway({ ...ACCOUNT, REGISTER_SECONDS: 0, ...settings }, { backEnd });

  test('it registers past two challenges, renews in the time granted, and unregisters when it stops', async () => {
    const { pbx, attendant, close, sipPort } = await start();
    const first = await pbx.nextRequest('REGISTER');
    expect([first.header('To'), first.header('Contact')]).toEqual([
      `<sip:700@${pbx.hostPort}>`,
      `<sip:700@127.0.0.1:${sipPort}>`,
    ]);
    pbx.respond(first, 407, '', [challenge('Proxy-Authenticate')]);
    pbx.respond(await pbx.nextRequest('REGISTER'), 401, '', [
      challenge('WWW-Authenticate', 'SHA-256'),
      challenge('WWW-Authenticate'),
    ]);
    const third = await pbx.nextRequest('REGISTER');
    expectAuthorized(third, 'Proxy-Authorization');
    expectAuthorized(third, 'Authorization', 'sha256');
    expect(attendant.problems).not.toContain(null);
    pbx.respond(third, 200, '', [`Contact: <sip:700@127.0.0.9>;expires=3000, ${third.header('Contact')};expires=2`]);
    await expect.poll(() => attendant.problems.at(-1)).toBeNull();

    const renewal = await pbx.nextRequest('REGISTER');
    expect([renewal.header('Call-ID'), renewal.header('CSeq')]).toEqual([first.header('Call-ID'), '4 REGISTER']);
    pbx.respond(renewal, 200);
    const closed = close();
    const last = await pbx.nextRequest('REGISTER');
    expect([last.header('Contact'), last.header('Expires')]).toEqual([first.header('Contact'), '0']);
    pbx.respond(last, 200);
    await closed;
  });

  test('a wrong password is tried once, and the health report says what to check', async () => {
    const { pbx, attendant } = await start();
    for (let round = 0; round < 2; round++)
      pbx.respond(await pbx.nextRequest('REGISTER'), 401, '', [challenge('WWW-Authenticate')]);
    await expect.poll(() => attendant.problems.at(-1)).toMatch(/^Not registered as sip:700@.*PUTTHROUGH_SIP_PASSWORD/);
    expect(pbx.received).toEqual([]);
  });

  test('the registrar may call once it has accepted us, and is sent keep-alives', async () => {
    const { pbx, attendant, connect, newPhone } = await start(() => ({ SIP_PEERS: '127.0.0.9', KEEPALIVE_SECONDS: 1 }));
    const register = await pbx.nextRequest('REGISTER');
    expect((await (await newPhone()).invite()).status).toBe(403);
    pbx.respond(register, 200);
    await expect.poll(() => attendant.problems.at(-1)).toBeNull();
    expect((await connect()).response.status).toBe(200);
    expect((await (await newPhone({ address: '127.0.0.2' })).invite()).status).toBe(403);
    expect((await pbx.nextRequest('OPTIONS')).header('From')).toContain('sip:700@');
  });

  test('REGISTER and a bridged leg go to the outbound proxy, with the domain in their URIs', async () => {
    const { pbx, connect } = await start((OUTBOUND_PROXY) => ({
      PBX: 'pbx.invalid',
      OUTBOUND_PROXY,
      TRANSFER: 'bridge',
    }));
    const register = await pbx.nextRequest('REGISTER');
    pbx.respond(register, 200);
    (await connect()).call.send('transfer', { extension: '2041' });
    expect([register.uri, (await pbx.nextRequest('INVITE')).uri]).toEqual(['sip:pbx.invalid', 'sip:2041@pbx.invalid']);
  });

  test('it answers challenges to its REFER, INVITE and BYE, and the trace has none of the answers', async () => {
    const { pbx, connect } = await unregistered();
    const { phone, call } = await connect();
    const challenged = async (peer, method, status, asking, answering) => {
      const first = await peer.nextRequest(method);
      peer.respond(first, status, '', [challenge(asking)]);
      const second = await peer.nextRequest(method);
      expectAuthorized(second, answering);
      expect(second.header('Call-ID')).toBe(first.header('Call-ID'));
      return second;
    };
    call.send('transfer', { extension: '2041' });
    phone.respond(await challenged(phone, 'REFER', 401, 'WWW-Authenticate', 'Authorization'), 405);
    const invite = await challenged(pbx, 'INVITE', 407, 'Proxy-Authenticate', 'Proxy-Authorization');
    expect(invite.header('From')).toMatch(`"+15555550100" <sip:700@${pbx.hostPort}>;tag=`);
    expect(invite.header('P-Asserted-Identity')).toContain('sip:+15555550100@');
    pbx.respond(invite, 200, pbx.sdp());
    expect((await call.next('transferred')).result).toBe('answered');
    await phone.ask('BYE');
    pbx.respond(await challenged(pbx, 'BYE', 407, 'Proxy-Authenticate', 'Proxy-Authorization'), 200);
    const trace = call.received.flatMap(({ sip }) => sip?.text ?? []).join('');
    expect(trace.match(/^(Proxy-)?Authorization: .*/gim).slice(0, 2)).toEqual([
      'Authorization: [removed]',
      'Proxy-Authorization: [removed]',
    ]);
    expect(trace).not.toContain('response=');
  });

  test('a challenge from anywhere but the phone system gets no answer', async () => {
    const { connect, newPhone } = await unregistered({ TRANSFER: 'bridge' });
    const [{ call }, outsider] = [await connect(), await newPhone({ address: '127.0.0.2' })];
    call.send('transfer', { extension: `sip:ann@${outsider.hostPort}` });
    outsider.respond(await outsider.nextRequest('INVITE'), 401, '', [challenge('WWW-Authenticate')]);
    expect(await call.next('transferred')).toEqual({ result: 'failed', method: 'bridge', sipStatus: 401 });
    expect(outsider.received.filter(({ method }) => method === 'INVITE')).toEqual([]);
  });
});

test('behind a NAT, the socket that the registrar saw takes the place of our own', async () => {
  const { pbx, sipPort } = await startTestGateway(ACCOUNT, { waitsForHealth: false });
  const seen = (request) => ({
    ...request,
    all: (name) => request.all(name).map((value) => value.replace(';rport', ';rport=4000;received=127.0.0.7')),
  });
  pbx.respond(seen(await pbx.nextRequest('REGISTER')), 200);
  expect((await pbx.nextRequest('REGISTER')).header('Contact')).toBe(
    `<sip:700@127.0.0.7:4000>, <sip:700@127.0.0.1:${sipPort}>;expires=0`,
  );
});

describe('retries', () => {
  /** When each REGISTER was sent, in seconds, and how long it asked for. */
  async function attempts(replyTo, seconds) {
    vi.useFakeTimers({ now: 0 });
    vi.spyOn(Math, 'random').mockReturnValue(0);
    onTestFinished(() => (vi.useRealTimers(), vi.restoreAllMocks()));
    const sent = [];
    const signalling = {
      addressSeenBy: (peer) => peer,
      async request(_method, _uri, { Expires }) {
        const [status, headers = {}] = replyTo(sent.push([Date.now() / 1000, Number(Expires)]));
        return { status, response: { source: {}, header: (name) => headers[name] } };
      },
    };
    const phoneSystem = new PhoneSystem({ pbx: 'pbx.invalid', account: { user: '700' } });
    new Registration({ signalling, phoneSystem }, 300, () => undefined).start();
    await vi.advanceTimersByTimeAsync(seconds * 1000);
    return sent;
  }

  test.each([
    ['no answer', [408], [0, 2, 6, 14, 30, 62, 122, 182]],
    ['a refusal', [403], [0, 60, 180]],
    ['Retry-After', [503, { 'Retry-After': '90 (busy)' }], [0, 90, 180]],
  ])('after %s they come at the right times', async (_name, reply, expected) => {
    expect((await attempts(() => reply, 200)).map(([atSeconds]) => atSeconds)).toEqual(expected);
  });

  test('a 423 is followed at once by the time that it asks for', async () => {
    const sent = await attempts((count) => (count === 1 ? [423, { 'Min-Expires': '600' }] : [200]), 400);
    expect(sent.map(String)).toEqual(['0,300', '0,600', '300,600']);
  });
});

test.each([
  [{ SIP_USER: '700', SIP_PASSWORD: 'p' }, 'Set PUTTHROUGH_PBX'],
  [{ SIP_USER: '700', PBX: 'pbx.invalid' }, 'Set PUTTHROUGH_SIP_PASSWORD'],
  [{ SIP_PASSWORD: 'p' }, 'Set PUTTHROUGH_SIP_USER'],
  [{ PBX: 'pbx.invalid;transport=tls', OUTBOUND_PROXY: 'proxy.invalid' }, 'must end in ;transport=tls too'],
  [{ PBX: 'pbx.invalid', SRTP: 'required' }, 'must end in ;transport=tls'],
  [{ SIP_TLS_CERT: 'cert.pem' }, 'Set PUTTHROUGH_SIP_TLS_KEY'],
  [{ SIP_TLS_CA: import.meta.filename }, 'Cannot use PUTTHROUGH_SIP_TLS_CA'],
  [{ SIGNALLING: 'drachtio', DRACHTIO_SECRET: 's', SIP_TLS_NAME: 'pbx' }, 'would have no effect'],
])('it does not start with %j', async (settings, message) => {
  await expect(startGateway(settingsOf(settings))).rejects.toThrow(message);
});
