import XLSX from '@e965/xlsx';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { readDestination } from '../../server/directory/import/cells.js';
import { InputError } from '../../server/errors.js';
import { DIALLABLE } from '../../server/extension.js';
import { lines, preview, staffCsv } from '../support/directory.js';

const GUID = '0f8fad5b-d9cb-469f-a165-70867728950e';

function workbook(sheets) {
  const book = XLSX.utils.book_new();
  for (const [name, rows] of Object.entries(sheets))
    XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet(rows), name);
  return XLSX.write(book, { type: 'buffer' });
}

async function zipOf(name, content) {
  const zip = new ZipFile();
  zip.addBuffer(content, name, { compressionLevel: 1 });
  zip.end();
  return Buffer.concat(await zip.outputStream.toArray());
}

const vcard = (...properties) => ['BEGIN:VCARD', ...properties, 'END:VCARD', ''].join('\r\n');

describe("vendors' exports", () => {
  // Every column that must not be read holds "SECRET", or a number with 666 in it.
  test.each([
    {
      vendor: 'Microsoft Entra',
      file: `userPrincipalName,displayName,surname,givenName,id,userType,jobTitle,department,accountEnabled,telephoneNumber,mobilePhone
SECRET,Ann Lee,Lee,Ann,${GUID},Member,SECRET,Sales,True,+15555550100;ext=0412,+15556660100
SECRET,Guest Person,Person,Guest,g,Guest,,,True,x1,
SECRET,Gone Person,Person,Gone,d,Member,,,False,x2,`,
      entry: { id: GUID, department: 'Sales' },
      skipped: ['it is a guest', 'the account is disabled'],
    },
    {
      vendor: "Microsoft Entra's template",
      file: `version:v1.0
Name [displayName] Required,User name [userPrincipalName] Required,Initial password [passwordProfile] Required,Block sign in (Yes/No) [accountEnabled] Required,First name [givenName],Last name [surname],Office phone [telephoneNumber],Mobile phone [mobile]
Example: Chris Green,SECRET,SECRET,No,,,,
Ann Lee,SECRET,SECRET,No,Ann,Lee,x0412,+15556660100
Gone Person,SECRET,SECRET,Yes,Gone,Person,x2,`,
      skipped: ["it is the template's example", 'the account is disabled'],
    },
    {
      vendor: 'Microsoft 365',
      file: `Block credential,Department,Display name,First name,Last name,Mobile Phone,Object Id,Office,Phone number,Title
False,Sales,Ann Lee,Ann,Lee,+15556660100,${GUID},Leeds,+1 (555) 555-0100 ext. 0412,SECRET
True,,Gone Person,Gone,Person,,d,,x2,`,
      entry: { id: GUID, site: 'Leeds' },
      skipped: ['the account is disabled'],
    },
    {
      vendor: 'Google Workspace',
      file: `First Name [Required],Last Name [Required],Email Address [Required],Password [Required],Status [READ ONLY],Recovery Phone [MUST BE IN THE E.164 FORMAT],Work Phone,Home Phone,Employee ID,Department,New Status [UPLOAD ONLY]
Ann,Lee,SECRET,SECRET,Active,+15556660100,0412,+15556660101,E7,Sales,
Gone,Person,SECRET,SECRET,Suspended,,2,,,,`,
      entry: { id: 'E7', firstName: 'Ann', lastName: 'Lee' },
      skipped: ['its status is Suspended'],
    },
    {
      vendor: 'Outlook',
      file: `"Title","First Name","Middle Name","Last Name","Suffix","Department","Job Title","Business Fax","Business Phone","Home Phone","Notes"
"Dr.","Ann","Marie","Lee","","Sales","SECRET","+15556660100","(555) 555-0100 x 0412","+15556660101","SECRET,
and ""more"", 1"`,
      entry: { aliases: ['Ann Marie Lee'] },
    },
    {
      vendor: 'FreePBX',
      file: `extension,password,name,voicemail,id,tech,dial,devicetype,description,secret,voicemail_vmpwd
0412,SECRET,Ann Lee,default,0412,pjsip,PJSIP/0412,fixed,SECRET,SECRET,6660`,
      entry: { id: expect.stringMatching(/^e-/) },
    },
    {
      vendor: '3CX',
      file: `Number,FirstName,LastName,MobileNumber,AuthID,AuthPassword,PIN,Disabled,DontShowExtInPHBK,DeskphoneWebPass
0412,Ann,Lee,+15556660100,SECRET,SECRET,6660,0,1,SECRET
2,Gone,Person,,SECRET,SECRET,6660,1,0,SECRET`,
      entry: { visibility: 'hidden' },
      skipped: ['the account is disabled'],
    },
    {
      vendor: 'Active Directory',
      file: iconv.encode(
        `#TYPE Microsoft.ActiveDirectory.Management.ADUser\r
"GivenName";"Surname";"Name";"DisplayName";"Title";"telephoneNumber";"ipPhone";"userAccountControl";"ObjectGUID"\r
"Ann";"Lee";"alee";"Ann Lee";"SECRET";"+15555550100";"0412";"66048";"${GUID}"\r
"Gone";"Person";"gone";"Gone Person";;;"2";"514";"d"\r\n`,
        'utf-16',
      ),
      entry: { id: GUID },
      skipped: ['the account is disabled'],
    },
    {
      vendor: 'vCard 4',
      file: vcard(
        ...[
          'VERSION:4.0 ',
          'FN:Ann Lee',
          'N:Lee;Ann;;;',
          'NICKNAME:Annie,Nan',
          'ORG:SECRET;Sales  ',
          `UID:urn:uuid:${GUID}`,
        ],
        ...[
          'TEL;VALUE=uri;TYPE=home;PREF=1:tel:+1-555-666-0100',
          'TEL;VALUE=uri;TYPE="work,voice":tel:+1-555-555-0100;',
          ' ext=0412',
        ],
        ...['X-PHONETIC-FIRST-NAME:AHN', 'X-PHONETIC-LAST-NAME:Lay', 'NOTE:SECRET'],
      ),
      entry: {
        id: GUID,
        department: 'Sales',
        aliases: ['Annie Lee', 'Nan Lee'],
        pronunciations: ['Ann=AHN', 'Lee=Lay'],
      },
    },
    {
      vendor: 'vCard 2.1',
      file: vcard(
        ...[
          'VERSION:2.1',
          'N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4C=65=',
          '=65;=41nn;;;',
          'TEL;CELL:+15556660100',
          'TEL;WORK;VOICE:0412',
        ],
        'ORG;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:SECRET;B=C3=BCro',
      ),
      entry: { department: 'Büro' },
    },
    {
      vendor: 'Microsoft Graph',
      file: JSON.stringify({
        value: [{ id: GUID, displayName: 'Ann Lee', businessPhones: ['x0412'], mail: 'SECRET' }],
      }),
      entry: { id: GUID },
    },
  ])('$vendor', async ({ file, entry, skipped = [] }) => {
    const report = await preview(file);
    expect(report.entries).toMatchObject([{ name: 'Ann Lee', extension: '0412', ...entry }]);
    expect(report.skipped.map(({ reason }) => reason)).toEqual(skipped);
    expect(JSON.stringify(report)).not.toMatch(/secret|6660|password/i);
  });

  test('someone with only a home or recovery phone gets no number', async () => {
    const file = 'First Name,Last Name,Work Phone,Phone [home],Recovery Phone\nAnn,Lee,,+15556660100,+15556660101';
    expect(lines(await preview(file))).toEqual(['Ann Lee null']);
  });

  test('"Number" is an extension only in a 3CX file', async () => {
    await expect(preview('Number,First Name,Last Name\n1,Ann,Lee')).rejects.toThrow('no header');
  });

  test('a mapping reads other headings, and can leave one unread', async () => {
    const mapping = { name: 'Mitarbeiter', extension: 'Durchwahl', department: null };
    const { entries } = await preview('Mitarbeiter;Durchwahl;Phone;Department\nAnn Lee;0412;999;Sales', { mapping });
    expect(entries).toMatchObject([{ name: 'Ann Lee', extension: '0412', department: null }]);
  });
});

