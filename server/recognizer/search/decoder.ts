import type { FrameScores, Span } from '../acoustic/model.js';
import type { AnynodeScores } from './anynode-scores.js';
import { JUNCTION, LEADING_ANYNODE, NO_NAME, type Network } from './network.js';
import { NO_TOKEN, Tokens } from './tokens.js';

export interface Pruning {
  /** Paths this far behind the best one that has not finished a name are dropped. */
  beam: number;
  /** A state is not entered at a frame where it scores this far under the leading anynode. */
  unitBeam: number;
  /** The beam narrows while more paths than this are alive. */
  maxTokens: number;
  /** Paths this far behind one that stays in the leading anynode are dropped too. */
  maxLag: number;
  /** How much further behind the anynode a path may step than the last one kept. It saves making paths only to drop them. */
  slack?: number;
}

export interface FrameLimits {
  bestUnitScore: number;
  lowestKeptScore: number;
}

/** Sees every frame's tokens, and so can follow a path through their `source`. */
export interface Watcher {
  watch(tokens: Tokens, unitScores: Float32Array, limits: FrameLimits): void;
}

export interface Search {
  network: Network;
  scores: FrameScores;
  anynodes: AnynodeScores;
  pruning: Pruning;
  maxNames: number;
  /**
   * A state's first frame counts this much more, for or against, beside the anynode. Otherwise a wrong name can hurry
   * through the phones that it lacks and linger on those that it has.
   */
  entryEmphasis: number;
  startFrame?: number;
  watcher?: Watcher;
}

export interface NamePath extends Span {
  name: number;
  /** The last state of the pronunciation that it took, and what that pronunciation cost for being unlikely. */
  lastNode: number;
  priorScore: number;
  /** Of the whole path. */
  score: number;
  /** Of the name's own frames. */
  nameScore: number;
  /** Where the path ends, for a watcher. */
  token: number;
}

export interface Decoding {
  /** The best path of each of the best names, best first. */
  names: NamePath[];
  /** Of the best path through no name, or -Infinity. */
  noNameScore: number;
}

/** Where a path's latest word began; once it has passed a name, where that name lay. */
interface WordLink extends Span {
  startScore: number;
  endScore: number;
  lastNode: number;
  exit: number;
}

const HISTOGRAM_BINS = 64;

/** Needed only while one frame is worked on, so all of a thread's searches share them. */
const scratch = {
  firstAtNode: new Int32Array(0),
  histogram: new Int32Array(HISTOGRAM_BINS),
  isUnitListed: new Uint8Array(0),
  activeUnits: new Int32Array(0),
};

/** One Viterbi search by token passing (Young, Russell and Thornton, 1989), which can go on as more frames come. */
export class Decoder {
  readonly #search: Search;
  readonly #useCount: number;
  readonly #links: WordLink[] = [];
  #tokens = new Tokens();
  #previous = new Tokens();
  #nextFrame: number;
  /** The lowest score that survives the latest frame. */
  #threshold = -Infinity;
  #anynodeTotal = 0;

  constructor(search: Search) {
    const { network, maxNames, startFrame = 0 } = search;
    this.#search = search;
    this.#nextFrame = startFrame;
    this.#useCount = Math.max(1, network.afterName.length);
    const slotCount = network.unit.length * this.#useCount;
    if (scratch.firstAtNode.length < slotCount) scratch.firstAtNode = new Int32Array(slotCount).fill(NO_TOKEN);
    if (scratch.activeUnits.length < network.unitCount) {
      scratch.activeUnits = new Int32Array(network.unitCount);
      scratch.isUnitListed = new Uint8Array(network.unitCount);
    }
    this.#tokens.open(scratch.firstAtNode, this.#useCount, maxNames);
    this.#tokens.offer(network.start, 0, 0, NO_NAME, 0, NO_TOKEN);
    this.#tokens.seal();
  }

  advanceTo(endFrame: number): this {
    const { scores, anynodes, pruning, maxNames, watcher } = this.#search;
    while (this.#nextFrame < endFrame && this.#tokens.count > 0) {
      const frame = this.#nextFrame++;
      [this.#previous, this.#tokens] = [this.#tokens, this.#previous];
      const scored = scores.at(frame, this.#listActiveUnits);
      anynodes.settle(frame, scored);
      this.#tokens.open(scratch.firstAtNode, this.#useCount, maxNames);
      this.#anynodeTotal += anynodes.leading[frame]!;
      const bestScore = this.#takeSteps(frame, scored.units);
      this.#threshold = Math.max(this.#findThreshold(bestScore), this.#anynodeTotal - pruning.maxLag);
      this.#takeExits(frame + 1);
      this.#tokens.seal();
      watcher?.watch(this.#tokens, scored.units, {
        bestUnitScore: anynodes.best[frame]!,
        lowestKeptScore: this.#threshold,
      });
    }
    return this;
  }

  /** The units of the states that the surviving paths can step into, each once. */
  readonly #listActiveUnits = (): Int32Array => {
    const { unit, isPinned, steps } = this.#search.network;
    const { first, target } = steps;
    const { activeUnits, isUnitListed } = scratch;
    const previous = this.#previous;
    const threshold = this.#threshold;
    let count = 0;
    for (let token = 0; token < previous.count; token++) {
      const node = previous.node[token]!;
      if (previous.score[token]! < threshold && !isPinned[node]) continue;
      for (let step = first[node]!, end = first[node + 1]!; step < end; step++) {
        const toUnit = unit[target[step]!]!;
        if (toUnit < 0 || isUnitListed[toUnit]) continue;
        isUnitListed[toUnit] = 1;
        activeUnits[count++] = toUnit;
      }
    }
    isUnitListed.fill(0);
    return activeUnits.subarray(0, count);
  };

