// The tables of a note. Lines are scanned, because a Markdown parser takes minutes over a table of 100,000 cells.
import { splitNote } from '../../vault/frontmatter.ts';
import { isFormula } from './formula.ts';
import { type Row, Sheet } from './sheet.ts';

interface Line {
  start: number;
  gap: string;
  /** Indentation, and the marks of a quote or callout. */
  margin: string;
  content: string;
}

const OTHER_BLOCK = /^(?:#{1,6}\s|[-*+]\s|```|~~~)/;

/** Those in code, maths, comments and properties do not count. */
export function parseTables(text: string): Sheet[] {
  const lines = linesOf(text, Math.max(text.length - splitNote(text).body.length, text.startsWith('\uFEFF') ? 1 : 0));
  const sheets: Sheet[] = [];
  let closer: RegExp | undefined;
  for (let at = 0, line; (line = lines[at]); at++) {
    if (closer) {
      if (closer.test(line.content)) closer = undefined;
    } else if (startsTable(line, lines[at + 1])) {
      let end = at + 2;
      while (isRowOf(line, lines[end])) end++;
      sheets.push(sheetOf(lines.slice(at, end)));
      at = end - 1;
    } else closer = closerOf(line.content);
  }
  return sheets;
}

function linesOf(text: string, from: number): Line[] {
  const found = text.slice(from).matchAll(/(\r\n?|\n|^)([\t >]*)([^\r\n]*)/g);
  return Array.from(found, ({ index, 1: gap = '', 2: margin = '', 3: content = '' }) => ({
    start: from + index + gap.length,
    gap,
    margin,
    content,
  }));
}

/** What ends the block that this line opens. */
function closerOf(content: string): RegExp | undefined {
  const fence = /^(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/.exec(content)?.[1];
  if (fence) return new RegExp(`^${fence}+\\s*$`);
  const prose = content.replace(/`[^`]*`/g, '');
  if (prose.split('%%').length % 2 === 0) return /%%/;
  if (prose.trimEnd() === '$$') return /\$\$/;
  return prose.startsWith('<!--') && !prose.includes('-->') ? /-->/ : undefined;
}

function startsTable(header: Line, rule: Line | undefined): boolean {
  if (!rule || !/^[\s|:-]+$/.test(rule.content) || !rule.content.includes('|') || !isRowOf(rule, header)) return false;
  const { fields } = rowOf(rule);
  return fields.every((field) => /^:?-+:?$/.test(field.trim())) && fields.length === rowOf(header).fields.length;
}

function isRowOf(header: Line, line: Line | undefined): boolean {
  if (!line?.content.includes('|') || OTHER_BLOCK.test(line.content)) return false;
  return line.margin.split('>').length === header.margin.split('>').length;
}

function rowOf({ gap, margin, content }: Line): Row {
  const fields: string[] = [];
  let from = 0;
  for (let at = 0; at < content.length; at++) {
    if (content[at] === '\\') at++;
    else if (content[at] === '|') {
      fields.push(content.slice(from, at));
      from = at + 1;
    }
  }
  const rest = content.slice(from);
  const lead = content.startsWith('|') ? `${margin}|` : margin;
  if (lead !== margin) fields.shift();
  if (rest.trim() !== '' || fields.length === 0) return { gap, lead, fields: [...fields, rest], tail: '' };
  return { gap, lead, fields, tail: `|${rest}` };
}

function sheetOf(lines: Line[]): Sheet {
  const rows = lines.map(rowOf);
  const [rule] = rows.splice(1, 1);
  const [first, last] = [lines[0], lines.at(-1)];
  const span = { start: first?.start ?? 0, end: last ? last.start + last.margin.length + last.content.length : 0 };
  const lead = `${first?.margin ?? ''}|`;
  const lineEnd = rule?.gap ?? '\n';
  return new Sheet({ separator: '|', lineEnd, blank: '  ', lead, tail: '|', mark: '.', read, write }, span, rows, rule);
}

function read(field: string): string {
  const source = field.trim();
  if (!/[\\<&]/.test(source)) return source;
  return source.replace(/\\([|*])|<br ?\/?>|&#(\d{1,5});/gi, (whole, sign?: string, code?: string) => {
    if (sign) return sign === '|' || source.startsWith('=') ? sign : whole;
    return code ? String.fromCodePoint(Number(code)) : '\n';
  });
}

/** Text is Markdown, so its emphasis and links work. Only what would break the table, or not be read back, is escaped. */
function write(row: Row, column: number, entry: string): void {
  const hidden = /&(?=#\d)|<(?=br ?\/?>)|%(?=%)|\r|^[^\S\n]|[^\S\n]$|\\(?=[\\|\n]|$)/gi;
  const asEntity = (sign: string) => `&#${sign.charCodeAt(0)};`;
  let source = entry.replace(hidden, asEntity);
  if (entry.startsWith('=')) source = source.replace(/\\(?=\*)/g, asEntity);
  // Two would turn what is between them into italics.
  if (isFormula(entry) && entry.split('*').length > 2) source = source.replaceAll('*', '\\*');
  source = source.replaceAll('|', '\\|').replaceAll('\n', '<br>');

  const old = row.fields[column] ?? '';
  const isBlank = old.trim() === '';
  const left = isBlank ? old.slice(0, 1) : old.slice(0, old.length - old.trimStart().length);
  const right = isBlank ? old.slice(1) : old.slice(old.trimEnd().length);
  // A cell that is padded to its column's width keeps that width where it can.
  row.fields[column] = right.length > 1 ? `${left}${source} `.padEnd(old.length) : left + source + right;
  if (column === 0 && !row.lead.endsWith('|') && !/^[\p{L}\d]/u.test(source)) row.lead += '|';
  if (column === row.fields.length - 1 && source === '') row.tail ||= '|';
}
