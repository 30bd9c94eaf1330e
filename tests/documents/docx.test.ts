import { expect, test } from 'vitest';
import { docx, paragraph, run } from '../support/documents.ts';
import { extract, textOf } from './support.ts';

const read = (body, related?) => textOf('docx', docx([body].flat().join(''), related));
const styled = (text, style) => paragraph(text, `<w:pStyle w:val="${style}"/>`);

test('each heading starts a part, whatever the language of its style, and footnotes follow their section', async () => {
  const styles = `<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>
    <w:style w:styleId="Mine"><w:basedOn w:val="berschrift2"/></w:style>
    <w:style w:styleId="Ring"><w:basedOn w:val="Ring"/></w:style>`;
  const footnotes = `<w:footnote w:id="7">${paragraph('By tram.')}</w:footnote>`;
  const noted = paragraph(`${run('Cheap')}<w:r><w:footnoteReference w:id="7"/></w:r>`);
  const body = [styled('Intro', 'Ring'), styled('Costs', 'berschrift2'), noted, styled('End', 'Mine')];
  expect(await extract('docx', docx(body.join(''), { styles, footnotes, header: paragraph('Draft') }))).toEqual([
    { text: 'Intro' },
    { heading: 'Costs', text: '## Costs\n\nCheap[^1]\n\n[^1]: By tram.' },
    { heading: 'End', text: '## End' },
    { text: '[Page headers and footers]\nDraft' },
  ]);
});

test('lists have the numbers that Word shows', async () => {
  const level = (at, format, text) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const list = (id, more = '') => `<w:num w:numId="${id}"><w:abstractNumId w:val="0"/>${more}</w:num>`;
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'upperRoman', '%1.')}${level(1, 'lowerLetter', '%1.%2)')}${level(2, 'bullet', 'o')}</w:abstractNum>
    ${list(1)}${list(2, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="4"/></w:lvlOverride>')}`;
  const item = (at, id = 1) => paragraph('x', `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="${id}"/></w:numPr>`);
  expect(
    await read([0, 1, 1, 2, 0, 1].map((at) => item(at)).concat(item(0, 2), item(0, 2), item(0, 0)), { numbering }),
  ).toBe('I. x\n    I.a) x\n    I.b) x\n        - x\nII. x\n    II.a) x\nIV. x\nV. x\n\nx');
});

test('a table keeps its columns across merged cells, and loses its deleted rows', async () => {
  const cell = (inside, settings = '') => `<w:tc><w:tcPr>${settings}</w:tcPr>${inside}</w:tc>`;
  const table = `<w:tbl><w:tr>${cell(paragraph('wide'), '<w:gridSpan w:val="2"/>')}${cell(paragraph('c'))}</w:tr>
    <w:tr><w:trPr><w:del/></w:trPr>${cell(paragraph('gone'))}</w:tr>
    <w:tr>${cell(paragraph('a|b'))}${cell(paragraph(''))}${cell(paragraph('x') + paragraph('y'))}</w:tr></w:tbl>`;
  expect(await read(table)).toBe('| wide |  | c |\n| --- | --- | --- |\n| a\\|b |  | x y |');
});

test('tracked changes are accepted', async () => {
  const changed = `${run('Pay ')}<w:del><w:r><w:delText>10</w:delText></w:r></w:del><w:ins>${run('20')}</w:ins><w:moveFrom>${run('moved')}</w:moveFrom>`;
  expect(await read([paragraph(changed, '<w:rPr><w:del/></w:rPr>'), paragraph(' euros.')])).toBe('Pay 20 euros.');
});

test.each([
  [`<w:hyperlink r:id="link">${run('site')}</w:hyperlink>`, '[site](https://example.com/?a&b)'],
  [`<w:r><w:instrText>PAGE</w:instrText></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>${run('3')}`, '3'],
  ['<w:r><w:t>a</w:t><w:tab/><w:t>b</w:t><w:br/><w:t>c</w:t><w:noBreakHyphen/><w:t>d</w:t></w:r>', 'a\tb\nc-d'],
  [`<w:sdt><w:sdtContent>${run('filled')}</w:sdtContent></w:sdt>`, 'filled'],
  [
    ['Choice', 'Fallback']
      .map((kind) => `<mc:${kind}><w:txbxContent>${paragraph('box')}</w:txbxContent></mc:${kind}>`)
      .join(''),
    'box',
  ],
  [`<m:f><m:num>${run('1')}</m:num><m:den>${run('2')}<m:sup>${run('n')}</m:sup></m:den></m:f>`, '(1)/(2^(n))'],
  ['<w:r><w:drawing><wp:docPr descr="A heron"/></w:drawing></w:r>', '[Image: A heron]'],
])('%s reads as %s', async (inside, text) => {
  expect(await read(paragraph(inside))).toBe(text);
});