  /** Moves every surviving path on by one frame. Returns the best score among those that have passed no name. */
  #takeSteps(frame: number, unitScores: Float32Array): number {
    const { network, anynodes, pruning, entryEmphasis } = this.#search;
    const { unit, isPinned } = network;
    const { first, target, score: stepScore, use: stepUse } = network.steps;
    const previous = this.#previous;
    const tokens = this.#tokens;
    const threshold = this.#threshold;
    const { beam, slack = Infinity } = pruning;
    const leadingScore = anynodes.leading[frame]!;
    const trailingScore = anynodes.trailing[frame]!;
    const unitThreshold = leadingScore - pruning.unitBeam;
    let bestScore = -Infinity;
    let floor = Math.max(this.#anynodeTotal - pruning.maxLag, threshold + leadingScore - slack);

    for (let token = 0; token < previous.count; token++) {
      const node = previous.node[token]!;
      const startScore = previous.score[token]!;
      if (startScore < threshold && !isPinned[node]) continue;
      const name = previous.name[token]!;
      const use = previous.use[token]!;
      let link = previous.link[token]!;
      if (name === NO_NAME && unit[node] === JUNCTION) {
        link =
          this.#links.push({ startFrame: frame, endFrame: frame, startScore, endScore: 0, lastNode: 0, exit: 0 }) - 1;
      }
      for (let step = first[node]!, end = first[node + 1]!; step < end; step++) {
        const to = target[step]!;
        const toUnit = unit[to]!;
        const heard = toUnit >= 0 ? unitScores[toUnit]! : toUnit === LEADING_ANYNODE ? leadingScore : trailingScore;
        const emphasis = to === node || toUnit < 0 ? 0 : entryEmphasis * (heard - leadingScore);
        const score = startScore + stepScore[step]! + heard + emphasis;
        if ((heard < unitThreshold || score < floor) && !isPinned[to]) continue;
        if (score > bestScore && name === NO_NAME) floor = Math.max(floor, (bestScore = score) - beam);
        tokens.offer(to, use + stepUse[step]!, score, name, link, token);
      }
    }
    return bestScore;
  }

  #findThreshold(bestScore: number): number {
    const { beam, maxTokens } = this.#search.pruning;
    const tokens = this.#tokens;
    if (tokens.count <= maxTokens) return bestScore - beam;
    const histogram = scratch.histogram.fill(0);
    const binWidth = beam / HISTOGRAM_BINS;
    for (let token = 0; token < tokens.count; token++) {
      const bin = Math.floor((bestScore - tokens.score[token]!) / binWidth);
      if (bin >= 0 && bin < HISTOGRAM_BINS) histogram[bin]!++;
    }
    let bins = 0;
    for (let kept = 0; bins < HISTOGRAM_BINS && kept < maxTokens; bins++) kept += histogram[bins]!;
    return bestScore - bins * binWidth;
  }

  /** Passes the paths that stand at the end of a word on to the junction after it. */
  #takeExits(endFrame: number): void {
    const { exits, isPinned, afterName } = this.#search.network;
    const tokens = this.#tokens;
    const links = this.#links;
    for (let token = 0, count = tokens.count; token < count; token++) {
      const node = tokens.node[token]!;
      if (tokens.score[token]! < this.#threshold && !isPinned[node]) continue;
      for (let exit = exits.first[node]!, end = exits.first[node + 1]!; exit < end; exit++) {
        const endScore = tokens.score[token]! + exits.score[exit]!;
        const name = exits.name[exit]!;
        if (name === NO_NAME) {
          tokens.offer(exits.target[exit]!, 0, endScore, tokens.name[token]!, tokens.link[token]!, token);
        } else if (tokens.offer(afterName[tokens.use[token]!]!, 0, endScore, name, links.length, token)) {
          const { startFrame, startScore } = links[tokens.link[token]!]!;
          links.push({ startFrame, endFrame, startScore, endScore, lastNode: node, exit });
        }
      }
    }
  }

  /** The best paths that could end at the latest frame. */
  result(): Decoding {
    const { endScores, exits } = this.#search.network;
    const tokens = this.#tokens;
    const paths = new Map<number, NamePath>();
    let noNameScore = -Infinity;
    for (let token = 0; token < tokens.count; token++) {
      const score = tokens.score[token]! + (endScores.get(tokens.node[token]!) ?? -Infinity);
      const name = tokens.name[token]!;
      if (name === NO_NAME) {
        noNameScore = Math.max(noNameScore, score);
      } else if (score > (paths.get(name)?.score ?? -Infinity)) {
        const { startFrame, endFrame, startScore, endScore, lastNode, exit } = this.#links[tokens.link[token]!]!;
        const priorScore = exits.score[exit]!;
        const nameScore = endScore - startScore - priorScore;
        paths.set(name, { name, startFrame, endFrame, lastNode, priorScore, score, nameScore, token });
      }
    }
    const names = [...paths.values()].sort((a, b) => b.score - a.score || a.name - b.name);
    return { names: names.slice(0, this.#search.maxNames), noNameScore };
  }
}