describe('numbers', () => {
  test('an extension is taken from the end of a phone number, and a blank gets a warning', async () => {
    const report = await preview('name,phone\nA A,+15555550100;ext=0412\nB B,+15555550100x413\nC C,x414\nD D,');
    expect(lines(report)).toEqual(['A A 0412', 'B B 413', 'C C 414', 'D D null']);
    expect(report.warnings).toEqual([{ row: 5, message: expect.stringContaining('D D: it has no number') }]);
  });

  test.each([
    ['+44 (0)20 7946 0000', '+442079460000'],
    ['(555) 555\u20110100', '5555550100'],
    ['="0412"', '0412'],
    ["'0412", '0412'],
    ['412.0', '412'],
    ['SIP:ann@example.com', 'sip:ann@example.com'],
  ])('%s is %s', (cell, destination) => expect(readDestination(cell, 'extension')).toBe(destination));

  test.each([
    '1.55556E+10',
    '2,001',
    '2.001',
    '41.5',
    '412/413',
    '2001 2002',
    '2027-01-02',
    'n/a',
    'sip:a@b?subject=x',
  ])('%s is refused', (cell) => expect(() => readDestination(cell, 'extension')).toThrow('must be a number to dial'));

  test('whatever a cell holds, it gives something that can be dialled or a message', () => {
    const check = (cell) => {
      try {
        return DIALLABLE.test(readDestination(cell, 'extension'));
      } catch (error) {
        return error instanceof InputError;
      }
    };
    fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...'0123+*x ;ext=().,-@\'"', 'sip:', 'tel:') }), check), {
      numRuns: 5000,
    });
  });

  test('premium-rate and international numbers are flagged unless their prefix is allowed', async () => {
    const file =
      'name,phone\nA,1-900-555-0100\nB,+44 20 7946 0000\nC,011442079460000\nD,+1 876 927 1660\nE,9011442079460000\nF,+12125550100';
    const flagged = async (allowedPrefixes) =>
      (await preview(file, { dialPolicy: { country: 'US', allowedPrefixes } })).warnings.map(({ message }) =>
        /^(.): .* is (?:an?|neither) (\S+)/.exec(message).slice(1).join(' '),
      );
    expect(await flagged([])).toEqual([
      'A premium-rate',
      'B international',
      'C international',
      'D international',
      'E an',
    ]);
    expect(await flagged(['+44', '+1900', '9011'])).toEqual(['D international']);
  });
});

