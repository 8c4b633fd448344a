import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { createSecureContext } from 'node:tls';
import { EmbeddedSignalling } from '../../server/gateway/sip/embedded/embedded-signalling.js';
import { PhoneSystem } from '../../server/gateway/sip/phone-system.js';
import { LOOPBACK, silentLog } from './environment.js';

const PASSED_HEADERS = [
  'Content-Type',
  'Event',
  'Subscription-State',
  'Session-Expires',
  'Supported',
  'Allow',
  'Referred-By',
  'Diversion',
  'WWW-Authenticate',
  'Proxy-Authenticate',
  'Expires',
  'Min-Expires',
  'Retry-After',
];
const passedHeaders = ({ header }) => Object.fromEntries(PASSED_HEADERS.map((name) => [name, header(name)]));
const ADDED_BY_SERVER = /^(from|to|call-id|cseq|contact|content-length)$/i;

/**
 * Stands in for drachtio-server: the real drachtio-srf connects to its control socket, and phones reach it over real
 * SIP by way of the embedded stack. A frame on the socket is `<length>#<id>|<field>|…`, then CRLF and a SIP message.
 */
export async function startDrachtioDouble({ sipPort, adminPort, secret, tlsPort, cert, key, ca }) {
  // Told anew, for each request outside a dialog, where it goes and whom it is from.
  const route = new PhoneSystem();
  const tls = tlsPort && {
    port: tlsPort,
    context: createSecureContext({ cert: readFileSync(cert), key: readFileSync(key), ca: readFileSync(ca) }),
  };
  const sip = new EmbeddedSignalling({ address: LOOPBACK, port: sipPort, tls }, silentLog, route);
  const listeners = [`udp/${LOOPBACK}:${sipPort}`, `tcp/${LOOPBACK}:${sipPort}`, `tls/${LOOPBACK}:${tlsPort}`];
  const transactions = new Map();
  const dialogs = new Map();
  const sockets = new Set();
  let app;

  function write(socket, fields, message) {
    const frame = [randomUUID(), ...fields].join('|') + (message ? `\r\n${message}` : '');
    socket.write(`${Buffer.byteLength(frame)}#${frame}`);
  }

  function text(firstLine, method, { callId, from = '<sip:a@host>;tag=a' }, { headers = {}, body = '', isNew } = {}) {
    const common = {
      From: from,
      To: isNew ? '<sip:b@host>' : '<sip:b@host>;tag=b',
      'Call-ID': callId,
      CSeq: `1 ${method}`,
      Contact: '<sip:b@host>',
    };
    const all = Object.entries({ ...common, ...headers, 'Content-Length': Buffer.byteLength(body) });
    return [firstLine, ...all.filter(([, value]) => value !== undefined).map((pair) => pair.join(': ')), '', body].join(
      '\r\n',
    );
  }

  const meta = (
    origin,
    { source = { transport: 'udp', address: LOOPBACK, port: 5060 } },
    transactionId,
    dialogId = '',
  ) => [origin, 0, source.transport, source.address, source.port, '00:00:00', transactionId, dialogId];

  function deliver(call, method, content, respond, dialogId = call.callId) {
    const id = randomUUID();
    transactions.set(id, { call, method, respond });
    write(
      app,
      ['sip', ...meta('network', call, id, dialogId)],
      text(`${method} ${call.uri} SIP/2.0`, method, call, content),
    );
  }

  const dialogEvents = (call) => ({
    onAck: (body) => deliver(call, 'ACK', { body }),
    onEnd: () => deliver(call, 'BYE', {}, () => undefined),
    onRequest({ method, body, header, respond }) {
      deliver(call, method, { headers: passedHeaders({ header }), body }, respond);
    },
  });

  function onCall(call) {
    if (!app) return call.reject(503);
    call.cancelled.addEventListener('abort', () => deliver(call, 'CANCEL'));
    const respond = async (status, content) => {
      if (status !== 200) return call.reject(status, content);
      dialogs.set(call.callId, { call, dialog: await call.answer(content, dialogEvents(call)) });
    };
    deliver(call, 'INVITE', { headers: passedHeaders(call), body: call.offer, isNew: true }, respond, '');
  }

  async function relay(reply, [transactionId, dialogId, proxy], message) {
    const [head, body] = message.split('\r\n\r\n');
    const [firstLine, ...lines] = head.split('\r\n');
    const [method, uriOrStatus] = firstLine.split(' ');
    const pairs = lines.map((line) => /^([^:]+): *(.*)/.exec(line).slice(1));
    const content = { headers: Object.fromEntries(pairs.filter(([name]) => !ADDED_BY_SERVER.test(name))), body };
    const transaction = transactions.get(transactionId);
    if (method === 'SIP/2.0') {
      const { call } = transaction;
      reply(
        ['OK', ...meta('application', call, transactionId, call.callId)],
        text(firstLine, transaction.method, call, content),
      );
      return transaction.respond(Number(uriOrStatus), content);
    }
    if (method === 'CANCEL') return transaction.cancel.abort();
    if (method === 'ACK') return;

    const id = randomUUID();
    const written = Object.fromEntries(pairs.map(([name, value]) => [name.toLowerCase(), value]));
    const { call = { callId: written['call-id'] ?? id, from: written.from, uri: uriOrStatus }, dialog } =
      dialogs.get(dialogId) ?? {};
    reply(
      ['OK', ...meta('application', call, id, dialogId)],
      text(`${method} ${call.uri} SIP/2.0`, method, call, content),
    );
    const respond = ({ status, response }) => {
      const headers = response && { ...passedHeaders(response), Contact: response.header('Contact') };
      const message = text(`SIP/2.0 ${status} Reason`, method, call, { headers, body: response?.body });
      write(app, ['sip', ...meta('network', response ?? call, id, call.callId)], message);
    };
    if (dialogId) return respond(await dialog.request(method, content));
    route.settings.outboundProxy = proxy?.replace('sip:', '');
    if (method !== 'INVITE')
      return respond(
        await sip.request(method, call.uri, Object.fromEntries(pairs.filter(([name]) => !/length/i.test(name)))),
      );

    const cancel = new AbortController();
    transactions.set(id, { cancel });
    const others = Object.entries(content.headers).filter(([name]) => /auth|identity/i.test(name));
    const From = written.from.replace('localhost', LOOPBACK).replace(/;tag=.*/, '');
    route.callerHeaders = () => ({ ...Object.fromEntries(others), From });
    const result = await sip.dial(
      { uri: call.uri, offer: body, callId: call.callId, cancel: cancel.signal },
      dialogEvents(call),
    );
    dialogs.set(call.callId, { call, dialog: result.dialog });
    respond(result);
  }

  function obey(socket, frame) {
    const [leader] = frame.split('\r\n');
    const [id, command, ...fields] = leader.split('|');
    const reply = (result, message) => write(socket, ['response', id, ...result], message);
    if (command === 'sip') return void relay(reply, fields, frame.slice(leader.length + 2));
    if (command !== 'authenticate') return reply(['OK']);
    if (fields[0] === secret) {
      app = socket;
      return reply(['OK', listeners.join(), 'v0.9.4']);
    }
    reply(['NO', 'incorrect secret']);
    socket.end();
  }

  const server = createServer((socket) => {
    let pending = Buffer.alloc(0);
    sockets.add(socket.setNoDelay().on('error', () => undefined));
    socket.on('data', (chunk) => {
      pending = Buffer.concat([pending, chunk]);
      for (let start; (start = pending.indexOf('#') + 1) > 0;) {
        const end = start + Number(pending.toString('latin1', 0, start - 1));
        if (end > pending.length) return;
        obey(socket, pending.toString('utf8', start, end));
        pending = pending.subarray(end);
      }
    });
  });
  await sip.start({ onCall, canTakeCalls: () => true, onHealth: () => undefined });
  await once(server.listen(adminPort, LOOPBACK), 'listening');
  return {
    /** It then reads nothing, and closes nothing. */
    freeze: () => sockets.forEach((socket) => socket.pause()),
    thaw: () => undefined,
    async stop() {
      for (const socket of sockets) socket.destroy();
      await Promise.all([new Promise((done) => server.close(done)), sip.close()]);
    },
  };
}
