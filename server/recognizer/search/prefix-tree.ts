import type { HmmState } from '../acoustic/model.js';
import type { Exit, NetworkBuilder } from './network-builder.js';

/** A way into a word: its first state, and the score of stepping there. */
export interface Entrance {
  node: number;
  score: number;
  /** Into the names: see `Network.afterName`. */
  use?: number;
}

interface Branch {
  state: HmmState;
  node: number;
  firstChild: Branch | undefined;
  nextSibling: Branch | undefined;
}

/** Adds chains of states to a network, sharing the states that chains begin with. */
export class PrefixTree {
  readonly entrances: Entrance[] = [];
  readonly #builder: NetworkBuilder;
  readonly #entranceScore: number;
  readonly #isRewarded: boolean;
  readonly #isPinned: boolean;
  readonly #root: Pick<Branch, 'firstChild'> = { firstChild: undefined };

  constructor(builder: NetworkBuilder, { entranceScore = 0, isRewarded = false, isPinned = false } = {}) {
    this.#builder = builder;
    this.#entranceScore = entranceScore;
    this.#isRewarded = isRewarded;
    this.#isPinned = isPinned;
  }

  add(states: readonly HmmState[], exit: Exit): void {
    let grandparent: Branch | undefined;
    let parent: Branch | undefined;
    for (const state of states) {
      const branch = this.#find(state, parent) ?? this.#grow(state, parent, grandparent);
      this.#builder.claim(branch.node, exit.name);
      grandparent = parent;
      parent = branch;
    }
    if (parent) this.#builder.addExit(parent.node, exit);
  }

  #find(state: HmmState, parent: Branch | undefined): Branch | undefined {
    let branch = (parent ?? this.#root).firstChild;
    while (branch && branch.state !== state) branch = branch.nextSibling;
    return branch;
  }

  #grow(state: HmmState, parent: Branch | undefined, grandparent: Branch | undefined): Branch {
    const node = this.#builder.addState(state, this.#isPinned, parent?.node);
    const score = state.passScore + (this.#isRewarded ? state.nameReward : 0);
    if (parent) this.#builder.addStep(parent.node, node, score);
    else this.entrances.push({ node, score: this.#entranceScore + score });
    if (grandparent && parent?.state.isOptional) this.#builder.addStep(grandparent.node, node, score);
    const holder = parent ?? this.#root;
    return (holder.firstChild = { state, node, firstChild: undefined, nextSibling: holder.firstChild });
  }
}
