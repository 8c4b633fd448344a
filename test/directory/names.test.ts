import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkEntry } from '../../server/directory/check-entry.js';
import { nameParts } from '../../server/directory/names.js';
import { guessedWords, soundsOf } from '../../server/directory/sounds.js';
import { announcedName, spokenForms } from '../../server/directory/spoken-forms.js';
import { InputError } from '../../server/errors.js';

const entry = (name, fields) => checkEntry({ id: 'a', name, extension: '1', ...fields });

test.each([
  ['Siobhan=shi-VAWN', "{SH IH0 V AO1 N} O'Brien"],
  ['siobhan=SH AH0 V AO1 N', "{SH AH0 V AO1 N} O'Brien"],
  ['Siobhan=Shivawn', "Shivawn O'Brien"],
  ['shuh-VON oh-BRY-uhn', '{SH AH0 V AA1 N} {OW0 B R AY1 AH0 N}'],
  ['SH AH V AO N / OW B R AY AH N', '{SH AH V AO N} {OW B R AY AH N}'],
  ["O'Brien=yoh-KATE-ee", 'Siobhan {Y OW0 K EY1 T IY0}'],
])('the pronunciation %s is said as %s, and listened for beside the spelling', (pronunciation, said) => {
  const siobhan = entry("Siobhan O'Brien", { pronunciations: [pronunciation] });
  expect([announcedName(siobhan), spokenForms(siobhan)]).toEqual([said, [said, "Siobhan O'Brien"]]);
});

test.each([
  ['shi-VAWN', 'one word of several'],
  ['Sioban=shi-VAWN', 'not one word of'],
  ['Siobhan=<break/>', 'neither ARPAbet nor a respelling'],
])('the pronunciation %s is refused', (pronunciation, message) => {
  expect(() => entry("Siobhan O'Brien", { pronunciations: [pronunciation] })).toThrow(message);
});

test('any pronunciation is refused, or gives every word a sound', () => {
  const check = (text) => {
    try {
      const forms = spokenForms(entry('Ann', { pronunciations: [text] }));
      return forms.every((form) => soundsOf(form).length > 0 && soundsOf(form).every((phones) => phones.length > 0));
    } catch (error) {
      return error instanceof InputError;
    }
  };
  fc.assert(fc.property(fc.string({ unit: fc.constantFrom(..."aeyHSN -=/'{}1é李", 'Ann=', 'AH0') }), check), {
    numRuns: 5000,
  });
});

test('a former surname is listened for with the first name, and a formal name in spoken order', () => {
  expect(spokenForms(entry('Ann Lee', { formerNames: ['Park'] }))).toEqual(['Ann Lee', 'Ann Park']);
  expect(spokenForms(entry('Lee, Ann (Sales)', { firstName: 'Ann', lastName: 'Lee' }))).toContain('Ann Lee');
});

test.each(['Ann Lee', 'Lee, Ann', 'Dr. Ann B. Lee, Jr.', 'Ann Lee (Sales)'])('%s is Ann, of the Lees', (name) => {
  expect(nameParts(entry(name))).toEqual({ first: 'Ann', last: 'Lee' });
});

test('a word is marked as guessed until an admin gives its sound', () => {
  expect(guessedWords(entry('Oluwaseun Smith'))).toEqual(['Oluwaseun']);
  expect(guessedWords(entry('Oluwaseun Smith', { pronunciations: ['Oluwaseun=oh-loo-wah-SHAY-oon'] }))).toEqual([]);
});
