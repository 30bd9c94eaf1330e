// The header rows of tables, in bytes read as Latin-1 like sections.ts.
import type { Range } from './sections.ts';

/** Every passage of a table repeats its header, so a longer one is left off. */
const HEADER_BYTES = 2000;
const HEADER_ROWS = 10;

/** The line of dashes under a Markdown table's header. */
const DASHES = /^(?=[^\n|]{0,200}\|)(?=[^\n-]{0,200}-)[\t >|:-]+$/gm;
const BLANK_LINE = /\n[\t\r >]*\n/g;

export interface Table extends Range {
  header: Range;
}

/** The tables of a section. Each has its rows as its range, and its first two lines as its header. */
export function markdownTables(raw: string, section: Range): Table[] {
  const text = raw.slice(section.start, section.end);
  const tables: Table[] = [];
  let end = 0;
  for (const { 0: dashes, index } of text.matchAll(DASHES)) {
    if (index <= end) continue;
    const header = {
      start: section.start + text.lastIndexOf('\n', index - 2) + 1,
      end: section.start + index + dashes.length,
    };
    BLANK_LINE.lastIndex = index;
    end = BLANK_LINE.exec(text)?.index ?? text.length;
    if (header.end - header.start <= HEADER_BYTES) tables.push({ start: header.end, end: section.start + end, header });
  }
  return tables;
}

/**
 * CSV or TSV as one table. Its header runs to the first full row, since a title or some notes may stand above the
 * names of the columns. Excel may write a line `sep=;` first.
 */
export function csvTables(raw: string, range: Range): Table[] {
  const top = raw.slice(range.start, Math.min(range.end, range.start + HEADER_BYTES));
  const linesWith = (sign: string) => top.split(/[\r\n]/).filter((line) => line.includes(sign)).length;
  const separator = [...'\t;,'].reduce((best, one) => (linesWith(one) > linesWith(best) ? one : best));
  const rows = [...top.replace(/"[^"]*"/g, (quoted) => 'x'.repeat(quoted.length)).matchAll(/.+/g)]
    .slice(0, HEADER_ROWS)
    .filter(({ 0: line, index }) => !/^(?:sep=.|[\t ,;]*)$/.test(line) && index + line.length < top.length)
    .map(({ 0: line, index }) => ({ start: index, end: index + line.length, cells: line.split(separator) }));
  // The first column often has no name.
  const widths = rows.map(({ cells }) => cells.slice(1).filter((cell) => cell !== '').length);
  const [first, last] = [rows[0], rows[widths.indexOf(Math.max(...widths))]];
  if (!first || !last) return [];
  const end = range.start + last.end;
  return [{ start: end, end: range.end, header: { start: range.start + first.start, end } }];
}
