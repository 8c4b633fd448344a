import { InputError } from '../../errors.js';
import type { HmmState } from '../acoustic/model.js';
import { JUNCTION, NO_NAME, NO_NODE, SEVERAL_NAMES, type Nodes } from './network.js';
import { sharedArray, sharedCopy, type ArrayType } from './shared-arrays.js';

const MAX_STEPS = 20_000_000;

export interface Exit {
  to: number;
  score: number;
  name: number;
}

/** Collects nodes and arcs in any order, and packs them. */
export class NetworkBuilder {
  readonly #unit: number[] = [];
  readonly #isPinned: number[] = [];
  readonly #owner: number[] = [];
  readonly #previous: number[] = [];
  readonly #steps = { from: [] as number[], target: [] as number[], score: [] as number[], use: [] as number[] };
  readonly #exits: (Exit & { from: number })[] = [];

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
    const owner = this.#owner[node];
    this.#owner[node] = owner === NO_NAME || owner === name ? name : SEVERAL_NAMES;
  }

  addStep(from: number, to: number, score: number, use = 0): void {
    if (this.#steps.from.push(from) > MAX_STEPS) {
      throw new InputError('The search network is too large');
    }
    this.#steps.target.push(to);
    this.#steps.score.push(score);
    this.#steps.use.push(use);
  }

  addExit(from: number, { to, score, name }: Exit): void {
    this.#exits.push({ from, to, score, name });
  }

  build(): Nodes {
    const stepRows = new Rows(this.#steps.from, this.#unit.length);
    const steps = {
      first: stepRows.first,
      target: stepRows.arrange(this.#steps.target, Int32Array),
      score: stepRows.arrange(this.#steps.score, Float32Array),
      use: stepRows.arrange(this.#steps.use, Uint16Array),
    };
    const exitField = (field: keyof Exit | 'from') => this.#exits.map((exit) => exit[field]);
    const exitRows = new Rows(exitField('from'), this.#unit.length);
    const exits = {
      first: exitRows.first,
      target: exitRows.arrange(exitField('to'), Int32Array),
      score: exitRows.arrange(exitField('score'), Float32Array),
      name: exitRows.arrange(exitField('name'), Int32Array),
    };
    return {
      unit: sharedCopy(this.#unit),
      unitCount: 1 + this.#unit.reduce((most, unit) => Math.max(most, unit), 0),
      owner: sharedCopy(this.#owner),
      previous: sharedCopy(this.#previous),
      isPinned: sharedCopy(this.#isPinned),
      steps,
      exits,
    };
  }

  #addNode(unit: number, isPinned: boolean, previous = NO_NODE): number {
    this.#previous.push(previous);
    this.#isPinned.push(Number(isPinned));
    this.#owner.push(NO_NAME);
    return this.#unit.push(unit) - 1;
  }
}

/** A counting sort of arcs by the node that they leave. */
class Rows {
  readonly first: Int32Array;
  readonly #positions: Int32Array;

  constructor(fromNodes: number[], nodeCount: number) {
    const first = sharedArray(Int32Array, nodeCount + 1);
    for (const node of fromNodes) first[node + 1]!++;
    for (let node = 0; node < nodeCount; node++) first[node + 1]! += first[node]!;
    const free = first.slice();
    this.#positions = new Int32Array(fromNodes).map((node) => free[node]!++);
    this.first = first;
  }

  arrange<T extends Int32Array | Uint16Array | Float32Array>(values: number[], Type: ArrayType<T>): T {
    const arranged = sharedArray(Type, values.length);
    for (let index = 0; index < values.length; index++) arranged[this.#positions[index]!] = values[index]!;
    return arranged;
  }
}
