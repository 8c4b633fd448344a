import { Framer, SAMPLES_PER_MS } from '../audio/samples.js';
import type { AcousticModel } from './acoustic/model.js';
import { chooseCommand } from './confidence/choose-command.js';
import { decide, isSure } from './confidence/decide.js';
import { rank, type RankedMatch } from './confidence/rank.js';
import type { Command, ShortTurn } from './grammar/load-grammars.js';
import type { Graphs } from './graphs.js';
import type { Recognition } from './recognition.js';
import type { RecognizerSettings } from './settings.js';
import { TurnAudio } from './turn-audio.js';
import { TurnSearch, type LocatedMatch } from './turn-search.js';

const MAX_CANDIDATES = 5;
const MAX_COMMAND_MS = 4000;
const SECOND_NAME_CONFIDENCE = 0.2;
/** "This is" need only fit nearly as well as its rivals, since all it causes is a question. */
const UNWANTED_TOLERANCE = 6;

/** Samples in, ranked candidates and a decision out, against one version of the directory. */
export class Recognizer {
  readonly #model: AcousticModel;
  readonly #graphs: Graphs;
  readonly #settings: RecognizerSettings;

  constructor(model: AcousticModel, graphs: Graphs, settings: RecognizerSettings) {
    this.#model = model;
    this.#graphs = graphs;
    this.#settings = settings;
  }

  /** Takes a recording as one turn, however long its pauses. */
  recognizeClip(samples: Int16Array): Promise<Recognition> {
    const turn = new TurnAudio();
    for (const frame of new Framer().push(samples)) turn.add(frame);
    return this.recognize(turn);
  }

  async recognize(turn: TurnAudio): Promise<Recognition> {
    const samples = turn.samples();
    const search = new TurnSearch(await this.#model.score(samples), this.#graphs, this.#settings);
    const results = { anynode: search.names('anynode'), fsg: search.names('fsg') };
    const answering = results[this.#settings.search];
    const spotted = this.#settings.search === 'anynode' ? results.anynode : [];
    let ranked = rank(spotted, results.fsg, this.#graphs.entryCount);

    const [best] = ranked;
    const located = answering[0]?.entry === best?.entry ? answering[0] : undefined;
    let isUnwanted = false;
    let command: Command | null = null;
    if (best && located && isSure(best)) {
      isUnwanted = this.#isUnwanted(search, located, results.fsg[0]);
      const second = this.#findSecondName(search, located);
      if (second) ranked = sharingConfidence(isUnwanted ? [second, best] : [best, second]);
    } else if (samples.length <= MAX_COMMAND_MS * SAMPLES_PER_MS) {
      const commands = Object.entries(this.#graphs.commands);
      command = chooseCommand(
        commands.map(([name, network]) => ({ command: name as ShortTurn, misfit: search.misfitOf(network) })),
        best,
      );
    }

    const summary = ([match]: LocatedMatch[]) => (match ? { entry: match.entry, score: round(match.gain) } : null);
    return {
      decision: command ? 'reject' : decide(ranked, { isOnlyFromFallback: !located, isUnwanted }),
      candidates: ranked
        .slice(0, MAX_CANDIDATES)
        .map(({ entry, confidence }) => ({ entry, confidence: round(confidence) })),
      anynode: summary(results.anynode),
      fsg: summary(results.fsg),
      command,
      speechMs: samples.length / SAMPLES_PER_MS,
      nameSpan: answering[0] ? search.inMilliseconds(answering[0], samples.length / SAMPLES_PER_MS) : null,
    };
  }

  /** Whether the words around a name are more like "this is", "not" or "speaking" than like a request for it. */
  #isUnwanted(search: TurnSearch, name: LocatedMatch, request: LocatedMatch | undefined): boolean {
    const requestGain = request?.entry === name.entry ? request.gain - name.gain : -Infinity;
    const { before, after } = search.around(name);
    const { unwanted } = this.#graphs;
    const gain = Math.max(search.gainOf(unwanted.before, before), search.gainOf(unwanted.after, after));
    return gain >= Math.max(-UNWANTED_TOLERANCE, requestGain - UNWANTED_TOLERANCE / 2);
  }

  /** The network spots one name, but a caller may give their own as well as the one they want. */
  #findSecondName(search: TurnSearch, first: LocatedMatch): RankedMatch | undefined {
    const others = Object.values(search.around(first)).flatMap((span) => search.namesIn(span));
    const [second] = rank(others, [], this.#graphs.entryCount);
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
