// Just enough SIP to place a call over UDP and accept its transfer. It shares no code with the server, and costs little.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { clearInterval, setInterval, setTimeout } from 'node:timers';

const RESEND_MS = 500;
const MAX_SENDS = 30;
const COPIED = /^(Via|From|To|Call-ID|CSeq):.*/gim;

const headerOf = (text, name) => new RegExp(`^${name}: *(.*)`, 'im').exec(text)?.[1];

/** Whoever a call is transferred to answers after `ringMs`. The call and its audio go on until then. */
export async function openSipCaller(server, ringMs) {
  const socket = createSocket('udp4');
  socket.connect(server.port, server.address);
  await once(socket, 'connect');
  const local = `${server.address}:${socket.address().port}`;
  const uri = `sip:attendant@${server.address}:${server.port}`;
  const calls = new Map();
  const awaited = new Map();
  let count = 0;

  const send = (lines, body = '') => socket.send([...lines, `Content-Length: ${body.length}`, '', body].join('\r\n'));
  socket.on('message', (bytes) => {
    const text = bytes.toString();
    const [first, status] = text.split(' ', 2);
    const id = headerOf(text, 'Call-ID');
    if (first === 'SIP/2.0') {
      if (status >= 200) awaited.get(`${id} ${headerOf(text, 'CSeq')}`)?.(Number(status), text);
      return;
    }
    send([`SIP/2.0 ${first === 'REFER' ? '202 Accepted' : '200 OK'}`, ...text.match(COPIED)]);
    calls.get(id)?.(first, text);
  });

  /** `onEnd` is given the extension that the call was transferred to, if it was. */
  async function dial(rtpPort, onEnd) {
    const number = ++count;
    const id = `load-${process.pid}-${number}`;
    let [to, sequence] = [`<${uri}>`, 0];
    const head = (method, cseq, branch = cseq) => [
      `${method} ${uri} SIP/2.0`,
      `Via: SIP/2.0/UDP ${local};branch=z9hG4bK${id}-${branch}`,
      ...[`From: <sip:${5_550_000_000 + number}@${local}>;tag=${number}`, `To: ${to}`, `Call-ID: ${id}`],
      ...[`CSeq: ${cseq} ${method}`, `Contact: <sip:load@${local}>`, 'Max-Forwards: 70'],
    ];
    const request = (method, headers = [], body = '') =>
      new Promise((resolve) => {
        const lines = [...head(method, ++sequence), ...headers];
        const key = `${id} ${sequence} ${method}`;
        const finish = (status, text) => (clearInterval(resender), awaited.delete(key), resolve({ status, text }));
        let sends = 1;
        const resender = setInterval(() => (sends++ < MAX_SENDS ? send(lines, body) : finish(408, '')), RESEND_MS);
        awaited.set(key, finish);
        send(lines, body);
      });

    const sdp = `v=0\r\no=- 1 1 IN IP4 ${server.address}\r\ns=-\r\nc=IN IP4 ${server.address}\r\nt=0 0\r\nm=audio ${rtpPort} RTP/AVP 0\r\n`;
    const { status, text } = await request('INVITE', ['Content-Type: application/sdp'], sdp);
    to = headerOf(text, 'To') ?? to;
    // The ACK of a refusal belongs to the INVITE's own transaction (RFC 3261 section 17.1.1.3).
    send(head('ACK', 1, status === 200 ? 'ack' : 1));
    if (status !== 200) return { id, status };

    let extension;
    const end = () => calls.delete(id) && onEnd(extension);
    const report = (state, status) => {
      const headers = ['Event: refer', `Subscription-State: ${state}`, 'Content-Type: message/sipfrag'];
      return request('NOTIFY', headers, `SIP/2.0 ${status}\r\n`);
    };
    calls.set(id, (method, message) => {
      if (method === 'BYE') end();
      if (method !== 'REFER' || extension) return;
      extension = /sip:([^@]*)/.exec(headerOf(message, 'Refer-To'))[1];
      void report('active', '180 Ringing');
      setTimeout(() => calls.has(id) && report('terminated', '200 OK'), ringMs);
    });
    return {
      ...{ id, status, rtpPort: Number(/^m=audio (\d+)/m.exec(text)[1]) },
      isTransferring: () => extension !== undefined,
      press: (key) => void request('INFO', ['Content-Type: application/dtmf'], key),
      hangUp: () => void request('BYE').then(end),
    };
  }
  return { dial, close: () => socket.close() };
}
