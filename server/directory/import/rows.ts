import { createHash } from 'node:crypto';
import { InputError } from '../../errors.js';
import { findOverflow } from '../../table.js';
import { tidy } from '../check-entry.js';
import { ENTRY_ID, LIST_FIELDS, NUMBER_FIELDS, OPTIONAL_TEXT_FIELDS, type EntryField } from '../entry.js';
import { fold } from '../names.js';
import { readDestination, readFlag, readList } from './cells.js';
import { findColumns, type Column, type ColumnPlaces, type Mapping } from './columns.js';
import type { Sheet } from './sheet.js';

/** ADS_UF_ACCOUNTDISABLE. */
const ACCOUNT_DISABLED_BIT = 2;
const DEPARTED = /^(suspended|disabled|inactive|archived|deleted|terminated|left|former)$/i;
/** UTF-8 read as a one-byte code page, or a letter that a code page lacked. */
const GARBLED = /[ÃÂÅ][\u0080-\u00bf‚‰œ–]|\p{L}\?\p{L}|(^| )\?+\p{L}|\ufffd/u;

export interface ImportRow {
  number: number;
  id: string | null;
  name: string | null;
  /** Only those that the file has a column for, with null for a blank. */
  fields: Partial<Record<EntryField, string | string[] | null>>;
  source?: string;
  /** `inactive` says that the person is not to be listed; `faulty` says nothing about them. */
  skip?: { kind: 'inactive' | 'faulty'; reason: string };
  /** Whatever a faulty row holds that could tell whose it is. Never shown. */
  clues?: string[];
}

/** Undefined where the file has no such column. */
type CellOf = (column: Column) => string | undefined;

export function readRows(sheet: Sheet, mapping: Mapping, fileName: string) {
  const { headings } = sheet;
  if (sheet.rows.length === 0) throw new InputError(`${fileName}: there are no entries under the header`);
  const places = findColumns(headings, mapping, fileName);

  const readPlaces = Object.values(places).flat();
  const rows = sheet.rows.map(({ number, cells }): ImportRow => {
    const cellOf: CellOf = (column) => {
      const given = places[column]?.flatMap((place) => cells[place] ?? []);
      return given?.find(Boolean) ?? given?.[0];
    };
    if (sheet.format === 'csv' && readPlaces.some((place) => holdsWholeLine(cells[place] ?? '', headings))) {
      throw new InputError(`${fileName}:${number}: a stray quotation mark has joined this line to those above it`);
    }
    const overflow = findOverflow(cells as string[], headings);
    try {
      if (overflow) throw new InputError(overflow);
      return { number, ...readRow(cellOf, sheet, places) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const name = overflow ? null : nameOf(cellOf).slice(0, 100) || null;
      const clues = [...cells.flatMap((cell) => cell ?? []), name ?? '', readId(cellOf('id'), sheet) ?? ''];
      return { number, id: null, name, fields: {}, clues, skip: { kind: 'faulty', reason: error.message } };
    }
  });
  const columns = Object.entries(places).map(([column, found]) => [column, found.map((place) => headings[place]!)]);
  return { rows, columns: Object.fromEntries(columns) as Record<string, string[]> };
}

export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

function holdsWholeLine(cell: string, headings: string[]): boolean {
  return cell.includes('\n') && cell.split(/[,;\t|]/).length >= headings.length;
}

function readRow(cellOf: CellOf, sheet: Sheet, places: ColumnPlaces): Omit<ImportRow, 'number'> {
  const flag = (column: Column) => readFlag(cellOf(column) ?? '', sheet.headings[places[column]?.[0] ?? 0]!);
  const name = nameOf(cellOf);
  const id = readId(cellOf('id'), sheet);
  // Our own export holds only names that an admin has accepted, however odd they look.
  const isOwnExport = cellOf('source') !== undefined;
  const reason = findInactiveReason(cellOf, flag) ?? (isOwnExport ? undefined : findNonPerson(name));
  if (reason) return { id, name, fields: {}, skip: { kind: 'inactive', reason } };
  if (!name) throw new InputError('it has no name');
  if (!isOwnExport && GARBLED.test(name))
    throw new InputError('its name is garbled; save the file as UTF-8, or give its encoding');

  const fields: ImportRow['fields'] = { name };
  const take = (field: EntryField & Column, read: (cell: string) => string | string[]) => {
    const cell = cellOf(field);
    if (cell !== undefined) fields[field] = cell ? read(cell) : null;
  };
  for (const field of OPTIONAL_TEXT_FIELDS) take(field, tidy);
  for (const field of NUMBER_FIELDS) take(field, (cell) => readDestination(cell, field));
  for (const field of ['kind', 'visibility'] as const) take(field, (cell) => cell.toLowerCase());
  for (const field of LIST_FIELDS) take(field, readList);
  // Not "public" when false: a phone system's default must not undo an admin's hiding.
  if (cellOf('hidden') !== undefined) fields.visibility = flag('hidden') ? 'hidden' : (fields.visibility ?? null);
  const otherNames = otherNamesOf(cellOf, name);
  if (otherNames.length > 0) fields.aliases = [fields.aliases ?? [], otherNames].flat();
  return { id, name, fields, source: cellOf('source') };
}

function findInactiveReason(cellOf: CellOf, flag: (column: Column) => boolean | undefined) {
  const isDisabled = flag('enabled') === false || flag('disabled') === true;
  if (isDisabled || Number(cellOf('accountControl')) & ACCOUNT_DISABLED_BIT) return 'the account is disabled';
  if (DEPARTED.test(cellOf('status') ?? '')) return `its status is ${cellOf('status')!}`;
  return /^guest$/i.test(cellOf('userType') ?? '') ? 'it is a guest' : undefined;
}

function findNonPerson(name: string): string | undefined {
  if (/^(grand |sub)?totals?( *:.*| \d+)?$/i.test(name)) return 'it is a total';
  return name.startsWith('Example:') ? "it is the template's example" : undefined;
}

function nameOf(cellOf: CellOf): string {
  const [whole, first, last, suffix] = [cellOf('name'), cellOf('firstName'), cellOf('lastName'), cellOf('suffix')];
  // Beside "Surname" alone, "Name" is the first name.
  const isFirstName = whole && last && first === undefined && !fold(whole).includes(fold(last));
  if (whole && !isFirstName) return tidy(whole);
  return tidy([isFirstName ? whole : first, last, suffix].filter(Boolean).join(' '));
}

/** A nickname alone would catch everyone who asks for any Bob, so it gets the surname. */
function otherNamesOf(cellOf: CellOf, name: string): string[] {
  const [first, middle, last] = (['firstName', 'middleName', 'lastName'] as const).map((part) =>
    tidy(cellOf(part) ?? ''),
  );
  const surname = last || name.split(' ').at(-1)!;
  const nicknames = readList(cellOf('nicknames') ?? '').map((nick) =>
    nick.includes(' ') ? nick : `${nick} ${surname}`,
  );
  const hasMiddleName = first && last && /\p{L}{2}/u.test(middle!);
  return [...nicknames, ...(hasMiddleName ? [`${first} ${middle!} ${last}`] : [])].filter((other) => other !== name);
}

function readId(cell: string | undefined, { format }: Sheet): string | null {
  const id = cell?.replace(/^\{(.*)\}$/, '$1');
  if (!id) return null;
  // A card's UID may be any text, and its owner cannot be asked to change it.
  return format === 'vcard' && !ENTRY_ID.test(id) ? `card-${shortHash(id)}` : id;
}
