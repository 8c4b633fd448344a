export interface Socket {
  address: string;
  port: number;
}

/** After the audio is moved, packets from where it was may arrive for this long. */
const STRAGGLER_MS = 500;

/**
 * Whose packets are heard, and where ours go. Behind a NAT the socket in the SDP is wrong, and ours must go to where
 * theirs come from (RFC 4961). Following just anyone would give the call to whoever sprays our ports (RFC 7362
 * section 5), so the sender must hold the SRTP key or have the address that set the call up, and is followed once.
 */
export class MediaPath {
  readonly announced: Socket;
  readonly #signallingAddress: string | undefined;
  readonly #former: Socket | undefined;
  readonly #startMs = performance.now();
  #settled: Socket | undefined;

  /** `former` is where the audio went until now. */
  constructor({ address, port }: Socket, signallingAddress: string | undefined, former?: Socket) {
    this.announced = { address, port };
    this.#signallingAddress = signallingAddress;
    this.#former = former;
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
    if (!isAuthentic && sender.address !== this.#signallingAddress) return false;
    const mayBeStraggler =
      this.#former && isSameSocket(sender, this.#former) && performance.now() - this.#startMs < STRAGGLER_MS;
    if (!mayBeStraggler) this.#settled = sender;
    return true;
  }
}

export function isSameSocket(one: Socket, other: Socket): boolean {
  return one.port === other.port && one.address === other.address;
}
