import { once } from 'node:events';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { withoutSecrets } from '../../server/gateway/sip-trace.js';
import { parseAddress, peerOf, userOf } from '../../server/gateway/sip/addresses.js';
import { answerChallenge, readChallenge } from '../../server/gateway/sip/digest.js';
import { EmbeddedSignalling } from '../../server/gateway/sip/embedded/embedded-signalling.js';
import { LOOPBACK } from '../support/environment.js';
import { damaged, runs } from '../support/fuzz.js';

const message = (method, callId, body = '') =>
  [
    `${method} sip:100@host SIP/2.0`,
    'Via: SIP/2.0/TCP host:5070;rport;branch=z9hG4bK1, SIP/2.0/UDP other',
    'Record-Route: <sip:proxy;lr>',
    'From: "Zoë \\"Z\\"" <sip:z%41@host>;tag=1',
    ...['To: <sip:100@host>', `Call-ID: ${callId}`, `CSeq: 1 ${method}`, 'Contact: <sip:z@host;transport=tcp>'],
    ...[`Content-Length: ${Buffer.byteLength(body)}`, '', body],
  ].join('\r\n');

// Over TCP, with every call refused, so that whatever an address is turned into, answers come back only to us.
const log = { debug() {}, error: vi.fn() };
const signalling = new EmbeddedSignalling({ address: LOOPBACK, port: 0 }, log);
const onCall = (call) => {
  peerOf(parseAddress(call.header('Contact')).uri);
  call.reject(486, { headers: { 'X-Caller': encodeURIComponent(userOf(parseAddress(call.from).uri).toWellFormed()) } });
};
const onWire = (_callId, _direction, text) => withoutSecrets(text);
beforeAll(() => signalling.start({ onCall, onWire, canTakeCalls: () => true, onHealth() {} }));
afterAll(() => signalling.close());

/** All that comes back before the connection closes. */
async function exchange(pieces) {
  const socket = connect(signalling.addressSeenBy({ transport: 'tcp' }).port, LOOPBACK).setNoDelay();
  let answer = '';
  const closed = new Promise((resolve) => socket.on('close', resolve));
  await once(
    socket.on('data', (text) => (answer += text)).on('error', () => undefined),
    'connect',
  );
  for (const piece of pieces) await nextTurn(socket.write(piece));
  socket.end();
  await closed;
  return answer;
}

let serial = 0;
const nextId = () => String(++serial).padStart(8, '0');

test('messages are framed alike wherever the stream is cut, and whatever their bodies hold', async () => {
  const bodies = fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.constant(message('OPTIONS', 'inner'))), {
    maxLength: 4,
  });
  const check = async (texts, cuts) => {
    const ids = texts.map(nextId);
    const bytes = Buffer.from(texts.map((body, n) => message('OPTIONS', ids[n], body)).join('\r\n'));
    const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
    const answer = await exchange(ends.map((end, n) => bytes.subarray(ends[n - 1] ?? 0, end)));
    expect(answer.match(/(?<=^Call-ID: )\w+/gm) ?? []).toEqual(ids);
  };
  await fc.assert(fc.asyncProperty(bodies, fc.array(fc.nat(), { maxLength: 8 }), check), runs(150));
});

test('a damaged INVITE gets a well-formed answer or none, and no error', async () => {
  const original = Buffer.from(message('INVITE', '########', 'v=0\r\n'));
  const check = async (bytes) => {
    const answer = await exchange([Buffer.from(bytes.toString('latin1').replace('########', nextId()), 'latin1')]);
    expect(answer).toMatch(/^(SIP\/2\.0 \d{3} [^\r\n]+\r\n([\w-]+: [^\r\n]*\r\n)+\r\n)*$/);
  };
  await fc.assert(fc.asyncProperty(damaged(original), check), runs(500));
  expect(log.error).not.toHaveBeenCalled();
});

test('headers of the greatest length, of whatever repeats, are got through', async () => {
  const names = fc.constantFrom('Via', 'From', 'To', 'Contact', 'Record-Route', 'CSeq', 'Call-ID');
  const unit = fc.array(fc.constantFrom(...'"\\<>;,:@ \t=%a1', 'sip:', '\r\n ', 'inline:'), {
    minLength: 1,
    maxLength: 3,
  });
  const check = async (name, parts) => {
    const filler = parts
      .join('')
      .repeat(30_000)
      .slice(0, 30_000)
      .replace(/\r\n?$/, '');
    await exchange([message('INVITE', nextId()).replace(`\n${name}: `, () => `\n${name}: ${filler}`)]);
  };
  await fc.assert(fc.asyncProperty(names, unit, check), runs(100));
  expect(log.error).not.toHaveBeenCalled();
  expect(await exchange([message('OPTIONS', nextId())])).toMatch(/^SIP\/2\.0 200 /);
});

test('a message that comes a byte at a time is given up on', async () => {
  expect(await exchange([...message('OPTIONS', nextId(), 'x'.repeat(3000))])).toBe('');
});

test('a damaged challenge is passed over, or gets an answer on one line', () => {
  const original = Buffer.from(
    'Digest realm="a\\"b, c", nonce="n", qop="auth,auth-int", opaque=o, algorithm=SHA-256-sess',
  );
  const input = { username: 'u', password: 'SECRET', method: 'BYE', uri: 'sip:a', clientNonce: 'c', count: 1 };
  const check = (bytes) => {
    const challenge = readChallenge(bytes.toString());
    if (challenge)
      expect(answerChallenge(challenge, input)).toMatch(/^Digest (?!.*SECRET).*response="[\da-f]{32,64}".*$/);
  };
  fc.assert(fc.property(damaged(original), check), runs(2000));
});
