import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkEntry } from '../../server/directory/check-entry.js';
import { exportDirectory } from '../../server/directory/export.js';
import { listImports, undoImport } from '../../server/directory/import/history.js';
import { deleteUnusedRecordings } from '../../server/directory/name-recordings.js';
import { seedDirectory } from '../../server/directory/seed.js';
import { tone } from '../support/audio.js';
import { scratchDirectory, staffCsv } from '../support/directory.js';
import { scratchFile, scratchFolder } from '../support/environment.js';
import { putthrough } from '../support/server.js';

const ids = (directory) =>
  directory
    .all()
    .map(({ id }) => id)
    .sort();

test.each([1, 3].flatMap((count) => ['', '\n'].flatMap((end) => [true, false].map((hasIds) => [count, end, hasIds]))))(
  '%i rows ending in %j, with ids %s, imported twice, change nothing the second time',
  async (count, end, hasIds) => {
    const { load, directory } = await scratchDirectory();
    const file = (hasIds ? staffCsv(count) : staffCsv(count).replace(/^\w+,/gm, '')) + end;
    const first = await load(file);
    expect([first.counts.added, directory.all().length]).toEqual([count, count]);
    expect(await load(file)).toMatchObject({
      id: null,
      directoryVersion: first.directoryVersion,
      counts: { unchanged: count },
    });
  },
);

test('a dry run says by row what would happen and why, and applying it does just that', async () => {
  const { load, directory } = await scratchDirectory();
  await load(staffCsv(12));
  const file = `${staffCsv(11).replace('1001', '2001').replace('1002', '4.1E+3')}\nnew,New Person,7\nnew,Twin,8\nx,Lee, Ann,9`;
  const dry = await load(file, { dryRun: true });
  expect(dry).toMatchObject({
    added: [{ row: 13, id: 'new' }],
    changed: [{ row: 3, id: 's1', fields: { extension: { from: '1001', to: '2001' } } }],
    removed: [{ id: 's11', reason: 'it is no longer listed' }],
    skipped: [
      { row: 4, name: 'Person 2', reason: expect.stringContaining('a spreadsheet has rounded it') },
      { row: 14, reason: 'the id new is used twice, first in row 13' },
      { row: 15, name: null, reason: expect.stringContaining('more cells than columns') },
    ],
  });
  expect(directory.version).toBe(dry.directoryVersion);

  const applied = await load(file, { ifVersion: dry.directoryVersion });
  expect({ ...applied, id: null, dryRun: true, directoryVersion: dry.directoryVersion }).toEqual(dry);
  expect([directory.get('s1').entry.extension, directory.get('s2').entry.extension]).toEqual(['2001', '1002']);
  await expect(load(file, { ifVersion: dry.directoryVersion })).rejects.toThrow('changed since the dry run');
});

test("an admin's aliases, pronunciations, recording, hiding and hand-set number outlast a re-import", async () => {
  const { load, change, directory } = await scratchDirectory();
  const header = 'id,name,extension,aliases,pronunciation,department,hidden\n';
  await load(`${header}a,Siobhan Lee,,Shiv Lee,,Sales,0`);
  await change('a', {
    extension: '7',
    aliases: ['Von Lee'],
    pronunciations: ['Siobhan=shi-VAWN'],
    visibility: 'hidden',
  });
  await directory.recordName('test', { id: 'a' }, tone(300, 500));
  const { warnings } = await load(`${header}a,Siobhan Park,,S Park,,,0`);
  expect(directory.get('a').entry).toMatchObject({
    ...{ name: 'Siobhan Park', extension: '7', department: null, visibility: 'hidden' },
    ...{ aliases: ['Von Lee', 'S Park'], pronunciations: ['Siobhan=shi-VAWN'] },
  });
  expect(await directory.recordedName('a')).toHaveLength(4000);
  expect(warnings).toMatchObject([{ row: 2, message: expect.stringContaining('it was Siobhan Lee') }]);
});

test('without ids a person keeps their entry at a new extension, and a newcomer inherits nothing with the old one', async () => {
  const { load, change, directory } = await scratchDirectory();
  const [{ id }] = (await load('name,extension\nAnn Lee,1')).entries;
  await change(id, { aliases: ['Annie Lee'] });
  await load('name,extension\nRaj Patel,1\nAnn Lee,2');
  expect(directory.all()).toMatchObject([
    { id, extension: '2', aliases: ['Annie Lee'] },
    { name: 'Raj Patel', aliases: [] },
  ]);
});

test('a leading zero that a spreadsheet dropped is not taken for a change', async () => {
  const { load, directory } = await scratchDirectory();
  await load('id,name,extension\na,Ann,0412\nb,Bob,5');
  const { skipped } = await load('id,name,extension\na,Ann,412\nb,Bob,5');
  expect([directory.get('a').entry.extension, skipped[0].reason]).toEqual([
    '0412',
    expect.stringContaining('0412 has become 412'),
  ]);
});

test('removing more than a fifth needs a yes, and a merge removes only those marked as gone', async () => {
  const { load, directory } = await scratchDirectory();
  await load(staffCsv(10));
  expect((await load(staffCsv(7), { dryRun: true })).needsConfirmation).toBe(true);
  await expect(load(staffCsv(7, () => 1))).rejects.toThrow('more than a fifth');
  await expect(load(staffCsv(10, () => ''))).rejects.toThrow('more than a fifth');
  expect(directory.all().filter(({ extension }) => extension > '1')).toHaveLength(10);
  expect((await load(staffCsv(8))).counts.removed).toBe(2);
  expect((await load('id,name,extension,enabled\ns7,Person 7,1007,false', { mode: 'merge' })).removed).toMatchObject([
    { id: 's7', row: 2 },
  ]);
  await load(staffCsv(1), { confirmRemoval: true });
  expect(ids(directory)).toEqual(['s0']);
});

