import { SAMPLES_PER_MS } from '../audio/samples.js';
import type { AcousticModel, FrameScores } from './acoustic/model.js';
import { chooseCommand } from './confidence/choose-command.js';
import { decide, isSure } from './confidence/decide.js';
import { passesChecks } from './confidence/degrees.js';
import { rank, type RankedMatch } from './confidence/rank.js';
import type { Command, ShortTurn } from './grammar/load-grammars.js';
import type { Graphs } from './graphs.js';
import { PROFILES, type Profile } from './profiles.js';
import type { Recognition } from './recognition.js';
import { usesFillers, type RecognizerSettings } from './settings.js';
import { speechOf } from './turn-audio.js';
import { TurnSearch, type LocatedMatch } from './turn-search.js';

const MAX_CANDIDATES = 5;
const MAX_COMMAND_MS = 4000;
/** A second name needs the first of these to cause a question, and the other to be the one offered first. */
const SECOND_NAME_CONFIDENCE = 0.2;
const LIKELY_CONFIDENCE = 0.8;

export interface TurnInProgress {
  /** A model that works frame by frame is searched at once, so that little is left for the end of the turn. */
  push(samples: Int16Array): void;
  /** Of all the audio so far. More may be pushed afterwards. */
  recognize(): Promise<Recognition>;
}

/** Samples in, ranked candidates and a decision out, against one version of the directory. */
export class Recognizer {
  readonly #model: AcousticModel;
  readonly #graphs: Graphs;
  readonly #settings: RecognizerSettings;
  readonly #profile: Profile;

  constructor(model: AcousticModel, graphs: Graphs, settings: RecognizerSettings) {
    this.#model = model;
    this.#graphs = graphs;
    this.#settings = settings;
    this.#profile = PROFILES[settings.model];
  }

  /** Takes a recording as one turn, however long its pauses. */
  recognizeClip(samples: Int16Array): Promise<Recognition> {
    const inProgress = this.startTurn();
    inProgress.push(speechOf(samples));
    return inProgress.recognize();
  }

  startTurn(): TurnInProgress {
    const scorer = this.#model.startTurn();
    let search: TurnSearch | undefined;
    let sampleCount = 0;
    const searchOver = (scores: FrameScores) =>
      search?.scores === scores ? search : (search = new TurnSearch(scores, this.#graphs, this.#settings));
    return {
      push(samples) {
        if (samples.length === 0) return;
        sampleCount += samples.length;
        const scores = scorer.push(samples);
        if (scores) searchOver(scores).catchUp();
      },
      recognize: async () => this.#interpret(searchOver(await scorer.settle()), sampleCount / SAMPLES_PER_MS),
    };
  }

  #interpret(search: TurnSearch, speechMs: number): Recognition {
    const chosen = this.#settings.search;
    const results = { anynode: search.names('anynode'), fsg: search.names('fsg') };
    const answering = usesFillers(chosen) ? search.names(chosen) : results[chosen];
    let ranked = rank(
      chosen === 'fsg' ? [] : answering,
      usesFillers(chosen) ? [] : results.fsg,
      this.#graphs.entryCount,
      this.#profile.grammarBonus,
    );

    const [best] = ranked;
    const located = answering[0]?.entry === best?.entry ? answering[0] : undefined;
    let isUnwanted = false;
    let command: Command | null = null;
    if (best && located && isSure(best)) {
      isUnwanted = this.#isUnwanted(search, located, results.fsg[0]);
      const second = this.#findSecondName(search, located);
      if (second)
        ranked = sharingConfidence(
          isUnwanted && second.confidence >= LIKELY_CONFIDENCE ? [second, best] : [best, second],
        );
    } else if (speechMs <= MAX_COMMAND_MS && (best?.confidence ?? 0) < this.#profile.nameBeatsCommandConfidence) {
      const commands = Object.entries(this.#graphs.commands);
      command = chooseCommand(
        commands.map(([name, network]) => ({ command: name as ShortTurn, misfit: search.misfitOf(network) })),
      );
    }

    const summary = ([match]: LocatedMatch[]) => (match ? { entry: match.entry, score: round(match.gain) } : null);
    return {
      decision:
        command || !passesChecks(answering[0]?.degrees, this.#settings)
          ? 'reject'
          : decide(ranked, { isOnlyFromFallback: !located, isUnwanted }),
      candidates: ranked
        .slice(0, MAX_CANDIDATES)
        .map(({ entry, confidence }) => ({ entry, confidence: round(confidence) })),
      anynode: summary(results.anynode),
      fsg: summary(results.fsg),
      command,
      speechMs,
      nameSpan: answering[0] ? search.inMilliseconds(answering[0], speechMs) : null,
    };
  }

  /** Whether the words around a name are more like "this is", "not" or "speaking" than like a request for it. */
  #isUnwanted(search: TurnSearch, name: LocatedMatch, request: LocatedMatch | undefined): boolean {
    const requestGain = request?.entry === name.entry ? request.gain - name.gain : -Infinity;
    const { before, after } = search.around(name);
    const { unwanted } = this.#graphs;
    const gain = Math.max(search.gainOf(unwanted.before, before), search.gainOf(unwanted.after, after));
    const { unwantedTolerance } = this.#profile;
    return gain >= Math.max(-unwantedTolerance, requestGain - unwantedTolerance / 2);
  }

  /** The network spots one name, but a caller may give their own as well as the one they want. */
  #findSecondName(search: TurnSearch, first: LocatedMatch): RankedMatch | undefined {
    const others = Object.values(search.around(first)).flatMap((span) => search.namesIn(span));
    const [second] = rank(others, [], this.#graphs.entryCount, 0);
    return second && second.entry !== first.entry && second.confidence >= SECOND_NAME_CONFIDENCE ? second : undefined;
  }
}

/** Both names were said, and the sound cannot tell which is wanted. */
function sharingConfidence(matches: RankedMatch[]): RankedMatch[] {
  return matches.map((match) => ({ ...match, confidence: 1 / matches.length }));
}

function round(value: number): number {
  return Math.round(value * 1e4) / 1e4;
}
