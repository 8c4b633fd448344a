import type { Watcher } from './decoder.js';
import { JUNCTION, type Network } from './network.js';
import type { Tokens } from './tokens.js';

/** Remembers where every token came from, so that a path can be told frame by frame. */
export class Backtrace implements Watcher {
  readonly #network: Network;
  readonly #frames: { node: Int32Array; source: Int32Array }[] = [];

  constructor(network: Network) {
    this.#network = network;
  }

  watch({ node, source, count }: Tokens): void {
    this.#frames.push({ node: node.slice(0, count), source: source.slice(0, count) });
  }

  /** The unit at each frame of the path that ends in a token of the latest frame. */
  unitsOf(lastToken: number): Int32Array {
    const units = new Int32Array(this.#frames.length);
    for (let frame = units.length - 1, token = lastToken; frame >= 0; frame--) {
      const { node, source } = this.#frames[frame]!;
      if (this.#network.unit[node[token]!] === JUNCTION) token = source[token]!;
      units[frame] = this.#network.unit[node[token]!]!;
      token = source[token]!;
    }
    return units;
  }
}
