import XLSX from '@e965/xlsx';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkEntry } from '../../server/directory/check-entry.js';
import { exportDirectory } from '../../server/directory/export.js';
import { preview } from '../support/directory.js';

describe.each(['csv', 'xlsx', 'json'])('an export as %s', (format) => {
  const roundTrip = async (entries) =>
    (
      await preview(
        await exportDirectory(
          entries.map((entry) => ({ entry, source: 'manual' })),
          format,
        ),
      )
    ).entries;

  test('reads back the same, whatever its entries hold', async () => {
    const text = fc
      .string({ unit: fc.constantFrom(...'aZü1 ,;|\\"\'=+-@.李'), maxLength: 8 })
      .chain((rest) => fc.constantFrom(`${rest}a`, `b${rest}`));
    const number = fc.constantFrom('0412', '+15555550100', '*7', 'sip:ann@example.com:5070;transport=tcp', null);
    const entry = fc.record({
      ...{
        name: fc.oneof(text, fc.constantFrom('Total', 'Who?s Who')),
        extension: number,
        fallback: number,
        aliases: fc.array(text, { maxLength: 3 }),
        formerNames: fc.array(text, { maxLength: 2 }),
      },
      ...{ firstName: fc.option(text), lastName: fc.option(text), department: fc.option(text), site: fc.option(text) },
      ...{ kind: fc.constantFrom('person', 'department'), visibility: fc.constantFrom('public', 'internal', 'hidden') },
      pronunciations: fc.subarray(['ann LEE', 'AE1 N / L IY1']),
    });
    const check = async (all) => {
      const entries = all.map((fields, index) => checkEntry({ id: `00${index}`, ...fields }));
      expect(await roundTrip(entries)).toEqual(entries);
    };
    await fc.assert(fc.asyncProperty(fc.array(entry, { minLength: 1, maxLength: 5 }), check), { numRuns: 200 });
  });
});

test('no cell of an export is a formula to a spreadsheet', async () => {
  const entry = checkEntry({ id: 'a', name: '=cmd|x', extension: '+15555550100', department: '@SUM(1)', site: '-1+1' });
  const csv = (await exportDirectory([{ entry, source: 'file' }], 'csv')).toString();
  expect(csv.match(/"'[=+@-]/g)).toHaveLength(4);
  const { Sheets } = XLSX.read(await exportDirectory([{ entry, source: 'file' }], 'xlsx'));
  expect([Sheets.Directory.B2.t, Sheets.Directory.B2.f]).toEqual(['s', undefined]);
});
