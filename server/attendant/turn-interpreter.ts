import type { Entry } from '../directory/entry.js';
import { fold } from '../directory/names.js';
import { waysToSay } from '../directory/spoken-forms.js';
import { groupBy } from '../group-by.js';
import type { Line } from '../lines/line.js';
import { confidenceInBest } from '../recognizer/end-of-turn.js';
import { totalConfidence, withEntries, type Recognition } from '../recognizer/recognition.js';
import type { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import type { GraphBuilder } from '../recognizer/workers/graph-builder.js';
import { traitOf } from './dialogue/namesakes.js';
import { expectsYesOrNo, groupOf, type Heard, type Step, type Trait, type Urgent } from './dialogue/state.js';
import type { Snapshot } from './directory-graphs.js';
import type { PhraseGraphs, Phrases } from './phrase-graphs.js';
import { FirstNames, hearAgain, type HeardTurn } from './second-hearing.js';

/**
 * What each kind of phrase needs: its confidence, and its score's lead over a name in the same stretch of speech. An
 * urgent phrase yields to a name that holds it, as "Emergency Planning" does.
 */
const NEEDS = {
  urgent: { confidence: 0.75, lead: -3 },
  answer: { confidence: 0.4, lead: -3 },
  extension: { confidence: 0.5, lead: 0 },
};
/** A name this likely is not also tried as a number or a command. */
const PLAIN_NAME_CONFIDENCE = 0.8;
/** Not the recognizer's decision, which doubts whatever follows "this is". */
const URGENT_DIAL_CONFIDENCE = 0.85;
/** A word as short as "fire" turns up in all kinds of speech, and counts for more if it is all that was said. */
const URGENT_SCORE = { toAsk: 4.5, toDial: 9 };
const ALONE_BONUS = 4;
/** Without "second one", its last word would choose the first. */
const CHOICES = ['first', 'second', 'third'].map((ordinal, index) => [`${index + 1}`, ordinal, `${ordinal} one`]);

export interface InterpreterServices {
  builder: Pick<GraphBuilder, 'build'>;
  phrases: PhraseGraphs;
  decoders: Pick<DecoderPool, 'recognizeClip'>;
}

interface Found<Item> {
  item: Item;
  isSure: boolean;
  confidence: number;
  /** It grows with every sound of the phrase that is heard. */
  score: number;
}

/** Works out what a turn means at one step of the dialogue, by searching it again against whatever is expected there. */
export class TurnInterpreter {
  readonly #services: InterpreterServices;
  readonly #extensions: Phrases<string>;
  readonly #urgent: Phrases<Urgent> | undefined;
  readonly #firstNames = new WeakMap<Entry[], FirstNames>();

  constructor(snapshot: Snapshot, line: Line, services: InterpreterServices) {
    this.#services = services;
    const urgent = line.urgent.flatMap(({ phrases, destination: extension }) => {
      return phrases.map((phrase) => ({ phrase, extension }));
    });
    this.#urgent = urgent.length > 0 ? services.phrases.of(urgent, ({ phrase }) => [phrase]) : undefined;
    this.#extensions = services.phrases.extensionsOf(snapshot.entries);
  }

  /** The graphs are built while the question is asked. */
  prepare(step: Step) {
    const { builder, phrases } = this.#services;
    const group = groupOf(step);
    const trait = step.name === 'narrowing' ? step.asked.at(-1) : undefined;
    const wantsFirstName = trait === 'firstName';
    if (wantsFirstName && !this.#firstNames.has(group)) this.#firstNames.set(group, new FirstNames(group, builder));
    const places = wantsFirstName ? [] : placesOf(group, trait === 'lastName' ? [trait] : ['department', 'site']);
    return {
      firstNames: wantsFirstName ? this.#firstNames.get(group) : undefined,
      places: places.length > 0 ? phrases.of(places, ({ name, entries }) => waysToSay(name, entries[0]!)) : undefined,
      commands: expectsYesOrNo({ step }) ? phrases.of([], () => []) : undefined,
      choices: step.name === 'listing' ? phrases.of(group, (_, index) => CHOICES[index]!) : undefined,
    };
  }

  async interpret(turn: HeardTurn, step: Step): Promise<Heard> {
    const { recognition } = turn;
    const { decoders } = this.#services;
    const urgent = await this.#find(this.#urgent, turn, NEEDS.urgent);
    if (urgent && urgent.score >= URGENT_SCORE.toAsk) {
      return {
        recognition,
        urgent: {
          ...urgent.item,
          isSure: urgent.confidence >= URGENT_DIAL_CONFIDENCE && urgent.score >= URGENT_SCORE.toDial,
        },
      };
    }
    if (recognition.command) return { recognition };

    const { firstNames, places, choices, commands } = this.prepare(step);
    if (firstNames) {
      const found = await firstNames.recognize(turn, decoders);
      // Among so few, a first name that is not listed easily passes for one that is.
      return {
        recognition: found !== recognition && found.decision === 'transfer' ? { ...found, decision: 'confirm' } : found,
      };
    }
    const isPlainName = confidenceInBest(recognition) >= PLAIN_NAME_CONFIDENCE;
    // "Raj Patel in Sales" is no answer about someone else's department.
    const asksForOther = isPlainName && !groupOf(step).includes(recognition.candidates[0]!.entry);
    const needs = { ...NEEDS.answer, anywhere: asksForOther };
    const place = await this.#find(places, turn, needs);
    if (place) return { recognition, inPlace: { ...place.item, isSure: place.isSure } };
    const choice = await this.#find(choices, turn, needs);
    if (choice) return { recognition, chosen: { name: choice.item.name, entry: choice.item, isSure: choice.isSure } };

    // Where a yes or no is due, it is listened for again with no names that it could be mistaken for.
    const command = commands && !isPlainName && (await hearAgain(turn, commands.graphs, decoders)).command;
    if (command) return { recognition: { ...recognition, command, decision: 'reject' } };

    const extension = await this.#find(isPlainName ? undefined : this.#extensions, turn, NEEDS.extension);
    if (extension) return { recognition, extension: extension.item };
    return { recognition, namesakes: recognition.namesakes[0] && recognition.namesakes };
  }

  async #find<Item>(
    phrases: Phrases<Item> | undefined,
    turn: HeardTurn,
    needs: { confidence: number; lead: number; anywhere?: boolean },
  ): Promise<Found<Item> | undefined> {
    if (!phrases?.items.length) return undefined;
    const found = withEntries(await hearAgain(turn, phrases.graphs, this.#services.decoders), phrases.items);
    const [best] = found.candidates;
    // Phrases that are much alike share the confidence between them.
    const confidence = totalConfidence(found);
    if (!best || found.decision === 'reject' || confidence < needs.confidence) return undefined;
    if (leadOverName(found, turn.recognition, needs.anywhere) < needs.lead) return undefined;
    const score = found.anynode?.score ?? -Infinity;
    const isAlone = found.fsg?.entry === best.entry && found.fsg.score >= score - 1;
    return {
      item: best.entry,
      score: score + (isAlone ? ALONE_BONUS : 0),
      isSure: found.decision === 'transfer',
      confidence,
    };
  }
}

/** The values that some of these entries have, and not all. */
function placesOf(group: Entry[], traits: Trait[]): { name: string; entries: Entry[] }[] {
  const pairs = group.flatMap((entry) =>
    traits.flatMap((trait) => traitOf(entry, trait) ?? []).map((name) => ({ name, entry })),
  );
  return [...groupBy(pairs, ({ name }) => fold(name)).values()]
    .map((same) => ({ name: same[0]!.name, entries: [...new Set(same.map(({ entry }) => entry))] }))
    .filter(({ entries }) => entries.length < group.length);
}

function leadOverName(phrase: Recognition<unknown>, names: Recognition<Entry>, anywhere = false): number {
  const [own, name] = [phrase.nameSpan, names.nameSpan];
  const overlaps = own && name && own.startMs < name.endMs && name.startMs < own.endMs;
  return (anywhere || overlaps) && phrase.anynode && names.anynode
    ? phrase.anynode.score - names.anynode.score
    : Infinity;
}
