import { createSocket, type SocketOptions } from 'node:dgram';
import { once } from 'node:events';
import { MediaClock } from './media-clock.js';
import { RtpSession } from './rtp-session.js';

/** Every address here is numeric. Node's own lookup would put off each packet until all calls have had their turn. */
const lookup: SocketOptions['lookup'] = (address, _options, done) => {
  done(null, address, 4);
};

/** Opens RTP sessions on the even ports of a range (RFC 3550 section 11). */
export class RtpPorts {
  readonly #address: string;
  readonly #publicAddress: string;
  /** Longest unused first, so that the stray packets of one call do not reach the next. */
  readonly #free: number[] = [];
  readonly clock = new MediaClock();

  constructor(address: string, { first, last }: { first: number; last: number }, publicAddress = address) {
    this.#publicAddress = publicAddress;
    this.#address = address;
    for (let port = first + (first % 2); port <= last; port += 2) this.#free.push(port);
  }

  get isExhausted(): boolean {
    return this.#free.length === 0;
  }

  /** Resolves to undefined if every port is taken. */
  async open(): Promise<RtpSession | undefined> {
    for (let tries = this.#free.length, port; tries > 0 && (port = this.#free.shift()) !== undefined; tries--) {
      const taken = port;
      const socket = createSocket({ type: 'udp4', lookup }).once('close', () => this.#free.push(taken));
      try {
        const listening = once(socket, 'listening');
        socket.bind(port, this.#address);
        await listening;
        return new RtpSession(socket, this.clock, this.#publicAddress);
      } catch {
        socket.close();
      }
    }
    return undefined;
  }
}
