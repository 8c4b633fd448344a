import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { escapeUser, parseAddress, userOf } from '../../server/gateway/sip/addresses.js';
import { ClientTransactions } from '../../server/gateway/sip/embedded/client-transactions.js';
import { EmbeddedSignalling } from '../../server/gateway/sip/embedded/embedded-signalling.js';
import {
  formatMessage,
  headerOf,
  listOf,
  parseMessage,
  SipSyntaxError,
} from '../../server/gateway/sip/embedded/message.js';
import { ServerTransactions } from '../../server/gateway/sip/embedded/server-transactions.js';
import { freePort, LOOPBACK, silentLog } from '../support/environment.js';
import { Phone } from '../support/phone.js';

const PEER = { address: LOOPBACK, port: 5060, transport: 'udp' };
const wire = (method) =>
  `${method} sip:a@b SIP/2.0\r\nv: SIP/2.0/UDP b:5070;branch=z9hG4bK1,\r\n SIP/2.0/UDP c\r\nf: "Zoë, <x>" <sip:z@b>;tag=1\r\n` +
  `t: <sip:a@b>\r\ni: 7\r\nCSeq: 1 ${method}\r\nl: 2\r\n\r\nhi`;
const request = (method) => parseMessage(Buffer.from(wire(method)), true).message;

describe('messages', () => {
  test('compact names, folded lines, lists and UTF-8 are read', () => {
    const invite = request('INVITE');
    expect(listOf(invite, 'Via')).toEqual(['SIP/2.0/UDP b:5070;branch=z9hG4bK1', 'SIP/2.0/UDP c']);
    expect(headerOf(invite, 'from')).toContain('Zoë');
    expect(parseAddress(headerOf(invite, 'From'))).toEqual({ uri: 'sip:z@b', tag: '1' });
    expect(invite.body).toBe('hi');
  });

  test('a damaged message is refused, or has no line break that could be echoed', () => {
    const check = (offset, length, insert) => {
      const text = wire('INVITE').slice(0, offset) + insert + wire('INVITE').slice(offset + length);
      try {
        const headers = parseMessage(Buffer.from(text), true)?.message.headers ?? [];
        expect(headers.flat().join()).not.toMatch(/[\r\n]/);
      } catch (error) {
        expect(error).toBeInstanceOf(SipSyntaxError);
      }
    };
    const insert = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\n', '\r', '\r\n', '-', '99999999999'));
    fc.assert(fc.property(fc.nat(wire('INVITE').length), fc.nat(5), insert, check), { numRuns: 3000 });
  });

  test('any text survives as the user of a URI, and stays inside it', () => {
    const check = (text) => {
      expect(escapeUser(text)).not.toMatch(/[\s@<>;:?"]/);
      expect(userOf(`sip:${escapeUser(text)}@host`)).toBe(text);
    };
    fc.assert(fc.property(fc.string({ unit: 'binary' }), check));
  });
});

describe('timers', () => {
  let sent, transport;
  const times = () => sent.map(({ atMs }) => atMs);
  const CAPPED = [0, 500, 1500, 3500, 7500, 11500, 15500, 19500, 23500, 27500, 31500];

  beforeEach(() => {
    vi.useFakeTimers({ now: 0 });
    sent = [];
    transport = { ownAddress: () => PEER, send: (message, peer) => sent.push({ atMs: Date.now(), message, peer }) };
  });
  afterEach(() => vi.useRealTimers());

  test.each([
    ['INVITE', 'udp', [0, 500, 1500, 3500, 7500, 15500, 31500]],
    ['REFER', 'udp', CAPPED],
    ['REFER', 'tcp', [0]],
  ])('an unanswered %s over %s is sent at %j ms, and then is a 408', async (method, kind, expected) => {
    const invite = method === 'INVITE' ? { cancel: new AbortController().signal } : undefined;
    const outcome = new ClientTransactions(transport).send(request(method), { ...PEER, transport: kind }, invite);
    vi.advanceTimersByTime(60_000);
    expect([times(), await outcome]).toEqual([expected, { status: 408 }]);
  });

  test('a 200 to an INVITE is repeated until it is given up on', () => {
    const transaction = new ServerTransactions(transport).receive(request('INVITE'), PEER);
    transaction.onAck = vi.fn();
    transaction.respond(200);
    vi.advanceTimersByTime(60_000);
    expect([times(), transaction.onAck.mock.calls]).toEqual([CAPPED, [[undefined]]]);
  });

  test("a repeated INVITE gets the same response at the Via's port, and the ACK stops the repeats", () => {
    const servers = new ServerTransactions(transport);
    servers.receive(request('INVITE'), PEER).respond(486);
    expect(servers.receive(request('INVITE'), PEER)).toBeUndefined();
    vi.advanceTimersByTime(600);
    servers.receive(request('ACK'), PEER);
    vi.advanceTimersByTime(60_000);
    expect(times()).toEqual([0, 0, 500]);
    expect(new Set(sent.map(({ message }) => formatMessage(message))).size).toBe(1);
    expect(sent[0].peer.port).toBe(5070);
  });
});

test('over TCP, a message may come in pieces, and junk closes only its own connection', async () => {
  const port = await freePort();
  const signalling = new EmbeddedSignalling({ address: LOOPBACK, port }, silentLog);
  await signalling.start({ canTakeCalls: () => true, onHealth: () => undefined });
  const [good, bad] = [await Phone.create(port, { transport: 'tcp' }), await Phone.create(port, { transport: 'tcp' })];
  onTestFinished(() => Promise.all([good.close(), bad.close(), signalling.close()]));

  good.sendRaw(`\r\n\r\n${wire('OPTIONS').slice(0, 50)}`);
  bad.sendRaw('x'.repeat(55_000));
  await Promise.all([once(bad.socket, 'close').catch(() => undefined), sleep(50)]);
  good.sendRaw(wire('OPTIONS').slice(50) + wire('REGISTER'));
  expect([(await good.finalResponse('OPTIONS')).status, (await good.finalResponse('REGISTER')).status]).toEqual([
    200, 405,
  ]);
});
