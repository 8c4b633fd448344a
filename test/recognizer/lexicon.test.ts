import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pronounce } from '../../server/lexicon/pronounce.js';
import { spokenWords } from '../../server/lexicon/words.js';

const spoken = (text) => pronounce(text).map((words) => words.map((phones) => phones.join(' ')).join(' / '));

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

test('a word in no dictionary is guessed, in a continental reading too', () => {
  expect(spoken('Tulele')).toContain('T UW L EH L EH');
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
    expect(pronunciations.flat().filter((phones) => phones.length === 0)).toEqual([]);
  };
  fc.assert(fc.property(text, check), { numRuns: 1000 });
});

test('a word in braces is taken as phones', () => {
  expect(spoken('{SH AH0 V AO1 N} Smith')).toEqual(['SH AH V AO N / S M IH TH']);
});
