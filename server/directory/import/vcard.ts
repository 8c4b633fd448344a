import ICAL from 'ical.js';
import { InputError } from '../../errors.js';
import { formatList } from './cells.js';

/** RFC 7095 section 3.3. */
type Property = [name: string, parameters: Record<string, string | string[] | undefined>, type: string, ...Value[]];
type Value = string | Value[];

const NOT_A_DESK_PHONE = ['home', 'cell', 'fax', 'pager', 'iphone'];

/** Each card's fields, under the headings that a table would have. */
export function parseVcards(text: string, fileName: string): [string, string][][] {
  // Spaces at the end of a line count only where it is folded (RFC 6350 section 3.2).
  const lines = text
    .split(/\r*\n|\r/)
    .map((line, index, all) => (/^[ \t]/.test(all[index + 1] ?? '') ? line : line.trimEnd()));
  const cards = lines
    .join('\r\n')
    .trim()
    .split(/^(?=BEGIN:VCARD)/im);
  return cards.map((card, index) => {
    try {
      const [, properties] = ICAL.parse(fromVersion2(card).trim()) as [string, Property[]];
      return Object.entries(fieldsOf(properties));
    } catch {
      // The parser's own message quotes the line, which may be private.
      throw new InputError(`${fileName}: card ${index + 1} is cut short, or has a line that is not vCard`);
    }
  });
}

/** Outlook and Android still write vCard 2.1, which has bare parameters and quoted-printable text. */
function fromVersion2(card: string): string {
  if (!/^VERSION:2\.1/im.test(card)) return card;
  return card
    .replace(/^([^:\r\n]*QUOTED-PRINTABLE[^:\r\n]*):((?:.*=\r\n)*.*)/gim, (_, head: string, value: string) => {
      const charset = /CHARSET=([\w-]+)/i.exec(head)?.[1] ?? 'windows-1252';
      return `${head.replace(/;(ENCODING=)?QUOTED-PRINTABLE/i, '')}:${decodeQuotedPrintable(value, charset)}`;
    })
    .replace(/^[^:\s]+/gm, (head) => head.replace(/;(?=[^=;]+(;|$))/g, ';TYPE='))
    .replace(/^VERSION:2\.1/im, 'VERSION:3.0');
}

/** RFC 2045 section 6.7. The result is one line. */
function decodeQuotedPrintable(value: string, charset: string): string {
  const bytes = value
    .replaceAll('=\r\n', '')
    .replace(/=([\dA-F]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return new TextDecoder(charset).decode(Buffer.from(bytes, 'latin1')).replace(/\s+/g, ' ');
}

function fieldsOf(properties: Property[]): Record<string, string> {
  const all = (name: string) => properties.filter(([own]) => own === name);
  const partsOf = (name: string) => [all(name)[0]?.[3] ?? []].flat().map((part) => [part].flat().join(' '));
  const textOf = (name: string) => partsOf(name).join(' ');
  const [last = '', first = '', middle = '', , suffix = ''] = partsOf('n');
  const [organization = '', unit = ''] = partsOf('org');
  const sounds = [
    [first, textOf('x-phonetic-first-name')],
    [last, textOf('x-phonetic-last-name')],
  ].filter((pair) => pair.every(Boolean));
  return {
    UID: textOf('uid').replace(/^urn:uuid:/i, ''),
    Name: textOf('fn') || (first || last ? '' : organization),
    'First name': first,
    'Middle name': middle,
    'Last name': last,
    Suffix: suffix,
    Kind: /^(org|group|location)$/i.test(textOf('kind')) ? 'department' : '',
    Department: unit,
    Nicknames: formatList(all('nickname').flatMap(([, , , ...values]) => values.map(String))),
    Pronunciations: formatList(sounds.map((pair) => pair.join('='))),
    Tel: choosePhone(all('tel')),
  };
}

/** A work number before an unmarked one, and a preferred one among equals. */
function choosePhone(phones: Property[]): string {
  const ranked = phones.flatMap(([, { type = [], pref }, , value]) => {
    const types = [type].flat().join().toLowerCase().split(',');
    if (types.some((one) => NOT_A_DESK_PHONE.includes(one))) return [];
    return {
      number: String(value),
      rank: 2 * Number(types.includes('work')) + Number(pref === '1' || types.includes('pref')),
    };
  });
  return ranked.sort((a, b) => b.rank - a.rank)[0]?.number ?? '';
}
