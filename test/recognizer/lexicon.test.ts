import { dictionary } from 'cmu-pronouncing-dictionary';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arpabetOf } from '../../server/lexicon/cmudict.js';
import { pronounce } from '../../server/lexicon/pronounce.js';
import { LearnedSpelling, learnSpelling } from '../../server/lexicon/spelling/learned-spelling.js';
import { spokenWords } from '../../server/lexicon/words.js';

const spoken = (text) => pronounce(text).map(({ words }) => words.map((phones) => phones.join(' ')).join(' / '));

test('CMUdict gives every pronunciation of a word', () => {
  expect(spoken('Ng')).toEqual(['EH NG', 'IH NG']);
});

test('accents, hyphens, digits and acronyms are spoken', () => {
  expect(spokenWords('Émond-Łukasik O’Brien & Ward 42')).toEqual([
    'Emond',
    'Lukasik',
    "O'Brien",
    'and',
    'Ward',
    'forty',
    'two',
  ]);
  expect(spoken('IT')).toContain('AY T IY');
});

test.each([
  ['Room 101', 'R UW M / W AH N OW W AH N'],
  ['Ward 400', 'W AO R D / F AO R HH AH N D R AH D'],
  ['3rd Floor', 'TH ER D / F L AO R'],
  ['Prof. J. Lee', 'P R AH F EH S ER / JH EY / L IY'],
  ['Tulele', 'T UW L EH L EY'],
  ['Ximena', 'HH IY M EH N AH'],
  ['Xiaoming', 'SH Y AW M IH NG'],
  ['Nguyen', 'W IH N'],
  ['Lakshmi', 'L AH K SH M IY'],
  ['Grzegorz', 'G ZH EH G AO ZH'],
  ['Khadija', 'K AA D IY JH AH'],
  ['Niamh', 'N IY V'],
  ['Caoimhe', 'K IY V AH'],
  ['Oluwaseun', 'OW L UW W AA SH EY UW N'],
])('%s may be said as %s', (text, phones) => {
  expect(spoken(text)).toContain(phones);
});

test('guesses come likeliest first, weighed against the best', () => {
  const scores = pronounce('Trilok Mediwake').map(({ score }) => score);
  expect(scores.length).toBeGreaterThan(3);
  expect([scores[0], scores]).toEqual([0, scores.toSorted((a, b) => b - a)]);
});

test('a regular spelling is learned whole, with its silent letters and double phones', () => {
  const sounds = { a: ['A'], x: ['K', 'S'], h: [], t: ['T'], o: ['O'] };
  const word = fc.array(fc.constantFrom('ta', 'to', 'tha', 'xo', 'xa', 'a'), { minLength: 2, maxLength: 5 });
  const soundOf = (text) => [...text].flatMap((letter) => sounds[letter]);
  const texts = word.map((syllables) => syllables.join(''));
  const spelling = new LearnedSpelling(learnSpelling(fc.sample(texts, 300).map((text) => [text, soundOf(text)])));
  const check = (text) => {
    const guesses = spelling.guess(text);
    expect(guesses[0].phones).toEqual(soundOf(text));
    expect(guesses.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1);
  };
  fc.assert(fc.property(texts, check), { seed: 5 });
});

test('no text with a letter or digit is left without a pronunciation', () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.stringMatching(/^[a-z']{1,9}$/),
    fc.constantFrom('constructor', '__proto__', '王小明'),
  );
  const check = (name) => {
    fc.pre(spokenWords(name).length > 0);
    const pronunciations = pronounce(name);
    expect(pronunciations.length).toBeGreaterThan(0);
    expect(pronunciations.flatMap(({ words }) => words).filter((phones) => phones.length === 0)).toEqual([]);
  };
  fc.assert(fc.property(text, check), { numRuns: 1000 });
});

test('only the start of an endless word is said', () => {
  expect(spoken('na'.repeat(10_000))).toEqual(spoken('na'.repeat(20)));
});

test('a word in braces is taken as phones', () => {
  expect(spoken('{SH AH0 V AO1 N} Smith')).toEqual(['SH AH V AO N / S M IH TH']);
});

test('every word of CMUdict is found in the form that the build writes, and nothing beside them', () => {
  const lost = Object.keys(dictionary).filter((key) => arpabetOf(key) !== dictionary[key].split('#')[0].trim());
  expect(lost).toEqual([]);
  expect(['', '!', 'smit h', 'smith(9)', 'constructor()', 'zzzz', '王'].filter(arpabetOf)).toEqual([]);
});
