import { expect, test } from 'vitest';
import { cjkFont, lines, pdf } from '../support/documents.ts';
import { extract, textOf } from './support.ts';

const onePage = (content, options?) => textOf('pdf', pdf([content], options));

test('a PDF gives a part for each page, blank ones too', async () => {
  expect(await extract('PDF', pdf([lines(72, 700, 'One', 'two'), '', lines(72, 700, 'Three')]))).toEqual([
    { page: 1, text: 'One\ntwo' },
    { page: 2, text: '' },
    { page: 3, text: 'Three' },
  ]);
});

test('columns are read one after the other, between a title and a footer that were drawn out of turn', async () => {
  const wide = (word) => `${word} `.repeat(9).trim();
  const drawn = [
    lines(72, 30, wide('Footer')),
    lines(72, 700, 'left one', 'left two'),
    lines(300, 700, 'right one', 'right two'),
    lines(72, 760, wide('Heading')),
  ];
  expect(await onePage(drawn.join(''))).toBe(
    `${wide('Heading')}\n\nleft one\nleft two\n\nright one\nright two\n\n${wide('Footer')}`,
  );
});

test('a table keeps its rows, turned text its lines, and text drawn twice for bold counts once', async () => {
  const row = (y, a, b) => lines(72, y, a) + lines(300, y, b);
  expect(await onePage(row(700, 'City', 'Cost') + row(686, 'Lisbon', '1240'))).toBe('City\tCost\nLisbon\t1240');
  expect(await onePage(`0 1 -1 0 600 0 cm ${lines(72, 300, 'turned', 'over')}`)).toBe('turned\nover');
  expect(await onePage(lines(72, 700, 'Bold') + lines(72.3, 700, 'Bold'))).toBe('Bold');
});

test('words are whole again after hyphenation and ligatures, and compounds keep their hyphen', async () => {
  const drawn = ['The \\256rst infor-', 'mation is well-', 'known, as well-known as Baden-', 'Baden . . . . . . . 4'];
  expect(await onePage(lines(72, 700, ...drawn))).toBe(
    'The first information is well-known, as well-known as Baden-Baden … 4',
  );
});

test.each([
  ['UniGB-UCS2-H', 'GB1', '540c6b65', '同步'],
  ['UniCNS-UTF16-H', 'CNS1', '7e419ad4', '繁體'],
  ['GBK-EUC-H', 'GB1', 'cdacb2bd', '同步'],
  ['90ms-RKSJ-H', 'Japan1', '93fa967b', '日本'],
  ['UniJIS-UCS2-V', 'Japan1', '65e5672c', '日本'],
  ['KSCms-UHC-H', 'Korea1', 'c7d1b1b9', '한국'],
])('text in %s is read with no font in the file', async (encoding, ordering, hex, text) => {
  expect(await onePage(`BT /F 12 Tf 72 700 Td <${hex}> Tj ET`, { font: cjkFont(encoding, ordering) })).toBe(text);
});

test('a Chinese word that wraps is one word', async () => {
  const content = 'BT /F 12 Tf 14 TL 72 700 Td <660e5929540c> Tj T* <6b65> Tj ET';
  expect(await onePage(content, { font: cjkFont('UniGB-UCS2-H', 'GB1') })).toBe('明天同步');
});

test('form fields and comments are read, and a script is not run', async () => {
  const entries = `/Annots[<</Subtype/Text/Rect[0 0 9 9]/Contents(Check this)>> <</Subtype/Widget/FT/Tx/T(Name)/V(Ada)/Rect[0 0 9 9]>>]`;
  const catalog = '/OpenAction<</S/JavaScript/JS(for\\(;;\\);)>>';
  expect(await onePage({ content: lines(72, 700, 'Form'), entries }, { catalog })).toBe(
    'Form\n\n[Comment: Check this]\n[Field Name: Ada]',
  );
});

const good = pdf([lines(72, 700, 'Text')]);
const key = `<${'ab'.repeat(32)}>`;
test.each([
  [
    /protected by a password/,
    pdf([''], { trailer: `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>` }),
  ],
  [/scans.*OCR/, pdf(['q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q'])],
  [/damaged/, good.subarray(0, 60)],
  [/not a PDF/, '<html>Not found</html>'],
  [/empty/, ''],
  [/encoding GBT-H/, pdf(['BT /F 12 Tf 72 700 Td <3021> Tj ET'], { font: cjkFont('GBT-H', 'GB1') })],
])('a PDF with no text to give says why: %s', async (cause, content) => {
  await expect(extract('pdf', content)).rejects.toThrow(new RegExp(`^\\d+\\.pdf cannot be read\\. .*${cause.source}`));
});
