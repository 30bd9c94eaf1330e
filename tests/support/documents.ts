// Writes small PDF, .xlsx and .docx files from the formats' own syntax.
import { crc32, deflateRawSync } from 'node:zlib';

/** `declared` gives an entry another unpacked size than it has. */
export function zip(files, { declared = {} } = {}) {
  const [body, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes);
    const fields = Buffer.concat([
      u16(20, 0x800, 8, 0, 33),
      u32(crc32(bytes), packed.length, declared[path] ?? bytes.length),
      u16(name.length, 0),
    ]);
    body.push(u32(0x04034b50), fields, name, packed);
    directory.push(u32(0x02014b50), u16(20), fields, u16(0, 0, 0), u32(0, offset), name);
    offset += 30 + name.length + packed.length;
  }
  const [list, count] = [Buffer.concat(directory), Object.keys(files).length];
  return Buffer.concat([...body, list, u32(0x06054b50), u16(0, 0, count, count), u32(list.length, offset), u16(0)]);
}

const u16 = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
const u32 = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

const TYPES = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const relationships = (list) =>
  `<Relationships>${list
    .map(([id, type, target]) => {
      const mode = type === 'hyperlink' ? ' TargetMode="External"' : '';
      return `<Relationship Id="${id}" Type="${TYPES}/${type}" Target="${target}"${mode}/>`;
    })
    .join('')}</Relationships>`;

/** `sheets` has the inside of each `sheetData` by name. Cell style n + 1 has `formats[n]`, a code or a built-in's id. */
export function xlsx(sheets, { strings = [], formats = [], settings = '', ...options } = {}) {
  const names = Object.keys(sheets);
  const ids = formats.map((format, at) => (typeof format === 'number' ? format : 164 + at));
  const codes = formats.map((code, at) =>
    ids[at] < 164 ? '' : `<numFmt numFmtId="${ids[at]}" formatCode='${code}'/>`,
  );
  const files = {
    '_rels/.rels': relationships([['w', 'officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook><workbookPr ${settings}/><sheets>${names.map((name, at) => `<sheet name="${name}" r:id="s${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships([
      ['t', 'sharedStrings', 'strings.xml'],
      ['f', 'styles', '/xl/styles.xml'],
      ...names.map((_, at) => [`s${at}`, 'worksheet', `${at}.xml`]),
    ]),
    'xl/strings.xml': `\ufeff<?xml version="1.0"?>\r\n<sst>${strings.map((inside) => `<si>${inside}</si>`).join('')}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellXfs>${[0, ...ids].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
  };
  names.forEach(
    (name, at) => (files[`xl/${at}.xml`] = `<worksheet><sheetData>${sheets[name]}</sheetData></worksheet>`),
  );
  return zip(files, options);
}

/** Rows of text cells, for `xlsx`. */
export function rows(...lines) {
  const cell = (text) =>
    `<c t="inlineStr"><is><t>${text.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</t></is></c>`;
  return lines.map((line) => `<row>${line.map(cell).join('')}</row>`).join('');
}

/** `related` has the inside of each further file by its type: styles, numbering, footnotes, header and so on. */
export function docx(body, related = {}) {
  return zip({
    '_rels/.rels': relationships([['d', 'officeDocument', 'word/document.xml']]),
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    'word/_rels/document.xml.rels': relationships([
      ['link', 'hyperlink', 'https://example.com/?a&amp;b'],
      ...Object.keys(related).map((type) => [type, type, `${type}.xml`]),
    ]),
    ...Object.fromEntries(
      Object.entries(related).map(([type, inside]) => [`word/${type}.xml`, `<w:${type}>${inside}</w:${type}>`]),
    ),
  });
}

export const run = (text) => `<w:r><w:t>${text}</w:t></w:r>`;
export const paragraph = (text, settings = '') =>
  `<w:p><w:pPr>${settings}</w:pPr>${text.includes('<') ? text : run(text)}</w:p>`;

/** Draws lines of Latin text downwards from a point. */
export const lines = (x, y, ...texts) =>
  `BT /F 12 Tf 14 TL ${x} ${y} Td ${texts.map((text) => `(${text}) Tj T*`).join(' ')} ET\n`;

/** A font that is not in the file, and whose text is in one of Adobe's encodings. */
export const cjkFont = (encoding, ordering) =>
  `/Subtype/Type0/BaseFont/Song/Encoding/${encoding}/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/Song/CIDSystemInfo<</Registry(Adobe)/Ordering(${ordering})/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/FontName/Song/Flags 6>>>>]`;

/** A page is its content stream, or `{content, filter?, entries?}`. `font` is `/F`. */
export function pdf(pages, { font = '/Subtype/Type1/BaseFont/Helvetica', catalog = '', trailer = '' } = {}) {
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(' ')}]>>`,
    `<</Type/Font${font}>>`,
    ...pages.flatMap((page, at) => {
      const { content = page, filter = '', entries = '' } = page;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * at} 0 R${entries}>>`,
        `<</Length ${content.length}${filter}>>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let text = '%PDF-1.7\n';
  const table = objects.map((object, at) => {
    const entry = `${String(text.length).padStart(10, '0')} 00000 n \n`;
    text += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const size = objects.length + 1;
  const end = `xref\n0 ${size}\n0000000000 65535 f \n${table.join('')}trailer\n<</Size ${size}/Root 1 0 R${trailer}>>`;
  return Buffer.from(`${text}${end}\nstartxref\n${text.length}\n%%EOF\n`, 'latin1');
}
