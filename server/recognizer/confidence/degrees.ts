import type { FrameLimits, Watcher } from '../search/decoder.js';
import { JUNCTION, NO_NAME, SEVERAL_NAMES, type Network } from '../search/network.js';
import type { Tokens } from '../search/tokens.js';
import type { RecognizerSettings } from '../settings.js';

/** Chen, Zhang, Xu and Xing's two measures of a path, over the frames of its name that are not silent. */
export interface Degrees {
  /** The share of frames at which the entry's best state trails the best state of all by more than a tolerance. */
  match: number;
  /** The mean lead of the entry's best token over the best token of any other entry; negative where it trails. */
  stability: number;
  /** The same with every frame's lead taken as positive, as the paper's equation 4 has it. */
  unsignedStability: number;
}

/** A true name has few misses and a large lead. There are no degrees where no check is asked for. */
export function passesChecks(degrees: Degrees | undefined, settings: RecognizerSettings): boolean {
  const { checks, maxDegreeOfMatch, minDegreeOfStability } = settings;
  if (!degrees) return true;
  const failsMatch = checks.includes('dm') && degrees.match > maxDegreeOfMatch;
  const failsStability = checks.includes('ds') && degrees.stability < minDegreeOfStability;
  return !failsMatch && !failsStability;
}

const [FRAMES, MISSES, LEADS, GAPS, SUM_COUNT] = [0, 1, 2, 3, 4];

/** Adds up both measures for every path as the search goes, passing the sums on from token to token. */
export class DegreeWatcher implements Watcher {
  readonly #network: Network;
  readonly #silenceUnit: number;
  readonly #tolerance: number;
  readonly #bestTokenOfEntry: Float64Array;
  readonly #bestStateOfEntry: Float64Array;
  #sums = new Float64Array(0);
  #previousSums = new Float64Array(0);

  constructor(network: Network, options: { entryCount: number; silenceUnit: number; tolerance: number }) {
    this.#network = network;
    this.#silenceUnit = options.silenceUnit;
    this.#tolerance = options.tolerance;
    this.#bestTokenOfEntry = new Float64Array(options.entryCount).fill(-Infinity);
    this.#bestStateOfEntry = new Float64Array(options.entryCount).fill(-Infinity);
  }

  degreesOf(token: number): Degrees {
    const mean = (sum: number) => this.#sums[SUM_COUNT * token + sum]! / (this.#sums[SUM_COUNT * token + FRAMES]! || 1);
    return { match: mean(MISSES), stability: mean(LEADS), unsignedStability: mean(GAPS) };
  }

  watch(tokens: Tokens, unitScores: Float32Array, { bestUnitScore, lowestKeptScore }: FrameLimits): void {
    const { unit, owner } = this.#network;
    [this.#previousSums, this.#sums] = [this.#sums, this.#previousSums];
    if (this.#sums.length < SUM_COUNT * tokens.count) this.#sums = new Float64Array(2 * SUM_COUNT * tokens.count);
    const sums = this.#sums;
    const { leader, bestScore, rivalScore } = this.#rankEntries(tokens, unitScores);
    const isSilent = unitScores[this.#silenceUnit]! >= bestUnitScore;

    for (let token = 0, at = 0; token < tokens.count; token++, at += SUM_COUNT) {
      const node = tokens.node[token]!;
      const from = SUM_COUNT * tokens.source[token]!;
      const inherited = unit[node] === JUNCTION ? sums : this.#previousSums;
      for (let sum = 0; sum < SUM_COUNT; sum++) sums[at + sum] = inherited[from + sum] ?? 0;
      const entry = owner[node]!;
      if (entry === NO_NAME || isSilent) continue;

      // Where names begin alike, a token is its own rival, and so has no lead.
      const isShared = entry === SEVERAL_NAMES;
      const state = isShared ? unitScores[unit[node]!]! : this.#bestStateOfEntry[entry]!;
      const own = isShared ? tokens.score[token]! : this.#bestTokenOfEntry[entry]!;
      // A rival that was pruned was at least that far behind.
      const lead =
        own - (entry === leader && !isShared ? Math.max(rivalScore, Math.min(own, lowestKeptScore)) : bestScore);
      sums[at + FRAMES]!++;
      if (state < bestUnitScore - this.#tolerance) sums[at + MISSES]!++;
      sums[at + LEADS]! += lead;
      sums[at + GAPS]! += Math.abs(lead);
    }
    for (let token = 0; token < tokens.count; token++) {
      const entry = this.#entryOf(tokens, token);
      if (entry >= 0) this.#bestTokenOfEntry[entry] = this.#bestStateOfEntry[entry] = -Infinity;
    }
  }

  /** Notes each entry's best token and best state, and finds the best entry and its nearest rival. */
  #rankEntries(tokens: Tokens, unitScores: Float32Array) {
    const { unit, owner } = this.#network;
    let [leader, bestScore, rivalScore] = [NO_NAME, -Infinity, -Infinity];
    for (let token = 0; token < tokens.count; token++) {
      const entry = this.#entryOf(tokens, token);
      if (entry === NO_NAME) continue;
      const [node, score] = [tokens.node[token]!, tokens.score[token]!];
      if (entry >= 0) this.#bestTokenOfEntry[entry] = Math.max(this.#bestTokenOfEntry[entry]!, score);
      if (owner[node]! >= 0)
        this.#bestStateOfEntry[entry] = Math.max(this.#bestStateOfEntry[entry]!, unitScores[unit[node]!]!);
      if (entry !== leader) rivalScore = Math.max(rivalScore, Math.min(score, bestScore));
      if (score > bestScore) [leader, bestScore] = [entry, score];
    }
    return { leader, bestScore, rivalScore };
  }

  #entryOf(tokens: Tokens, token: number): number {
    return tokens.name[token] === NO_NAME ? this.#network.owner[tokens.node[token]!]! : tokens.name[token]!;
  }
}
