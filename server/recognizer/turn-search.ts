import type { FrameScores } from './acoustic/model.js';
import { DegreeWatcher, type Degrees } from './confidence/degrees.js';
import type { Match } from './confidence/rank.js';
import type { Graphs } from './graphs.js';
import { PROFILES, type Profile, type Shortfall } from './profiles.js';
import { AnynodeScores } from './search/anynode-scores.js';
import { Decoder, type NamePath, type Pruning, type Search, type Span } from './search/decoder.js';
import type { Network } from './search/network.js';
import { usesFillers, type RecognizerSettings } from './settings.js';

const MAX_NAMES = 5;

type SearchName = RecognizerSettings['search'];

export interface LocatedMatch extends Match, Span {
  /** Of its path over the best path of the same network that passes no name, in the model's own units. */
  lead: number;
  /** Only from the search that answers, and only when the settings check them. */
  degrees: Degrees | undefined;
}

interface NameSearch {
  name: SearchName;
  decoder: Decoder;
  watcher: DegreeWatcher | undefined;
}

/** The searches that can be run over one turn's frame scores, with results on a common scale. */
export class TurnSearch {
  readonly scores: FrameScores;
  readonly #graphs: Graphs;
  readonly #settings: RecognizerSettings;
  readonly #profile: Profile;
  readonly #anynodes: AnynodeScores;
  /** Those that keep up with the audio. The anynode search is first, because it settles what the anynodes score. */
  readonly #running: NameSearch[];

  constructor(
    scores: FrameScores,
    graphs: Graphs,
    settings: RecognizerSettings,
    profile: Profile = PROFILES[settings.model],
  ) {
    this.scores = scores;
    this.#graphs = graphs;
    this.#settings = settings;
    this.#profile = profile;
    this.#anynodes = new AnynodeScores(settings);
    this.#running = [...new Set(['anynode', 'fsg', settings.search] as const)].map((name) => this.#startSearch(name));
  }

  get #whole(): Span {
    return { startFrame: 0, endFrame: this.scores.frameCount };
  }

  /** Searches the frames that have come since the last call. */
  catchUp(): void {
    for (const { decoder } of this.#running) decoder.advanceTo(this.scores.frameCount);
  }

  /** The best names of one network in the whole turn. The one that answers always has some, if any fits the length. */
  names(name: SearchName): LocatedMatch[] {
    this.catchUp();
    const matches = this.#readNames(
      this.#running.find((search) => search.name === name)!,
      this.#whole,
    );
    if (matches.length > 0 || name !== this.#settings.search) return matches;
    return this.#readNames(this.#startSearch(name, this.#profile.pruning.widest), this.#whole);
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
    const decoder = this.#decoder({ network: this.#graphs.anynode, startFrame: span.startFrame });
    return this.#readNames({ name: 'anynode', decoder, watcher: undefined }, span);
  }

  /** How badly the best sentence of a network without names fits the whole turn. */
  misfitOf(network: Network): number {
    const score = this.#scoreOf(network, this.#whole);
    const { names, noNameScore } = this.#running[0]!.decoder.result();
    const belowSpotted = Math.max(noNameScore, names[0]?.score ?? -Infinity) - score;
    return this.#profile.commandMisfit({ ...this.#shortfall(score, this.#whole), belowSpotted });
  }

  /** The lead over the anynode of the best sentence of a network without names. */
  gainOf(network: Network, span: Span): number {
    return this.#profile.gainScale * (this.#scoreOf(network, span) - this.#anynodes.total('leading', span));
  }

  #scoreOf(network: Network, { startFrame, endFrame }: Span): number {
    return this.#decoder({ network, startFrame }).advanceTo(endFrame).result().noNameScore;
  }

  #pruningOf(name: SearchName): Pruning {
    const { spotting, grammar, narrow } = this.#profile.pruning;
    if (name === 'fsg') return this.#settings.search === name ? grammar : narrow;
    // Fillers do not keep step with the anynodes, so a lag behind those says nothing.
    return { ...spotting, maxLag: name === 'anynode' ? spotting.maxLag + this.#settings.entrancePenalty : Infinity };
  }

  #startSearch(name: SearchName, pruning = this.#pruningOf(name)): NameSearch {
    const { entryCount, silenceUnit } = this.#graphs;
    const network = usesFillers(name) ? this.#graphs.filler! : this.#graphs[name];
    const isChecked = name === this.#settings.search && this.#settings.checks !== 'none';
    const tolerance = this.#profile.matchTolerance;
    const watcher = isChecked ? new DegreeWatcher(network, { entryCount, silenceUnit, tolerance }) : undefined;
    return { name, watcher, decoder: this.#decoder({ network, pruning, watcher }) };
  }

  #decoder(search: Pick<Search, 'network'> & Partial<Search>): Decoder {
    const { pruning, entryEmphasis } = this.#profile;
    const shared = { scores: this.scores, anynodes: this.#anynodes, maxNames: MAX_NAMES, entryEmphasis };
    return new Decoder({ ...shared, pruning: pruning.narrow, ...search });
  }

  #readNames({ name, decoder, watcher }: NameSearch, span: Span): LocatedMatch[] {
    const { entrancePenalty } = this.#settings;
    const { phoneReward } = this.#graphs;
    const { names, noNameScore } = decoder.advanceTo(span.endFrame).result();
    const heard = (path: NamePath) =>
      path.nameScore - phoneReward * path.phoneCount + (name === 'fsg' ? 0 : entrancePenalty);
    const [best] = names;
    if (!best) return [];
    // A grammar has no entrance penalty; it is charged here so that the networks' gains compare.
    const noName = name === 'fsg' ? this.#anynodes.total('leading', span) + entrancePenalty : noNameScore;
    // Carrier words may gain by chance, and any name beats a weak filler, so the name's own frames set a limit.
    const ownGain = best.nameScore - this.#anynodes.total('leading', best);
    const baseline = Math.max(noName, best.score - ownGain - this.#profile.maxGainAroundName);
    return names.map((path) => ({
      entry: path.name,
      startFrame: path.startFrame,
      endFrame: path.endFrame,
      lead: path.score - noNameScore,
      gain: this.#profile.gainScale * (path.score - baseline),
      misfit: this.#profile.nameMisfit(this.#shortfall(heard(path), path)),
      degrees: watcher?.degreesOf(path.token),
    }));
  }

  #shortfall(score: number, span: Span): Shortfall {
    return { belowBest: this.#anynodes.total('best', span) - score, frameCount: span.endFrame - span.startFrame };
  }
}
