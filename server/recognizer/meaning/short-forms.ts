import type { LocatedMatch } from '../match-reader.js';
import type { TurnSearch } from '../turn-search.js';
import { partAt, type PartKind } from './part-table.js';

/*
 * The name networks hold written names only. Other ways to ask for someone are put together here from parts of names,
 * each at a cost, so that none wins over a written name which fits as well.
 */

type Kind = PartKind | 'name';

const ALONE_COSTS: Partial<Record<Kind, number>> = { surname: 2, firstName: 3, nickname: 4 };
/** Silence or "um" that fits worse than this is other words. */
const MIN_HESITATION_GAIN = -10;
const PAIR_COSTS: Partial<Record<`${Kind} ${Kind}`, number>> = {
  // Without the middle name or the title that the entry has.
  'firstName surname': 1,
  'nickname surname': 2,
  'surname firstName': 3,
  'name department': 0,
  'department name': 2,
  'surname department': 2,
  'firstName department': 2,
  'nickname department': 3,
};
/** Room for a pause, or for "from the". */
const MAX_GAP_MS = 800;
/** A short word turns up in all kinds of speech. */
const MIN_PART_GAIN = -1;
const MAX_LISTED_NAMESAKES = 5;

export interface Request extends LocatedMatch {
  /** The caller did not say a name as the directory has it. */
  isInferred?: boolean;
  /** All the entries that what was said fits, if there are several. */
  namesakes?: number[];
}

interface Heard {
  match: LocatedMatch;
  kind: Kind;
  entries: ArrayLike<number> & Iterable<number>;
}

export class ShortForms {
  readonly #search: TurnSearch;

  constructor(search: TurnSearch) {
    this.#search = search;
  }

  /** "Doctor Patel". The grammar has to account for the rest of the turn. */
  alone(): Request[] {
    return this.#search.partsByGrammar().flatMap((match) => {
      const { kind, isOrdinaryWord, entries } = partAt(this.#search.graphs.parts.table, match.entry);
      const cost = ALONE_COSTS[kind];
      if (cost === undefined || (isOrdinaryWord && !this.#followsWords(match))) return [];
      // Half a word says little. What matters more is that the words before it are no first name.
      const weakerHalfGain = Math.min(match.weakerHalfGain + match.grammarGain / 2, 2 * match.grammarGain);
      return forEach([...entries], { ...match, gain: match.gain - cost, weakerHalfGain, isInferred: true });
    });
  }

  /** "Bill" is a name in "can I speak to Bill", and hardly one alone. */
  #followsWords(match: LocatedMatch): boolean {
    const search = this.#search;
    return search.gainOf(search.graphs.commands.hesitation, search.around(match).before) < MIN_HESITATION_GAIN;
  }

  /** "Lee, Ann", "Bob Patel" and "Chen in radiology", among any other speech. */
  inPairs(): Request[] {
    // Anynodes would blur what another search can do, and without a second look most pairs are false.
    if (this.#search.settings.search !== 'anynode' || !this.#search.scores.fit) return [];
    const parts = this.#parts(this.#search.partsIn(this.#search.whole));
    return parts[0] ? this.#pair(parts, this.#partsAround(parts[0].match)) : [];
  }

  /** "Ann Lee in radiology", where either the person or the department may be the best of the whole names. */
  withDepartment(names: LocatedMatch[], namesAround: LocatedMatch[]): Request[] {
    const [best] = names;
    if (!best) return [];
    const asHeard = (match: LocatedMatch): Heard => ({ match, kind: 'name', entries: [match.entry] });
    const around = [...this.#partsAround(best), ...namesAround.map(asHeard)];
    if (around.length === 0) return [];
    return this.#pair([...names.map(asHeard), ...this.#parts(this.#search.partsIn(best))], around);
  }

  #partsAround(match: LocatedMatch): Heard[] {
    return this.#parts(Object.values(this.#search.around(match)).flatMap((span) => this.#search.partsIn(span)));
  }

  #parts(matches: LocatedMatch[]): Heard[] {
    const plain = matches.filter(({ gain }) => gain >= MIN_PART_GAIN);
    return plain.map((match) => ({ match, ...partAt(this.#search.graphs.parts.table, match.entry) }));
  }

  #pair(some: Heard[], others: Heard[]): Request[] {
    const { scores } = this.#search;
    return some.flatMap((one) =>
      others.flatMap((other) => {
        const [first, second] = one.match.startFrame < other.match.startFrame ? [one, other] : [other, one];
        const cost = PAIR_COSTS[`${first.kind} ${second.kind}`];
        const gapMs = scores.msAt(second.match.startFrame) - scores.msAt(first.match.endFrame);
        if (cost === undefined || gapMs < 0 || gapMs > MAX_GAP_MS) return [];
        const ofSecond = new Set(second.entries);
        const entries = [...first.entries].filter((entry) => ofSecond.has(entry));
        return forEach(entries, this.#joined(first, second, cost));
      }),
    );
  }

  #joined(first: Heard, second: Heard, cost: number): Request {
    const [a, b] = [first.match, second.match];
    const span = { startFrame: a.startFrame, endFrame: b.endFrame };
    // Each has paid to start a name.
    const entrancePenalty = this.#search.settings.entrancePenalty * this.#search.profile.gainScale;
    const gain = a.gain + b.gain + entrancePenalty - cost;
    const name = [first, second].find(({ kind }) => kind === 'name');
    // The right department does not make up for a wrong surname, so the name's halves stay as they are.
    if (name) return { ...name.match, ...span, gain, nameGain: name.match.gain };

    // The two words of a name have nothing between them, and so can be looked at as one.
    const { reader, whole } = this.#search;
    const asOne = second.kind === 'department' ? undefined : reader.secondLook([...a.units, ...b.units], span, whole);
    const fit = asOne ?? {
      gain: gain + entrancePenalty + cost,
      misfit: a.misfit + b.misfit,
      weakerHalfGain: Math.min(a.gain, b.gain),
      worseHalfMisfit: Math.max(a.misfit, b.misfit),
    };
    const weakerHalfGain = fit.weakerHalfGain - cost;
    return { ...a, ...span, ...fit, gain: fit.gain - entrancePenalty - cost, weakerHalfGain, isInferred: true };
  }
}

function forEach(entries: number[], request: Request): Request[] {
  const namesakes = entries.length > 1 ? entries : undefined;
  return entries.slice(0, MAX_LISTED_NAMESAKES).map((entry) => ({ ...request, entry, namesakes }));
}
