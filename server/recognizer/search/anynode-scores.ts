import type { ScoredFrame, Span } from '../acoustic/model.js';

export interface AnynodeSizes {
  /** N1 and N2: how many of the best units the leading and the trailing anynode average. */
  leadingTopN: number;
  trailingTopN: number;
}

/**
 * What the anynodes and the best unit scored at each frame of a turn. That depends on which units are active, so the
 * first search to reach a frame settles it, and later searches are measured against the same scores.
 */
export class AnynodeScores {
  readonly leading: number[] = [];
  readonly trailing: number[] = [];
  readonly best: number[] = [];
  readonly #sizes: AnynodeSizes;

  constructor(sizes: AnynodeSizes) {
    this.#sizes = sizes;
  }

  settle(frame: number, scored: ScoredFrame): void {
    if (frame < this.best.length) return;
    const { leadingTopN, trailingTopN } = this.#sizes;
    this.leading.push(scored.anynode(leadingTopN));
    this.trailing.push(trailingTopN === leadingTopN ? this.leading[frame]! : scored.anynode(trailingTopN));
    this.best.push(scored.best());
  }

  total(kind: 'leading' | 'best', { startFrame, endFrame }: Span): number {
    let sum = 0;
    for (let frame = startFrame; frame < endFrame; frame++) sum += this[kind][frame]!;
    return sum;
  }
}
