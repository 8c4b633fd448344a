import type { FrameScores, NameFit, Span } from './acoustic/model.js';
import type { Match } from './confidence/calibration.js';
import type { Degrees, DegreeWatcher } from './confidence/degrees.js';
import type { Profile, Shortfall } from './profiles.js';
import type { AnynodeScores } from './search/anynode-scores.js';
import type { Decoder, NamePath } from './search/decoder.js';
import { unitsUpTo, type Network } from './search/network.js';
import type { RecognizerSettings } from './settings.js';

/** A second look at a name may move its ends by this much. */
const FIT_MARGIN_FRAMES = 6;
/** What summing over alignments adds to the best one. */
const MAX_GAIN_FROM_FIT = 4;

export interface LocatedMatch extends Match, Span {
  /** Of its path over the best path of the same network that passes no name, in the model's own units. */
  lead: number;
  /** Of the pronunciation that it took. */
  units: number[];
  /** Only from the search that answers, and only when the settings check them. */
  degrees: Degrees | undefined;
}

export interface NameSearch {
  name: RecognizerSettings['search'];
  network: Network;
  decoder: Decoder;
  watcher: DegreeWatcher | undefined;
}

/** Puts the paths of different searches, and of different models, on one scale. */
export class MatchReader {
  readonly #scores: FrameScores;
  readonly #anynodes: AnynodeScores;
  readonly #entrancePenalty: number;
  readonly #profile: Profile;

  constructor(scores: FrameScores, anynodes: AnynodeScores, entrancePenalty: number, profile: Profile) {
    this.#scores = scores;
    this.#anynodes = anynodes;
    this.#entrancePenalty = entrancePenalty;
    this.#profile = profile;
  }

  /** Runs a search to the end of its span, and gives its names, best first. */
  read({ name, network, decoder, watcher }: NameSearch, span: Span): LocatedMatch[] {
    const entrancePenalty = this.#entrancePenalty;
    const { gainScale, maxGainAroundName } = this.#profile;
    const { names, noNameScore } = decoder.advanceTo(span.endFrame).result();
    const [best] = names;
    if (!best) return [];
    // A grammar has no entrance penalty; it is charged here so that the networks' gains compare.
    const [noName, paid] =
      name === 'fsg' ? [this.#anynodes.total('leading', span) + entrancePenalty, 0] : [noNameScore, entrancePenalty];
    const ownGain = (path: NamePath) => path.nameScore + path.priorScore - this.#anynodes.total('leading', path);
    // Carrier words may gain by chance, and any name beats a weak filler, so the name's own frames set a limit.
    const baseline = Math.max(noName, best.score - ownGain(best) - maxGainAroundName);

    const matches = names.map((path): LocatedMatch => {
      const units = unitsUpTo(network, path.lastNode);
      const { gain, ...fit } = this.secondLook(units, path, span) ?? this.#fitOfPath(path, paid);
      // To fit the grammar, a path may stretch a name over other words, which the second look leaves out again.
      const stretching = name === 'fsg' ? Math.max(0, gain - gainScale * ownGain(path) - MAX_GAIN_FROM_FIT) : 0;
      const aroundName = gainScale * (path.score - baseline - ownGain(path) + entrancePenalty - paid) - stretching;
      return {
        ...fit,
        entry: path.name,
        units,
        startFrame: path.startFrame,
        endFrame: path.endFrame,
        lead: path.score - noNameScore,
        gain: gain + aroundName + gainScale * (path.priorScore - entrancePenalty),
        grammarGain: name === 'fsg' ? aroundName : 0,
        degrees: watcher?.degreesOf(path.token),
      };
    });
    return matches.sort((a, b) => b.gain - a.gain);
  }

  /** How well some units fit near a span, if the model can tell without a search. */
  secondLook(units: number[], { startFrame, endFrame }: Span, within: Span): NameFit | undefined {
    const from = Math.max(within.startFrame, startFrame - FIT_MARGIN_FRAMES);
    return this.#scores.fit?.(units, from, Math.min(within.endFrame, endFrame + FIT_MARGIN_FRAMES));
  }

  #fitOfPath(path: NamePath, paid: number): NameFit {
    const heard = path.nameScore + paid;
    const gain = this.#profile.gainScale * (heard - this.#anynodes.total('leading', path));
    const misfit = this.#profile.nameMisfit?.(this.shortfall(heard, path)) ?? 0;
    return { gain, misfit, weakerHalfGain: gain / 2, worseHalfMisfit: misfit / 2, doubt: 0 };
  }

  shortfall(score: number, span: Span): Shortfall {
    return { belowBest: this.#anynodes.total('best', span) - score, frameCount: span.endFrame - span.startFrame };
  }
}
