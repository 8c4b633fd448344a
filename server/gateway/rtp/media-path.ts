export interface Socket {
  address: string;
  port: number;
}

/**
 * Whose packets are heard, and where ours go. Behind a NAT the socket in the SDP is wrong, and ours must go to where
 * theirs come from (RFC 4961). Following just anyone would give the call to whoever sprays our ports (RFC 7362
 * section 5), so the sender must hold the SRTP key or have the address that set the call up, and is followed once.
 */
export class MediaPath {
  readonly announced: Socket;
  readonly #signallingAddress: string | undefined;
  #settled: Socket | undefined;

  constructor({ address, port }: Socket, signallingAddress: string | undefined) {
    this.announced = { address, port };
    this.#signallingAddress = signallingAddress;
  }

  get destination(): Socket {
    return this.#settled ?? this.announced;
  }

  accepts(sender: Socket, isAuthentic: boolean): boolean {
    // The announced socket wins at any time.
    if (isSameSocket(sender, this.announced)) this.#settled = this.announced;
    if (this.#settled) return isSameSocket(sender, this.#settled);
    // Some peers send from another port than they listen on.
    if (sender.address === this.announced.address) return true;
    if (isAuthentic || sender.address === this.#signallingAddress) this.#settled = sender;
    return this.#settled !== undefined;
  }
}

export function isSameSocket(one: Socket, other: Socket): boolean {
  return one.port === other.port && one.address === other.address;
}
