import type { FrameScores, Span } from './acoustic/model.js';
import { DegreeWatcher } from './confidence/degrees.js';
import type { Graphs } from './graphs.js';
import { MatchReader, type LocatedMatch, type NameSearch } from './match-reader.js';
import { PROFILES, type Profile } from './profiles.js';
import { AnynodeScores } from './search/anynode-scores.js';
import { Decoder, type Pruning, type Search } from './search/decoder.js';
import type { Network } from './search/network.js';
import { usesFillers, type RecognizerSettings } from './settings.js';

const MAX_NAMES = 8;

type SearchName = RecognizerSettings['search'];

/** The searches that can be run over one turn's frame scores, with results on a common scale. */
export class TurnSearch {
  readonly scores: FrameScores;
  readonly graphs: Graphs;
  readonly settings: RecognizerSettings;
  readonly profile: Profile;
  readonly reader: MatchReader;
  readonly #anynodes: AnynodeScores;
  /** Those that keep up with the audio. The anynode search is first, because it settles what the anynodes score. */
  readonly #running: NameSearch[];
  /** What they have found in the frames so far. */
  readonly #found = new Map<SearchName, LocatedMatch[]>();

  constructor(
    scores: FrameScores,
    graphs: Graphs,
    settings: RecognizerSettings,
    profile: Profile = PROFILES[settings.model],
  ) {
    this.scores = scores;
    this.graphs = graphs;
    this.settings = settings;
    this.profile = profile;
    this.#anynodes = new AnynodeScores(settings);
    this.reader = new MatchReader(scores, this.#anynodes, settings.entrancePenalty, profile);
    this.#running = [...new Set(['anynode', 'fsg', settings.search] as const)].map((name) => this.#startSearch(name));
  }

  get whole(): Span {
    return { startFrame: 0, endFrame: this.scores.frameCount };
  }

  /** Searches the frames that have come since the last call. */
  catchUp(): void {
    this.#found.clear();
    for (const { decoder } of this.#running) decoder.advanceTo(this.scores.frameCount);
  }

  /** The best names of one network in the whole turn. If the one that answers has none, it tries the widest beam. */
  names(name: SearchName): LocatedMatch[] {
    if (this.#found.size === 0) this.catchUp();
    let matches = this.#found.get(name);
    if (!matches) {
      matches = this.reader.read(
        this.#running.find((search) => search.name === name)!,
        this.whole,
      );
      const { widest } = this.profile.pruning;
      if (matches.length === 0 && name === this.settings.search && widest) {
        matches = this.reader.read(this.#startSearch(name, widest), this.whole);
      }
      this.#found.set(name, matches);
    }
    return matches;
  }

  /** The names of the search that answers, and those of the grammar that backs it up. */
  writtenNames(): LocatedMatch[] {
    const { search } = this.settings;
    const spotted = search === 'fsg' ? [] : this.names(search);
    return usesFillers(search) ? spotted : [...spotted, ...this.#favoured(this.names('fsg'))];
  }

  around({ startFrame, endFrame }: Span): Record<'before' | 'after', Span> {
    return { before: { ...this.whole, endFrame: startFrame }, after: { ...this.whole, startFrame: endFrame } };
  }

  // These three find only what is said plainly.

  namesIn(span: Span): LocatedMatch[] {
    return this.#searchOnce('anynode', this.graphs.anynode, span);
  }

  partsIn(span: Span): LocatedMatch[] {
    return this.#searchOnce('anynode', this.graphs.parts.anynode, span);
  }

  partsByGrammar(): LocatedMatch[] {
    return this.#favoured(this.#searchOnce('fsg', this.graphs.parts.fsg, this.whole));
  }

  /** How badly the best sentence of a network without names fits the whole turn. */
  misfitOf(network: Network): number {
    const score = this.#scoreOf(network, this.whole);
    const { names, noNameScore } = this.#running[0]!.decoder.result();
    const belowSpotted = Math.max(noNameScore, names[0]?.score ?? -Infinity) - score;
    return this.profile.commandMisfit({ ...this.reader.shortfall(score, this.whole), belowSpotted });
  }

  /** The lead over the anynode of the best sentence of a network without names. */
  gainOf(network: Network, span: Span): number {
    return this.profile.gainScale * (this.#scoreOf(network, span) - this.#anynodes.total('leading', span));
  }

  #scoreOf(network: Network, { startFrame, endFrame }: Span): number {
    return this.#decoder({ network, startFrame }).advanceTo(endFrame).result().noNameScore;
  }

  #pruningOf(name: SearchName): Pruning {
    const { spotting, grammar, narrow } = this.profile.pruning;
    if (name === 'fsg') return this.settings.search === name ? grammar : narrow;
    // Fillers do not keep step with the anynodes, so a lag behind those says nothing.
    return name === 'anynode' ? this.#afterEntrance(spotting) : { ...spotting, maxLag: Infinity };
  }

  #afterEntrance(pruning: Pruning): Pruning {
    return { ...pruning, maxLag: pruning.maxLag + this.settings.entrancePenalty };
  }

  #startSearch(name: SearchName, pruning = this.#pruningOf(name)): NameSearch {
    const { entryCount, silenceUnit } = this.graphs;
    const network = usesFillers(name) ? this.graphs.filler! : this.graphs[name];
    const isChecked = name === this.settings.search && this.settings.checks !== 'none';
    const tolerance = this.profile.matchTolerance;
    const watcher = isChecked ? new DegreeWatcher(network, { entryCount, silenceUnit, tolerance }) : undefined;
    return { name, network, watcher, decoder: this.#decoder({ network, pruning, watcher }) };
  }

  #decoder(search: Pick<Search, 'network'> & Partial<Search>): Decoder {
    const { pruning, entryEmphasis } = this.profile;
    const shared = { scores: this.scores, anynodes: this.#anynodes, maxNames: MAX_NAMES, entryEmphasis };
    return new Decoder({ ...shared, pruning: pruning.narrow, ...search });
  }

  #searchOnce(name: SearchName, network: Network, span: Span): LocatedMatch[] {
    const { narrow, plain } = this.profile.pruning;
    const pruning = name === 'fsg' ? narrow : this.#afterEntrance(plain);
    const decoder = this.#decoder({ network, pruning, startFrame: span.startFrame });
    return this.reader.read({ name, network, decoder, watcher: undefined }, span);
  }

  #favoured(matches: LocatedMatch[]): LocatedMatch[] {
    const { grammarBonus } = this.profile;
    return matches.map((match) => ({
      ...match,
      gain: match.gain + grammarBonus,
      grammarGain: match.grammarGain + grammarBonus,
    }));
  }
}
