// The header rows of tables, in bytes read as Latin-1 like sections.ts.
import type { Range } from './sections.ts';

/** Every passage of a table repeats its header, so a longer one is left off. */
const HEADER_BYTES = 2000;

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

/** CSV or TSV as one table, under its first line that has text. Excel may write a line `sep=;` above that. */
export function csvTables(raw: string, range: Range): Table[] {
  const top = raw.slice(range.start, Math.min(range.end, range.start + HEADER_BYTES));
  const [whole, line] =
    /^(?:sep=.[\r\n])?(?:[\t ,;]*[\r\n])*((?:"[^"]*"|[^\r\n"])+|[^\r\n]+)(?=[\r\n])/.exec(top) ?? [];
  if (whole === undefined || line === undefined) return [];
  const end = range.start + whole.length;
  return [{ start: end, end: range.end, header: { start: end - line.length, end } }];
}
