import { randomUUID } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { vi } from 'vitest';
import { LOOPBACK } from './environment.js';

/** Takes, and waits for, the first item of a list that matches. */
export function take(list, matches, what, timeout = 10_000) {
  const attempt = () => {
    const index = list.findIndex(matches);
    if (index < 0) throw new Error(`No ${what} arrived`);
    return list.splice(index, 1)[0];
  };
  return vi.waitFor(attempt, { timeout, interval: 5 });
}

export async function udpSocket(address, port = 0) {
  const socket = createSocket('udp4').bind(port, address);
  await once(socket, 'listening');
  return socket;
}

function readMessage(text) {
  const [head, body] = text.split('\r\n\r\n');
  const [firstLine, ...lines] = head.split('\r\n');
  const all = (name) =>
    lines
      .filter((line) => line.toLowerCase().startsWith(`${name.toLowerCase()}:`))
      .map((line) => line.slice(name.length + 1).trim());
  const [first, second] = firstLine.split(' ');
  return { method: first, uri: second, status: Number(second), body, all, header: (name) => all(name)[0] };
}

/** A phone whose every message a test writes. It shares no code with the product's SIP stack. */
export class Phone {
  received = [];
  rtpReceived = [];
  #callId = randomUUID();
  #sequence = 0;
  #rtpSequence = 1000;
  #seen = new Set();