describe('files as people save them', () => {
  const encodings = ['utf-8 with a mark', 'utf-16', 'windows-1252'];
  test.each(encodings.flatMap((encoding) => [',', ';', '\t'].map((separator) => [encoding, separator])))(
    'Jürgen Müller in %s with %j',
    async (encoding, separator) => {
      const text = `Name${separator}Extension\r\nJürgen Müller${separator}0412\r\n`;
      const report = await preview(encoding.endsWith('mark') ? `\ufeff${text}` : iconv.encode(text, encoding));
      expect(lines(report)).toEqual(['Jürgen Müller 0412']);
    },
  );

  test('a guessed code page is named, and another can be given', async () => {
    const file = iconv.encode('name,extension\nJürgen Müller,1', 'macintosh');
    expect((await preview(file)).warnings[0].message).toMatch(/^The encoding was taken to be/);
    expect(await preview(file, { encoding: 'macintosh' })).toMatchObject({
      entries: [{ name: 'Jürgen Müller' }],
      warnings: [],
    });
  });

  test.each(['JÃ¼rgen MÃ¼ller', 'J?rgen M?ller', 'J\ufffdrgen'])('the garbled %s is skipped', async (name) => {
    expect((await preview(`name,extension\n${name},1`)).skipped).toMatchObject([
      { row: 2, reason: expect.stringContaining('garbled') },
    ]);
  });

  test('a total is not taken for a person', async () => {
    expect(lines(await preview('name,extension\nAnn Lee,1\nTotal,1'))).toEqual(['Ann Lee 1']);
  });

  test('a workbook gives numbers as they are shown, from under a title, on whichever sheet has the list', async () => {
    const rows = [
      ['Staff'],
      [],
      ['Name', 'Ext.'],
      ['A', { t: 'n', v: 412, z: '0000' }],
      [],
      ['B', '0413'],
      ['C', 15555550100],
      ['D', { t: 'n', v: 2001, z: '#,##0' }],
      ['E', { t: 'n', v: 46000, z: 'd-mmm' }],
    ];
    const report = await preview(workbook({ Notes: [['Name']], Staff: rows }));
    expect(lines(report)).toEqual(['A 0412', 'B 0413', 'C 15555550100', 'D 2001']);
    expect(report.skipped).toMatchObject([{ row: 9, name: 'E' }]);
  });

  test('of two sheets that could be the list, one must be chosen', async () => {
    const file = workbook({
      Now: [
        ['name', 'ext'],
        ['A', 1],
      ],
      Left: [
        ['name', 'ext'],
        ['B', 2],
      ],
    });
    await expect(preview(file)).rejects.toThrow('the sheets "Now" and "Left" could each be the list');
    expect(lines(await preview(file, { sheet: 'Now' }))).toEqual(['A 1']);
  });

  test.each([
    ['name,extension,password\nAnn,1,"SECRET\nBob,2,x', 'staff:2: a quotation mark is never closed'],
    ['name,extension,password\n"Ann,1,SECRET\nBob",2,x', 'a stray quotation mark'],
    ['name,extension,password\nAnn,2001,SECRET\nBob,20', 'staff:3: the file stops in the middle of this row'],
    ['// staff\n[{"name": "A"}]', 'not valid JSON'],
    ['name,Name,extension\nA,B,1', 'two columns are called name'],
    ['[{"name": "A", "password": SECRET}]', 'not valid JSON'],
    ['{"entries": [{"name": "A", "extension": "1"}], "total": 2}', 'only one page'],
    ['BEGIN:VCARD\nVERSION:3.0\nNOTE SECRET\nEND:VCARD', 'card 1 is cut short, or has a line'],
    ['BEGIN:VCARD\nVERSION:3.0\nFN:Ann\nTEL:41', 'card 1 is cut short'],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'save it as xlsx'],
    ['PK\x03\x04SECRET', 'it is damaged'],
    ['', 'it is empty'],
  ])('a file that cannot be read is refused with the cause, and without its content (%#)', async (file, cause) => {
    const { message } = await preview(file).catch((error) => error);
    expect(message).toContain(cause);
    expect(message).not.toContain('SECRET');
  });

  test('whatever a file holds, it gives a report or a message', async () => {
    const pieces = [
      'name',
      'extension',
      'id',
      ',',
      ';',
      '\n',
      '"',
      '1',
      'Ann',
      '[',
      '{',
      '}',
      ']',
      ':',
      'BEGIN:VCARD\n',
      'END:VCARD\n',
      'FN:',
      'TEL:',
      '\0',
    ];
    const start = fc.constantFrom(
      '',
      'name,extension,aliases,pronunciation\n',
      '[{"name":"A","extension":',
      'BEGIN:VCARD\nVERSION:2.1\n',
    );
    const check = (head, rest) => preview(head + rest).then(Boolean, (error) => error instanceof InputError);
    await fc.assert(fc.asyncProperty(start, fc.string({ unit: fc.constantFrom(...pieces), maxLength: 20 }), check), {
      numRuns: 2000,
    });
  });
});

describe('limits', () => {
  test.each([
    ['rows of text', () => staffCsv(200_001), 'at most 200000 rows'],
    ['entries', () => staffCsv(20_001), 'at most 20000 entries'],
    [
      'rows of a workbook',
      () => zipOf('xl/worksheets/sheet1.xml', Buffer.from('<row></row>'.repeat(200_002))),
      'at most 200000 rows',
    ],
    ['unpacked bytes', () => zipOf('xl/sharedStrings.xml', Buffer.alloc(101e6)), 'unpack to at most 100 MB'],
  ])('too many %s', async (_, make, message) => {
    await expect(preview(await make())).rejects.toThrow(message);
  });

  test('a workbook that understates its unpacked size is not believed', async () => {
    const zip = await zipOf('xl/sharedStrings.xml', Buffer.alloc(5e6));
    zip.writeUInt32LE(100, zip.lastIndexOf('PK\x01\x02') + 24);
    await expect(preview(zip)).rejects.toThrow('it is damaged');
  });
});
