import type { HmmState } from '../acoustic/model.js';
import { Column } from './column.js';
import type { Exit, NetworkBuilder } from './network-builder.js';
import { NO_NODE } from './network.js';

/** A way into a word: its first state, and the score of stepping there. */
export interface Entrance {
  node: number;
  score: number;
  /** Into the names: see `Network.afterName`. */
  use?: number;
}

const ROOT = 0;
/** The root is nobody's child. */
const NO_BRANCH = ROOT;

/** Adds chains of states to a network, sharing the states that chains begin with. */
export class PrefixTree {
  readonly entrances: Entrance[] = [];
  readonly #builder: NetworkBuilder;
  readonly #entranceScore: number;
  readonly #isRewarded: boolean;
  readonly #isPinned: boolean;
  // A branch is an index into these.
  readonly #state: (HmmState | undefined)[] = [];
  readonly #node = new Column();
  readonly #firstChild = new Column();
  readonly #nextSibling = new Column();

  constructor(builder: NetworkBuilder, { entranceScore = 0, isRewarded = false, isPinned = false } = {}) {
    this.#builder = builder;
    this.#entranceScore = entranceScore;
    this.#isRewarded = isRewarded;
    this.#isPinned = isPinned;
    this.#addBranch(undefined, NO_NODE, NO_BRANCH);
  }

  add(states: readonly HmmState[], exit: Exit): void {
    let grandparent = ROOT;
    let parent = ROOT;
    for (const state of states) {
      let branch = this.#firstChild.get(parent);
      while (branch !== NO_BRANCH && this.#state[branch] !== state) branch = this.#nextSibling.get(branch);
      if (branch === NO_BRANCH) branch = this.#grow(state, parent, grandparent);
      this.#builder.claim(this.#node.get(branch), exit.name);
      grandparent = parent;
      parent = branch;
    }
    if (parent !== ROOT) this.#builder.addExit(this.#node.get(parent), exit);
  }

  #grow(state: HmmState, parent: number, grandparent: number): number {
    const node = this.#builder.addState(state, this.#isPinned, this.#node.get(parent));
    const score = state.passScore + (this.#isRewarded ? state.nameReward : 0);
    if (parent === ROOT) this.entrances.push({ node, score: this.#entranceScore + score });
    else this.#builder.addStep(this.#node.get(parent), node, score);
    if (grandparent !== ROOT && this.#state[parent]!.isOptional)
      this.#builder.addStep(this.#node.get(grandparent), node, score);
    const branch = this.#addBranch(state, node, this.#firstChild.get(parent));
    this.#firstChild.set(parent, branch);
    return branch;
  }

  #addBranch(state: HmmState | undefined, node: number, nextSibling: number): number {
    this.#state.push(state);
    this.#firstChild.add(NO_BRANCH);
    this.#nextSibling.add(nextSibling);
    return this.#node.add(node);
  }
}
