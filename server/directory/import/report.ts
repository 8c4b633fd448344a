import Type, { type Static } from 'typebox';
import { Count, entryReference, nullable, Text, Time } from '../../schema.js';
import { Entry } from '../entry.js';

const Row = Type.Integer({ description: 'The line or row of a table, or the number of a card or record, from 1.' });

export const ImportCounts = Type.Object({
  added: Count,
  changed: Count,
  removed: Count,
  unchanged: Count,
  skipped: Count,
});
export type ImportCounts = Static<typeof ImportCounts>;

export const ImportPreview = Type.Object({
  counts: ImportCounts,
  needsConfirmation: Type.Boolean({ description: 'It removes more than a fifth of the entries, or their numbers.' }),
  entries: Type.Array(Entry, { description: 'Every usable row, as its entry will be.' }),
  added: Type.Array(Type.Object({ row: Row, ...entryReference })),
  changed: Type.Array(
    Type.Object({
      row: Row,
      ...entryReference,
      fields: Type.Record(Text, Type.Object({ from: Type.Unknown(), to: Type.Unknown() })),
    }),
  ),
  removed: Type.Array(Type.Object({ row: nullable(Row), ...entryReference, reason: Text })),
  skipped: Type.Array(Type.Object({ row: Row, name: nullable(Text), reason: Text })),
  warnings: Type.Array(Type.Object({ row: nullable(Row), message: Text })),
});
export type ImportPreview = Static<typeof ImportPreview>;

export const ImportReport = Type.Object({
  id: nullable(Text, 'For undoing it. Null for a dry run, and when nothing changed.'),
  dryRun: Type.Boolean(),
  directoryVersion: Type.Integer({
    description: 'After the import. Give a dry run\'s as "ifVersion" to apply just what it showed.',
  }),
  format: Type.Enum(['csv', 'xlsx', 'vcard', 'json', 'ldap']),
  encoding: nullable(Text),
  columns: Type.Record(Text, Type.Array(Text), {
    description: 'The headings that were read, by what they were read as.',
  }),
  ...ImportPreview.properties,
});
export type ImportReport = Static<typeof ImportReport>;

export const ImportRecord = Type.Object({
  id: Text,
  at: Time,
  actor: Text,
  source: Text,
  counts: ImportCounts,
  undoneAt: nullable(Time),
});
export type ImportRecord = Static<typeof ImportRecord>;
