import { listedWords, pronounce } from '../../lexicon/pronounce.js';
import type { FrameScores } from '../../recognizer/acoustic/model.js';
import type { Match } from '../../recognizer/confidence/calibration.js';
import { bestOfEach } from '../../recognizer/confidence/rank.js';
import { phoneDistance } from '../phone-distance.js';

const DIRECTORY_SIZES = [5, 30, 240, 240, 2000, 20_000];
const NAMES_A_SIZE = 240;
const SAID_SHARE = 0.8;
/** One unlisted name in this many has a listed one that is as near as "Mary Stone" is to "Mary Jones". */
const NEAR_MISS_EVERY = 5;
const NEAR_MISS_DISTANCES = [2, 2.5];

export interface NamedClip {
  /** Two words. */
  name: string;
  scores: FrameScores;
}

/** Gives a function that searches a clip for the names of one directory. */
export type SearchFor = (names: string[]) => (scores: FrameScores) => Match[];

export interface Trial {
  /** The directory lists the name that was said, or only shares its words, or has nothing to do with it. */
  kind: 'listed' | 'lookAlike' | 'other';
  entryCount: number;
  matches: Match[];
  /** Where among the matches the name that was said is, or -1. */
  place: number;
}

/** Tries the clips against made-up directories of every size. */
export function runTrials(clips: NamedClip[], searchFor: SearchFor): Trial[] {
  const allNames = [...new Set(clips.map(({ name }) => name))];
  const groupCount = Math.max(2, Math.round(allNames.length / NAMES_A_SIZE));
  const groupOf = (number: number) => allNames.filter((_, index) => index % groupCount === number % groupCount);
  const nearMissOf = nearMisses();

  function against(directory: string[], cases: [Trial['kind'], string[]][]): Trial[] {
    const search = searchFor(directory);
    return cases.flatMap(([kind, names]) =>
      clips.flatMap(({ name, scores }) => {
        const matches = names.includes(name) ? bestOfEach(search(scores)) : [];
        const place = matches.findIndex(({ entry }) => directory[entry] === name);
        return matches.length > 0 ? { kind, entryCount: directory.length, matches, place } : [];
      }),
    );
  }

  return DIRECTORY_SIZES.flatMap((size, number) => {
    const saidCount = Math.ceil(SAID_SHARE * size);
    const [group, strangers] = [groupOf(number), groupOf(number + 1)];
    return Array.from({ length: Math.ceil(group.length / saidCount) }, (_, part) => {
      const [start, end] = [part * saidCount, (part + 1) * saidCount];
      const said = group.slice(start, end);
      const near = said.flatMap((name, index) => ((start + index) % NEAR_MISS_EVERY ? [] : nearMissOf(name)));
      return [
        ...against(
          [...said, ...recombined(said, size - said.length)],
          [
            ['listed', said],
            ['other', strangers.slice(start, end)],
          ],
        ),
        ...against([...near, ...recombined(said, size - near.length)], [['lookAlike', said]]),
      ];
    }).flat();
  });
}

/** The first word of each name with the last word of others. */
function recombined(names: string[], count: number): string[] {
  const words = names.map((name) => name.split(' '));
  return Array.from({ length: Math.min(count, names.length * (names.length - 1)) }, (_, index) => {
    const [first, shift] = [index % names.length, 1 + Math.floor(index / names.length)];
    return `${words[first]![0]!} ${words[(first + shift) % names.length]![1]!}`;
  });
}

/** Gives a name with its last word changed for a dictionary word that sounds much like it, if there is one. */
function nearMisses(): (name: string) => string[] {
  const dictionary = listedWords();
  return (name) => {
    const [first, last] = name.split(' ');
    const phones = pronounce(last!)[0]?.words.flat() ?? [];
    const found = dictionary.find(
      ([, other]) => other.length === phones.length && NEAR_MISS_DISTANCES.includes(phoneDistance(phones, other)),
    );
    return found ? [`${first!} ${found[0]}`] : [];
  };
}
