import { beforeAll, expect, test } from 'vitest';
import { recognizerFor } from '../../server/cli/file-recognizer.js';
import { readSettings } from '../../server/cli/settings.js';
import { readDirectoryFile } from '../../server/directory/directory-file.js';
import { checkEntry } from '../../server/directory/check-entry.js';
import { NeuralModel } from '../../server/recognizer/acoustic/neural/neural-model.js';
import { shippedPath } from '../../server/shipped.js';
import { suggestPronunciations } from '../../server/tuning/suggest-pronunciations.js';
import { silence, speech } from '../support/audio.js';

// All speech is synthetic.

const person = (name, fields) => checkEntry({ id: name.replace(/\W/g, ''), name, extension: '1', ...fields });
const ADDED = [
  person('Robert Kendrick', { formerNames: ['Montgomery'] }),
  person('Bill Hartley'),
  person('Will Yu'),
  person('Mark Price'),
  person('Helen Chen', { department: 'Radiology' }),
  person('Radiology', { kind: 'department' }),
  person('Dr. Amelia Jane Thornberry'),
];
let model, recognize;

const recognizerOf = async (entries) => (await recognizerFor(entries, readSettings({})))(model);

beforeAll(async () => {
  model = await NeuralModel.load();
  recognize = await recognizerOf([...(await readDirectoryFile(shippedPath('directory/sample.csv'))), ...ADDED]);
});

async function hear(text) {
  const { decision, candidates, namesakes } = await recognize(await speech(text));
  const [best, second] = candidates.map(({ entry }) => entry);
  return { decision, name: best?.name, department: best?.department, second: second?.name, namesakes };
}

test.each([
  ['Sullivan, Margaret', 'Margaret Sullivan'],
  ['Whitlock', 'Dana Whitlock'],
  ['doctor Thornberry', 'Dr. Amelia Jane Thornberry'],
  ['Amelia Thornberry', 'Dr. Amelia Jane Thornberry'],
  ['can I speak to Tabitha', 'Tabitha Vickers'],
  ['can I speak to Bill', 'Bill Hartley'],
  ['Bobby Kendrick', 'Robert Kendrick'],
  ['somebody told me that Bob Kendrick has my order', 'Robert Kendrick'],
  ['missus Montgomery', 'Robert Kendrick'],
  ['Chen in radiology', 'Helen Chen'],
  ['I had a call from Helen in radiology', 'Helen Chen'],
])('"%s" is no written name, so %s is confirmed', async (text, name) => {
  expect(await hear(text)).toMatchObject({ decision: 'confirm', name, namesakes: [] });
});

test.each([
  ['Helen Chen in radiology', 'Helen Chen', 'Radiology'],
  ['Maria Garcia in legal', 'Maria Garcia', 'Legal'],
  ['Maria Garcia from customer service', 'Maria Garcia', 'Customer Service'],
  ['radiology please', 'Radiology', null],
  ['Robert Montgomery', 'Robert Kendrick', null],
  ['Mark Price', 'Mark Price', null],
])('"%s" is put through', async (text, name, department) => {
  expect(await hear(text)).toMatchObject({ decision: 'transfer', name, department });
});

test('a shared surname gives all who bear it', async () => {
  const { decision, namesakes } = await hear('mister Patel please');
  expect([decision, namesakes.map(({ name }) => name)]).toEqual([
    'clarify',
    ['Raj Patel', 'Priya Patel', 'Anjali Patel'],
  ]);
});

test.each(['bill', 'I want to pay my bill', 'mark it as urgent', 'what is the price'])(
  '"%s" is no short form',
  async (text) => {
    const { decision, name } = await hear(text);
    expect(decision === 'reject' ? 'nobody' : name).not.toMatch(/Bill|Mark Price/);
  },
);

test('a name of ordinary words needs a question unless it is asked for', async () => {
  expect((await hear('will you send it today')).decision).not.toBe('transfer');
  expect((await hear('they said to mark price changes in red')).decision).not.toBe('transfer');
});

test.each([
  'this is Gordon Smith, calling for Dana Whitlock',
  'not Gordon Smith, Dana Whitlock',
  'Dana Whitlock, not Gordon Smith',
  'Gordon Smith speaking, I need Dana Whitlock',
])('in "%s" the words around the names choose, and the caller is asked', async (text) => {
  expect(await hear(text)).toMatchObject({ decision: 'confirm', name: 'Dana Whitlock', second: 'Gordon Smith' });
});

test.each(['Gordon Fanshaw', 'I would like to speak to Gordon Fanshaw about my order'])(
  'a pronunciation learned from "%s" makes another recording likely',
  async (text) => {
    const entry = person('Gordon Featherstonehaugh');
    const pronunciations = await suggestPronunciations(entry, await speech(text), model);
    expect(pronunciations).toEqual([expect.stringMatching(/^Featherstonehaugh=F /)]);
    const again = await speech('Gordon Fanshaw please');
    const confidenceFor = async (version) => (await (await recognizerOf([version]))(again)).candidates[0].confidence;
    expect(await confidenceFor(entry)).toBeLessThan(0.3);
    expect(await confidenceFor(checkEntry({ ...entry, pronunciations }))).toBeGreaterThan(0.7);
  },
);

test('nothing is learned from a name said as it is spelt, and silence is refused', async () => {
  const entry = person('Smith, Gordon');
  expect(await suggestPronunciations(entry, await speech('Gordon Smith'), model)).toEqual([]);
  await expect(suggestPronunciations(entry, silence(1000), model)).rejects.toThrow('too little speech');
});
