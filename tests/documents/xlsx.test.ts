import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { docx, rows, xlsx, zip } from '../support/documents.ts';
import { extract, textOf } from './support.ts';

const cells = (inside, options?) => textOf('xlsx', xlsx({ Sheet: `<row>${inside}</row>` }, options));

test('each sheet is CSV in which a field stands where its cell does', async () => {
  const sheets = { 'A &amp; B': '<row r="2"><c r="B2"><v>1</v></c><c><v>2</v></c><c r="Z2" s="1"/></row>', Empty: '' };
  expect(await extract('xlsx', xlsx(sheets))).toEqual([
    { sheet: 'A & B', text: ',,\n,1,2' },
    { sheet: 'Empty', text: '' },
  ]);
});

test('any text comes back from the CSV as it was', async () => {
  const field = fc.string({ minLength: 1, unit: fc.constantFrom(...'a ,"\n<&同😀') });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(field, field), { minLength: 1 }), async (lines) => {
      const fields = (await textOf('xlsx', xlsx({ Sheet: rows(...lines) }))).match(/"(?:[^"]|"")*"|[^,\n]+/g);
      expect(fields.map((one) => one.replace(/^"(.*)"$/s, '$1').replaceAll('""', '"'))).toEqual(lines.flat());
    }),
    { numRuns: 40 },
  );
});

test('shared and rich strings are whole, without their phonetic guide', async () => {
  const strings = [
    '<r><t>two </t></r>\n<r><t>runs &#128512;</t></r>',
    '<t>東京</t><rPh><t>トウキョウ</t></rPh>',
    '<t>a_x000D_\nb</t>',
  ];
  expect(await cells([0, 1, 2].map((at) => `<c t="s"><v>${at}</v></c>`).join(''), { strings })).toBe(
    'two runs 😀,東京,"a\nb"',
  );
});

test.each([
  ['<c><f>1+1</f><v>2</v></c>', '2'],
  ['<c><f>SUM(B1:B2)</f><v/></c>', '=SUM(B1:B2)'],
  ['<c t="str"><f>""</f><v></v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c>', ',TRUE,#N/A'],
  ['<c><v>0.30000000000000004</v></c><c><v>1234567890123456789</v></c>', '0.3,1234567890123456789'],
  ['<x:c t="d"><x:v>2026-03-04T00:00:00</x:v></x:c>', '2026-03-04'],
])('%s is %s', async (inside, text) => {
  expect(await cells(inside)).toBe(text);
});

test.each([
  [14, 46085, '2026-03-04'],
  [31, 46085, '2026-03-04'],
  [22, 46085.5, '2026-03-04 12:00:00'],
  [20, 0.395833333333333, '09:30:00'],
  ['[$-407]d. mmmm yyyy;@', 46085, '2026-03-04'],
  ['dd/mm/yy', 59, '1900-02-28'],
  ['dd/mm/yy', -1, '-1'],
  ['[h]', 1.25, '30:00:00'],
  [47, 61.5 / 86_400, '00:01:01.500'],
  ['[h]:mm', 1.25, '30:00:00'],
  ['0.0 "days [h]"', 1.25, '1.25'],
  ['[Red]#,##0', 1234.5, '1234.5'],
  [9, 0.256, '25.6%'],
  ['00000', 2134, '02134'],
  ['"never closed', 5, '5'],
])('the format %s shows %s as %s', async (format, value, text) => {
  expect(await cells(`<c s="1"><v>${value}</v></c>`, { formats: [format] })).toBe(text);
});

test('a workbook that counts from 1904 has the same dates', async () => {
  expect(await cells('<c s="1"><v>44623</v></c>', { formats: [14], settings: 'date1904="1"' })).toBe('2026-03-04');
});

test('a few cells far apart are listed by name', async () => {
  const far = '<row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row>';
  expect(await textOf('xlsx', xlsx({ far }))).toBe('cell,value\nA1,1\nXFD1048576,2');
});

const sheet = { Sheet: rows(['a'.repeat(5000)]) };
const compound = Buffer.from('d0cf11e0a1b11ae1', 'hex');
test.each([
  [/UNPACKED_BYTES/, xlsx(sheet, { declared: { 'xl/0.xml': 500_000_001 } })],
  [/damaged.*too many bytes/, xlsx(sheet, { declared: { 'xl/0.xml': 100 } })],
  [
    /EXTRACTED_CHARACTERS/,
    xlsx({ S: `<row>${'<c t="s"><v>0</v></c>'.repeat(4000)}</row>` }, { strings: [`<t>${'a'.repeat(30_000)}</t>`] }),
  ],
  [/damaged/, xlsx(sheet).subarray(0, 300)],
  [/damaged/, xlsx({ Sheet: '<row><c>' })],
  [/holds no workbook/, docx('')],
  [/holds no workbook/, zip({ 'a.txt': 'a' })],
  [/password/, Buffer.concat([compound, Buffer.from('EncryptedPackage', 'utf16le')])],
  [/Office 97/, compound],
])('a workbook that cannot be read says why: %s', async (cause, content) => {
  await expect(extract('xlsx', content)).rejects.toThrow(cause);
});