test('an import leaves the entries of other sources alone, even one with the same id', async () => {
  const { load, directory } = await scratchDirectory();
  await directory.edit('test', [{ action: 'add', entry: { id: 'desk', name: 'Front Desk', extension: '9' } }]);
  await load('id,name,extension\n1,Ann Lee,1', { source: 'leeds' });
  const { skipped } = await load('id,name,extension\n1,Raj Patel,2\n2,Bo Chen,3', { source: 'york' });
  expect(skipped[0].reason).toBe('the id 1 belongs to Ann Lee, from the source "leeds"');
  expect(ids(directory)).toEqual(['1', '2', 'desk']);
});

test('the sample goes with the first import, needs no yes, and lends nothing to an entry with its id', async () => {
  const { load, database, directory } = await scratchDirectory();
  const entries = ['s0', 'x', 'y'].map((id) =>
    checkEntry({ id, name: 'Made Up', extension: '1', aliases: ['Maggie'] }),
  );
  await seedDirectory(database, async () => ({ entries, source: 'sample' }));
  const { id, counts } = await load(staffCsv(1));
  expect([counts.removed, directory.all()]).toMatchObject([3, [{ id: 's0', name: 'Person 0', aliases: [] }]]);
  await undoImport(database, id, { actor: 'test' });
  await directory.refresh();
  expect(directory.allStored()).toMatchObject(entries.map((entry) => ({ entry, source: 'sample' })));
});

test('an export with aliases, "Lee, Jr." and 0412 gives the same directory in an empty install, and no change in its own', async () => {
  const [own, empty] = [await scratchDirectory(), await scratchDirectory()];
  await own.load(staffCsv(2), { source: 'leeds' });
  await own.directory.edit('test', [
    { action: 'add', entry: { id: 'z', name: 'Lee, Jr.', extension: '0412', aliases: ['A; B', 'Junior Lee'] } },
  ]);
  const file = await exportDirectory(own.directory.allStored(), 'csv');
  await empty.load(file);
  const contents = ({ directory }) => directory.allStored().map(({ entry, source }) => ({ entry, source }));
  expect(contents(empty)).toEqual(contents(own));
  expect((await own.load(file)).id).toBeNull();
});

test('imports are undone in turn, recordings included, but not over a later edit unless it is kept', async () => {
  const { load, change, database, directory } = await scratchDirectory();
  const undo = (id, options) => undoImport(database, id, { actor: 'test', ...options }).then(() => directory.refresh());
  await load(staffCsv(6));
  await directory.recordName('test', { id: 's5' }, tone(300, 500));
  const second = await load(staffCsv(5, (index) => 2000 + index));
  const third = await load(staffCsv(5, (index) => 3000 + index));
  await deleteUnusedRecordings(database);
  await expect(undo(second.id)).rejects.toThrow('Undo later imports first');
  await undo(third.id);
  await change('s0', { extension: '42' });
  await expect(undo(second.id)).rejects.toThrow('among them s0');
  await undo(second.id, { keepLaterChanges: true });
  expect(directory.all().map(({ extension }) => extension)).toEqual(['42', '1001', '1002', '1003', '1004', '1005']);
  expect(await directory.recordedName('s5')).toHaveLength(4000);
  await expect(undo(second.id)).rejects.toThrow('undone already');
  expect((await listImports(database, { limit: 9, offset: 0 })).map(({ undoneAt }) => undoneAt !== null)).toEqual([
    true,
    true,
    false,
  ]);
});

test('a faulty pronunciation costs a warning, and not the entry', async () => {
  const { load } = await scratchDirectory();
  expect(await load('name,extension,pronunciation\nSiobhan Lee,1,shi-VAWN')).toMatchObject({
    entries: [{ name: 'Siobhan Lee', pronunciations: [] }],
    warnings: [{ row: 2, message: expect.stringContaining('"Siobhan=shi-VAWN"') }],
  });
});

test('the command line previews with no server and no data folder, and then applies and undoes', async () => {
  const settings = { DATA_DIR: join(scratchFolder(), 'data') };
  const file = scratchFile('staff.csv', 'Wer,Ext\nAnn Lee,0412\nBad,4/5');
  const run = (...flags) => putthrough(['import', file, '--column', 'name=Wer', ...flags], settings);
  expect(JSON.parse((await run('--dry-run', '--json')).stdout)).toMatchObject({
    entries: [{ id: expect.any(String), name: 'Ann Lee', extension: '0412' }],
    skipped: [{ row: 3 }],
    warnings: [],
  });
  expect(existsSync(settings.DATA_DIR)).toBe(false);

  const { stdout } = await run();
  expect(stdout).toMatch(/Added:\n {2}row 2: Ann Lee, 0412\n\nSkipped:\n {2}row 3: Bad: extension must be/);
  expect((await run()).stdout).toContain('1 unchanged');
  await putthrough(['undo-import', /undo-import (\S+)/.exec(stdout)[1]], settings);
  expect((await run('--dry-run')).stdout).toContain('1 added');
});
