import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkEntry } from '../../server/directory/check-entry.js';
import { loadGrammars } from '../../server/recognizer/grammar/load-grammars.js';
import { shippedPath } from '../../server/shipped.js';
import { commandPhrases } from '../../server/tuning/command-phrases.js';
import { checkHealth } from '../../server/tuning/health.js';
import { ALIKE_DISTANCE, alikePairs, phoneDistance } from '../../server/tuning/phone-distance.js';
import { US } from '../support/directory.js';

test('each kind of trouble is found, and a sound entry is left alone', async () => {
  const entries = [
    ['Margaret Sullivan'],
    ['Ann Lee'],
    ['Lee, Ann'],
    ['Cathy Reader'],
    ['Kathy Reeder'],
    ['Tom Baxter'],
    ['Tim Baxter'],
    ['Oluwaseun Smith'],
    ['Jessica Hall', { aliases: ['Jess'] }],
    ['Operator'],
    ['Gordon Brown', { extension: null }],
    ['Helen Ford', { extension: '1' }],
    ['Victor Price', { extension: '1', fallback: '+19005550100' }],
  ].map(([name, fields], index) => checkEntry({ id: `e${index}`, name, extension: `20${index}`, ...fields }));
  const context = { dialPolicy: US, commandPhrases: commandPhrases(await loadGrammars(shippedPath('grammars'))) };
  expect(
    checkHealth(entries, context).map((found) => `${found.kind}: ${found.entries.map(({ name }) => name).join(' + ')}`),
  ).toEqual([
    'no-number: Gordon Brown',
    'barred-number: Victor Price',
    'duplicate: Ann Lee + Lee, Ann',
    'like-command: Jessica Hall',
    'like-command: Operator',
    'sound-alike: Cathy Reader + Kathy Reeder',
    'sound-alike: Tom Baxter + Tim Baxter',
    'shared-number: Helen Ford + Victor Price',
    'guessed-pronunciation: Oluwaseun Smith',
  ]);
});

test('the buckets find the same pairs as comparing every sound with every other', () => {
  const sound = fc.array(fc.constantFrom('AA', 'IY', 'T', 'D', 'L', 'S'), { minLength: 1, maxLength: 5 });
  const check = (sounds) => {
    const items = sounds.map((phones, index) => ({ index, sounds: [phones] }));
    const all = sounds.flatMap((a, i) =>
      sounds.flatMap((b, j) => (i < j && phoneDistance(a, b) <= ALIKE_DISTANCE ? `${i}-${j}` : [])),
    );
    expect([...alikePairs(items)].map(([a, b]) => `${a.index}-${b.index}`).sort()).toEqual(all.sort());
  };
  fc.assert(fc.property(fc.array(sound, { maxLength: 30, size: 'max' }), check));
});