  static async create(serverPort, { transport = 'udp', address = LOOPBACK, ca } = {}) {
    const phone = Object.assign(new Phone(), { serverPort, transport, address, rtp: await udpSocket(address) });
    phone.rtp.on('message', (bytes) =>
      phone.rtpReceived.push({ payloadType: bytes[1] & 0x7f, payload: bytes.subarray(12), bytes }),
    );
    if (transport === 'udp') {
      phone.socket = (await udpSocket(address)).on('message', (bytes) => phone.#receive(String(bytes)));
    } else {
      const target = { port: serverPort, host: LOOPBACK, localAddress: address, ca };
      phone.socket = (transport === 'tls' ? connectTls(target) : connect(target)).on('error', () => undefined);
      phone.socket.on('data', (bytes) =>
        String(bytes)
          .split(/(?=^SIP\/2\.0 \d{3} |^[A-Z]+ sip:)/m)
          .forEach((text) => phone.#receive(text)),
      );
      await once(phone.socket, 'connect');
    }
    phone.hostPort = `${address}:${phone.socket.address().port}`;
    phone.contact = `<sip:phone@${phone.hostPort};transport=${transport}>`;
    phone.local = `"Zoë" <sip:+15555550100@${address}>;tag=${randomUUID()}`;
    phone.remote = `<sip:100@${LOOPBACK}:${serverPort}>`;
    phone.target = `sip:100@${LOOPBACK}:${serverPort}`;
    return phone;
  }

  #receive(text) {
    if (!this.#seen.has(text) || this.keepsRepeats) this.received.push(readMessage(text));
    this.#seen.add(text);
  }

  sdp({
    formats = '0 8 101',
    direction = 'sendrecv',
    keys = 101,
    protocol = 'RTP/AVP',
    lines = [],
    address = this.address,
  } = {}) {
    const media = [
      `m=audio ${this.rtp.address().port} ${protocol} ${formats}`,
      `a=rtpmap:${keys} telephone-event/8000`,
      `a=${direction}`,
      ...lines,
    ];
    return [
      'v=0',
      `o=- 1 ${this.#sequence} IN IP4 ${this.address}`,
      's=-',
      `c=IN IP4 ${address}`,
      't=0 0',
      ...media,
      '',
    ].join('\r\n');
  }

  sendRaw(bytes) {
    if (this.transport === 'udp') this.socket.send(bytes, this.serverPort, LOOPBACK);
    else this.socket.write(bytes);
  }

  #send(lines, body = '') {
    const type = body.startsWith('v=0') ? ['Content-Type: application/sdp'] : [];
    const text = [
      ...lines,
      ...type,
      ...(lines.some((line) => line.startsWith('Contact:')) ? [] : [`Contact: ${this.contact}`]),
      `Content-Length: ${Buffer.byteLength(body)}`,
      '',
      body,
    ].join('\r\n');
    this.sendRaw((this.lastSent = text));
    return text;
  }

  /** Returns the text that was sent. */
  request(method, { headers = [], body } = {}) {
    const joinsInvite = method === 'CANCEL' || method === 'ACK';
    if (method !== 'CANCEL') this.branch = `z9hG4bK${randomUUID()}`;
    const via = `Via: SIP/2.0/${this.transport.toUpperCase()} ${this.hostPort};branch=${this.branch}`;
    const dialog = [`From: ${this.local}`, `To: ${this.remote}`, `Call-ID: ${this.#callId}`];
    const cseq = `CSeq: ${joinsInvite ? this.#sequence : ++this.#sequence} ${method}`;
    return this.#send([`${method} ${this.target} SIP/2.0`, via, 'Max-Forwards: 70', ...dialog, cseq, ...headers], body);
  }

  respond(request, status, body, headers = []) {
    const copied = ['Via', 'From', 'Call-ID', 'CSeq'].flatMap((name) =>
      request.all(name).map((value) => `${name}: ${value}`),
    );
    const to = request.header('To').includes('tag=') ? request.header('To') : `${request.header('To')};tag=callee`;
    this.#send([`SIP/2.0 ${status} Reason`, ...copied, `To: ${to}`, ...headers], body);
    if (request.method !== 'INVITE' || status !== 200) return;
    [this.local, this.remote, this.#callId] = [to, request.header('From'), request.header('Call-ID')];
    this.#learnPeer(request);
  }

  nextRequest(method, timeoutMs) {
    return take(this.received, (message) => message.method === method, method, timeoutMs);
  }

  finalResponse(method) {
    return take(
      this.received,
      (message) => message.status >= 200 && message.header('CSeq').endsWith(method),
      `response to ${method}`,
    );
  }

  /** Sends a request, and resolves to its final response. */
  ask(method, content) {
    this.request(method, content);
    return this.finalResponse(method);
  }

  /** An INVITE or re-INVITE, acknowledged if it succeeds. */
  async invite({ ackBody, ...content } = {}) {
    const response = await this.ask('INVITE', { body: this.sdp(), ...content });
    if (response.status !== 200) {
      const copied = ['From', 'To', 'Call-ID'].map((name) => `${name}: ${response.header(name)}`);
      const via = `Via: SIP/2.0/${this.transport.toUpperCase()} ${this.hostPort};branch=${this.branch}`;
      this.#send([`ACK ${this.target} SIP/2.0`, via, ...copied, `CSeq: ${this.#sequence} ACK`]);
      return response;
    }
    this.remote = response.header('To');
    this.#learnPeer(response);
    this.request('ACK', { body: ackBody });
    return response;
  }

  notify(status, state = status >= 200 ? 'terminated;reason=noresource' : 'active;expires=60') {
    const headers = ['Event: refer', `Subscription-State: ${state}`, 'Content-Type: message/sipfrag'];
    return this.ask('NOTIFY', { headers, body: `SIP/2.0 ${status} Reason\n` });
  }

  #learnPeer(message) {
    this.target = /sip:[^>]+/.exec(message.header('Contact'))[0];
    this.rtpTarget = Number(/m=audio (\d+)/.exec(message.body)[1]);
  }

  sendRtp(payloadType, payload, from = this.rtp) {
    from.send(this.rtpPacket(payloadType, payload), this.rtpTarget, LOOPBACK);
  }

  rtpPacket(payloadType, payload) {
    const header = Buffer.from([0x80, payloadType, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    header.writeUInt16BE(++this.#rtpSequence, 2);
    header.writeUInt32BE(160 * this.#rtpSequence, 4);
    return Buffer.concat([header, Buffer.from(payload)]);
  }

  nextRtp(payloadType, firstByte) {
    return take(
      this.rtpReceived,
      (packet) => packet.payloadType === payloadType && packet.payload[0] === firstByte,
      'such RTP',
    );
  }

  close() {
    this.rtp.close();
    if (this.transport === 'udp') this.socket.close();
    else this.socket.destroy();
  }
}
