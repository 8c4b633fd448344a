import type { FrameScores } from '../acoustic/model.js';
import { JUNCTION, LEADING_ANYNODE, NO_NAME, type Network } from './network.js';
import { NO_TOKEN, Tokens } from './tokens.js';

export interface SearchSettings {
  /** N1 and N2: how many of the best units the leading and the trailing anynode average. */
  leadingTopN: number;
  trailingTopN: number;
  /** Paths this far behind the best one that has not finished a name are dropped. */
  beam: number;
  /** A state is not entered at a frame where it scores this far under the leading anynode. */
  unitBeam: number;
  /** The beam narrows while more paths than this are alive. */
  maxTokens: number;
  maxNames: number;
  /** The search gives up once every path is this far behind a path that stays in the leading anynode. */
  maxLag: number;
}

/** From `startFrame` up to, not including, `endFrame`. */
export interface Span {
  startFrame: number;
  endFrame: number;
}

export interface NamePath extends Span {
  name: number;
  phoneCount: number;
  /** Of the whole path. */
  score: number;
  /** Of the name's own frames. */
  nameScore: number;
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
  phoneCount: number;
}

const HISTOGRAM_BINS = 64;

/** Viterbi search by token passing (Young, Russell and Thornton, 1989). It keeps its buffers between runs. */
export class Decoder {
  #tokens = new Tokens();
  #previous = new Tokens();
  #firstAtNode = new Int32Array(0);
  #links: WordLink[] = [];
  /** The lowest score that survives the latest frame. */
  #threshold = -Infinity;
  readonly #histogram = new Int32Array(HISTOGRAM_BINS);

  decode(network: Network, scores: FrameScores, span: Span, settings: SearchSettings): Decoding {
    if (this.#firstAtNode.length < network.unit.length) {
      this.#firstAtNode = new Int32Array(network.unit.length).fill(NO_TOKEN);
    }
    this.#links = [];
    this.#threshold = -Infinity;
    this.#tokens.open(this.#firstAtNode, settings.maxNames);
    this.#tokens.offer(network.start, 0, NO_NAME, 0);
    this.#tokens.seal();

    let anynodeScore = 0;
    for (let frame = span.startFrame; frame < span.endFrame; frame++) {
      [this.#previous, this.#tokens] = [this.#tokens, this.#previous];
      this.#tokens.open(this.#firstAtNode, settings.maxNames);
      const bestScore = this.#takeSteps(network, scores, frame, settings);
      this.#threshold = this.#findThreshold(bestScore, settings);
      this.#takeExits(network, frame + 1);
      this.#tokens.seal();
      anynodeScore += scores.anynode(frame, settings.leadingTopN);
      if (!this.#tokens.hasAnyAbove(anynodeScore - settings.maxLag)) return { names: [], noNameScore: -Infinity };
    }
    return this.#readResult(network, settings.maxNames);
  }

  /** Moves every surviving path on by one frame. Returns the best score among those that have passed no name. */
  #takeSteps(network: Network, scores: FrameScores, frame: number, settings: SearchSettings): number {
    const { unit, isPinned } = network;
    const { first, target, score: stepScore } = network.steps;
    const previous = this.#previous;
    const tokens = this.#tokens;
    const threshold = this.#threshold;
    const { beam } = settings;
    const unitScores = scores.units(frame);
    const leadingScore = scores.anynode(frame, settings.leadingTopN);
    const trailingScore = scores.anynode(frame, settings.trailingTopN);
    const unitThreshold = leadingScore - settings.unitBeam;
    let bestScore = -Infinity;

    for (let token = 0; token < previous.count; token++) {
      const node = previous.node[token]!;
      const startScore = previous.score[token]!;
      if (startScore < threshold && !isPinned[node]) continue;
      const name = previous.name[token]!;
      let link = previous.link[token]!;
      if (name === NO_NAME && unit[node] === JUNCTION) {
        link = this.#links.push({ startFrame: frame, endFrame: frame, startScore, endScore: 0, phoneCount: 0 }) - 1;
      }
      for (let step = first[node]!, end = first[node + 1]!; step < end; step++) {
        const to = target[step]!;
        const toUnit = unit[to]!;
        const heard = toUnit >= 0 ? unitScores[toUnit]! : toUnit === LEADING_ANYNODE ? leadingScore : trailingScore;
        const score = startScore + stepScore[step]! + heard;
        if ((heard < unitThreshold || score < bestScore - beam) && !isPinned[to]) continue;
        if (score > bestScore && name === NO_NAME) bestScore = score;
        tokens.offer(to, score, name, link);
      }
    }
    return bestScore;
  }

  #findThreshold(bestScore: number, { beam, maxTokens }: SearchSettings): number {
    const tokens = this.#tokens;
    if (tokens.count <= maxTokens) return bestScore - beam;
    const histogram = this.#histogram.fill(0);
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
  #takeExits({ exits, isPinned }: Network, endFrame: number): void {
    const tokens = this.#tokens;
    const links = this.#links;
    for (let token = 0, count = tokens.count; token < count; token++) {
      const node = tokens.node[token]!;
      if (tokens.score[token]! < this.#threshold && !isPinned[node]) continue;
      for (let exit = exits.first[node]!, end = exits.first[node + 1]!; exit < end; exit++) {
        const junction = exits.target[exit]!;
        const endScore = tokens.score[token]! + exits.score[exit]!;
        const name = exits.name[exit]!;
        if (name === NO_NAME) {
          tokens.offer(junction, endScore, tokens.name[token]!, tokens.link[token]!);
        } else if (tokens.offer(junction, endScore, name, links.length)) {
          const { startFrame, startScore } = links[tokens.link[token]!]!;
          links.push({ startFrame, endFrame, startScore, endScore, phoneCount: exits.phoneCount[exit]! });
        }
      }
    }
  }

  #readResult({ endScores }: Network, maxNames: number): Decoding {
    const tokens = this.#tokens;
    const paths = new Map<number, NamePath>();
    let noNameScore = -Infinity;
    for (let token = 0; token < tokens.count; token++) {
      const score = tokens.score[token]! + (endScores.get(tokens.node[token]!) ?? -Infinity);
      const name = tokens.name[token]!;
      if (name === NO_NAME) {
        noNameScore = Math.max(noNameScore, score);
      } else if (score > (paths.get(name)?.score ?? -Infinity)) {
        const { startFrame, endFrame, startScore, endScore, phoneCount } = this.#links[tokens.link[token]!]!;
        paths.set(name, { name, startFrame, endFrame, phoneCount, score, nameScore: endScore - startScore });
      }
    }
    const names = [...paths.values()].sort((a, b) => b.score - a.score || a.name - b.name);
    return { names: names.slice(0, maxNames), noNameScore };
  }
}
