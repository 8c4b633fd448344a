import type { FrameScores } from './acoustic/model.js';
import type { Match } from './confidence/rank.js';
import type { Graphs } from './graphs.js';
import { Decoder, type NamePath, type SearchSettings, type Span } from './search/decoder.js';
import type { Network } from './search/network.js';
import type { RecognizerSettings } from './settings.js';

type Pruning = Pick<SearchSettings, 'beam' | 'unitBeam' | 'maxTokens' | 'maxLag'>;

const MAX_NAMES = 5;
const WIDE: Pruning = { beam: 15, unitBeam: 12, maxTokens: 400, maxLag: Infinity };
/** For the searches that only matter when they fit well. */
const NARROW: Pruning = { beam: 12, unitBeam: 10, maxTokens: 100, maxLag: 20 };
/** For speech so unlike any name that none survives the usual beam. */
const WIDEST: Pruning = { beam: 40, unitBeam: Infinity, maxTokens: 800, maxLag: Infinity };

/** A search runs to its end without yielding, so one decoder's buffers serve a whole thread. */
const decoder = new Decoder();

export type LocatedMatch = Match & Span;

/** The searches that can be run over one turn's frame scores, with results on a common scale. */
export class TurnSearch {
  readonly #whole: Span;
  readonly #scores: FrameScores;
  readonly #graphs: Graphs;
  readonly #settings: RecognizerSettings;
  /** Running totals over frames: of the best unit, and of the leading anynode. */
  readonly #bestTotals = [0];
  readonly #anynodeTotals = [0];

  constructor(scores: FrameScores, graphs: Graphs, settings: RecognizerSettings) {
    this.#whole = { startFrame: 0, endFrame: scores.frameCount };
    this.#scores = scores;
    this.#graphs = graphs;
    this.#settings = settings;
    for (let frame = 0; frame < scores.frameCount; frame++) {
      this.#bestTotals.push(this.#bestTotals[frame]! + scores.anynode(frame, 1));
      this.#anynodeTotals.push(this.#anynodeTotals[frame]! + scores.anynode(frame, settings.leadingTopN));
    }
  }

  /** The best names of one network in the whole turn. The one that answers always has some, if any fits the length. */
  names(search: 'anynode' | 'fsg'): LocatedMatch[] {
    if (search !== this.#settings.search) return this.#findNames(search, this.#whole, NARROW);
    const matches = this.#findNames(search, this.#whole, WIDE);
    return matches.length > 0 ? matches : this.#findNames(search, this.#whole, WIDEST);
  }

  around({ startFrame, endFrame }: Span): Record<'before' | 'after', Span> {
    return { before: { ...this.#whole, endFrame: startFrame }, after: { ...this.#whole, startFrame: endFrame } };
  }

  inMilliseconds({ startFrame, endFrame }: Span, turnMs: number): { startMs: number; endMs: number } {
    const frameMs = turnMs / this.#whole.endFrame;
    return { startMs: Math.round(startFrame * frameMs), endMs: Math.round(endFrame * frameMs) };
  }

  /** Finds only names that are said plainly. */
  namesIn(span: Span): LocatedMatch[] {
    return this.#findNames('anynode', span, NARROW);
  }

  /** How far the best sentence of a network without names falls short of the best unit at each frame. */
  misfitOf(network: Network): number {
    return sumOver(this.#bestTotals, this.#whole) - this.#decode(network, this.#whole, NARROW).noNameScore;
  }

  /** The lead over the anynode of the best sentence of a network without names. */
  gainOf(network: Network, span: Span): number {
    return this.#decode(network, span, NARROW).noNameScore - sumOver(this.#anynodeTotals, span);
  }

  #findNames(search: 'anynode' | 'fsg', span: Span, pruning: Pruning): LocatedMatch[] {
    const { entrancePenalty, phoneReward } = this.#graphs;
    const { names, noNameScore } = this.#decode(this.#graphs[search], span, pruning);
    // A grammar has no entrance penalty; it is charged here so that the two networks' gains compare.
    const baseline = search === 'anynode' ? noNameScore : sumOver(this.#anynodeTotals, span) + entrancePenalty;
    const acousticScore = (path: NamePath) =>
      path.nameScore - phoneReward * path.phoneCount + (search === 'anynode' ? entrancePenalty : 0);
    return names.map((path) => ({
      entry: path.name,
      startFrame: path.startFrame,
      endFrame: path.endFrame,
      gain: path.score - baseline,
      misfit: sumOver(this.#bestTotals, path) - acousticScore(path),
    }));
  }

  #decode(network: Network, span: Span, pruning: Pruning) {
    const { leadingTopN, trailingTopN } = this.#settings;
    return decoder.decode(network, this.#scores, span, { ...pruning, leadingTopN, trailingTopN, maxNames: MAX_NAMES });
  }
}

function sumOver(totals: number[], { startFrame, endFrame }: Span): number {
  return totals[endFrame]! - totals[startFrame]!;
}
