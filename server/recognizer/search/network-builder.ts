import { InputError } from '../../errors.js';
import type { HmmState } from '../acoustic/model.js';
import { Column } from './column.js';
import { JUNCTION, NO_NAME, NO_NODE, SEVERAL_NAMES, type Nodes } from './network.js';
import { sharedArray, type ArrayType } from './shared-arrays.js';

const MAX_STEPS = 20_000_000;

export interface Exit {
  to: number;
  score: number;
  name: number;
}

/** Collects nodes and arcs in any order, and packs them. */
export class NetworkBuilder {
  readonly #unit = new Column();
  readonly #owner = new Column();
  readonly #previous = new Column();
  readonly #pinned: number[] = [];
  readonly #steps = new ArcList();
  readonly #exits = new ArcList();
  #unitCount = 1;

  addJunction(isPinned: boolean): number {
    return this.#addNode(JUNCTION, isPinned);
  }

  addState({ unit, loopScore }: Pick<HmmState, 'unit' | 'loopScore'>, isPinned = false, previous = NO_NODE): number {
    const node = this.#addNode(unit, isPinned, previous);
    this.addStep(node, node, loopScore);
    return node;
  }

  /** Notes that a name's path goes through the node. */
  claim(node: number, name: number): void {
    const owner = this.#owner.get(node);
    this.#owner.set(node, owner === NO_NAME || owner === name ? name : SEVERAL_NAMES);
  }

  addStep(from: number, to: number, score: number, use = 0): void {
    if (this.#steps.add(from, to, score, use) >= MAX_STEPS) throw new InputError('The search network is too large');
  }

  addExit(from: number, { to, score, name }: Exit): void {
    this.#exits.add(from, to, score, name);
  }

  build(): Nodes {
    const nodeCount = this.#unit.values.length;
    const shared = (column: Column) => {
      const copy = sharedArray(Int32Array, nodeCount);
      copy.set(column.values);
      return copy;
    };
    const isPinned = sharedArray(Int32Array, nodeCount);
    for (const node of this.#pinned) isPinned[node] = 1;
    const { label: use, ...steps } = this.#steps.inRows(nodeCount, Uint16Array);
    const { label: name, ...exits } = this.#exits.inRows(nodeCount, Int32Array);
    return {
      unit: shared(this.#unit),
      unitCount: this.#unitCount,
      owner: shared(this.#owner),
      previous: shared(this.#previous),
      isPinned,
      steps: { ...steps, use },
      exits: { ...exits, name },
    };
  }

  #addNode(unit: number, isPinned: boolean, previous = NO_NODE): number {
    this.#unitCount = Math.max(this.#unitCount, unit + 1);
    this.#previous.add(previous);
    this.#owner.add(NO_NAME);
    const node = this.#unit.add(unit);
    if (isPinned) this.#pinned.push(node);
    return node;
  }
}

/** Arcs in the order of their making. A step's label is its use, and an exit's is its name. */
class ArcList {
  readonly #from = new Column();
  readonly #target = new Column();
  readonly #score = new Column(Float32Array);
  readonly #label = new Column();

  add(from: number, to: number, score: number, label: number): number {
    this.#target.add(to);
    this.#score.add(score);
    this.#label.add(label);
    return this.#from.add(from);
  }

  /** A counting sort by the node that they leave. */
  inRows<Labels extends Int32Array | Uint16Array>(nodeCount: number, LabelType: ArrayType<Labels>) {
    const from = this.#from.values;
    const first = sharedArray(Int32Array, nodeCount + 1);
    for (let arc = 0; arc < from.length; arc++) first[from[arc]! + 1]!++;
    for (let node = 0; node < nodeCount; node++) first[node + 1]! += first[node]!;

    const target = sharedArray(Int32Array, from.length);
    const score = sharedArray(Float32Array, from.length);
    const label = sharedArray(LabelType, from.length);
    const free = first.slice();
    for (let arc = 0; arc < from.length; arc++) {
      const place = free[from[arc]!]!++;
      target[place] = this.#target.get(arc);
      score[place] = this.#score.get(arc);
      // Nearly every step's is 0, and a page that is never written takes no memory.
      if (this.#label.get(arc) !== 0) label[place] = this.#label.get(arc);
    }
    return { first, target, score, label };
  }
}
