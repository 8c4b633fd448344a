import { NO_NAME } from './network.js';

export const NO_TOKEN = -1;
const INITIAL_ROOM = 256;

/**
 * The live paths at one frame, as parallel arrays. A node keeps its best path that has passed no name, and the best
 * path for each of a few names, which is what makes the decoder's list of best names exact. Within the names, each
 * use of them counts as a node of its own.
 */
export class Tokens {
  count = 0;
  node = new Int32Array(INITIAL_ROOM);
  /** An index into `Network.afterName` while a path is in a name, and otherwise 0. */
  use = new Int32Array(INITIAL_ROOM);
  score = new Float64Array(INITIAL_ROOM);
  name = new Int32Array(INITIAL_ROOM);
  /** An index into the decoder's word links. */
  link = new Int32Array(INITIAL_ROOM);
  /** The token that this one came from: in the frame before, or at a junction in the same frame. */
  source = new Int32Array(INITIAL_ROOM);
  #nextAtNode = new Int32Array(INITIAL_ROOM);
  #firstAtNode: Int32Array = new Int32Array(0);
  #maxNames = 0;
  #useCount = 1;

  /** Starts a frame. `firstAtNode` is borrowed until `seal`, and must hold `NO_TOKEN` for every node and use. */
  open(firstAtNode: Int32Array, useCount: number, maxNames: number): void {
    this.count = 0;
    this.#firstAtNode = firstAtNode;
    this.#useCount = useCount;
    this.#maxNames = maxNames;
  }

  seal(): void {
    for (let token = 0; token < this.count; token++)
      this.#firstAtNode[this.#slotOf(this.node[token]!, this.use[token]!)] = NO_TOKEN;
  }

  /** Keeps the path if it is among the node's best, and says whether it did. */
  offer(node: number, use: number, score: number, name: number, link: number, source: number): boolean {
    let token = this.#firstAtNode[this.#slotOf(node, use)]!;
    // Nearly every node holds one token or none; keeping those cases short lets the compiler inline them.
    if (token !== NO_TOKEN && this.name[token] !== name) token = this.#findRival(token, name);
    if (token === NO_TOKEN) token = this.#append(node, use);
    else if (this.score[token]! >= score) return false;
    this.score[token] = score;
    this.name[token] = name;
    this.link[token] = link;
    this.source[token] = source;
    return true;
  }

  /** The token that a path through `name` has to beat, or `NO_TOKEN` if the node has room for it. */
  #findRival(firstToken: number, name: number): number {
    let weakest = NO_TOKEN;
    let nameCount = 0;
    for (let token = firstToken; token !== NO_TOKEN; token = this.#nextAtNode[token]!) {
      if (this.name[token] === name) return token;
      if (this.name[token] === NO_NAME) continue;
      nameCount++;
      if (weakest === NO_TOKEN || this.score[token]! < this.score[weakest]!) weakest = token;
    }
    return name !== NO_NAME && nameCount === this.#maxNames ? weakest : NO_TOKEN;
  }

  #slotOf(node: number, use: number): number {
    return node * this.#useCount + use;
  }

  #append(node: number, use: number): number {
    if (this.count === this.node.length) this.#grow();
    const token = this.count++;
    this.node[token] = node;
    this.use[token] = use;
    const slot = this.#slotOf(node, use);
    this.#nextAtNode[token] = this.#firstAtNode[slot]!;
    this.#firstAtNode[slot] = token;
    return token;
  }

  #grow(): void {
    const doubled = <T extends Int32Array | Float64Array>(old: T, Type: new (length: number) => T): T => {
      const grown = new Type(2 * old.length);
      grown.set(old);
      return grown;
    };
    this.node = doubled(this.node, Int32Array);
    this.use = doubled(this.use, Int32Array);
    this.score = doubled(this.score, Float64Array);
    this.name = doubled(this.name, Int32Array);
    this.link = doubled(this.link, Int32Array);
    this.source = doubled(this.source, Int32Array);
    this.#nextAtNode = doubled(this.#nextAtNode, Int32Array);
  }
}
