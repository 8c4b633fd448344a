/** Values of `Network.unit` that are not units of the acoustic model. */
export const LEADING_ANYNODE = -1;
export const TRAILING_ANYNODE = -2;
export const JUNCTION = -3;

export const NO_NODE = -1;
export const NO_NAME = -1;
export const SEVERAL_NAMES = -2;

/** Arcs in compressed rows: those of node `n` are `first[n]` up to `first[n + 1]`. */
export interface Arcs {
  readonly first: Int32Array;
  readonly target: Int32Array;
  readonly score: Float32Array;
}

/**
 * States, which take up a frame, and junctions between words, which do not. Every array lies in shared memory, so that
 * posting a network to a worker copies nothing.
 */
export interface Nodes {
  readonly unit: Int32Array;
  /** More than any unit. */
  readonly unitCount: number;
  /** The name that a state is part of; `SEVERAL_NAMES` where they begin alike, and `NO_NAME` outside them. */
  readonly owner: Int32Array;
  /** The state before this one in its word or name, or `NO_NODE`. */
  readonly previous: Int32Array;
  /** 1 where the beam does not apply: anynodes and fillers must stay alive to meet a name at any frame. */
  readonly isPinned: Int32Array;
  /** Into states. A state's loop is one of these. `use` is 0 but for some steps into the names. */
  readonly steps: Arcs & { readonly use: Uint16Array };
  /** From a word's last state into a junction. Those that end a name say which, and have no target. */
  readonly exits: Arcs & { readonly name: Int32Array };
}

/** What the decoder searches. Several networks may have the same nodes. */
export interface Network extends Nodes {
  readonly start: number;
  /**
   * A grammar may use the names in several places, but their states are there only once. So a path notes its use as it
   * steps into them, and leaves for that use's junction here.
   */
  readonly afterName: readonly number[];
  /** The score of ending at each junction where a sentence may end. */
  readonly endScores: ReadonlyMap<number, number>;
}

/** The units of the chain of states that ends at a node. */
export function unitsUpTo({ unit, previous }: Network, lastNode: number): number[] {
  const units = [];
  for (let node = lastNode; node !== NO_NODE; node = previous[node]!) units.push(unit[node]!);
  return units.reverse();
}
