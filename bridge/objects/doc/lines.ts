// Lines of a note whose line ends may be LF, CRLF, CR or a mixture. Nothing here reads more than the lines concerned.
import { endOfLine, startOfLine } from '../../../core/lines.ts';
import { splitNote } from '../../vault/frontmatter.ts';

export { endOfLine, startOfLine, startOfNextLine } from '../../../core/lines.ts';

export interface Range {
  start: number;
  end: number;
}

export function lineNumber(text: string, at: number): number {
  return (text.slice(0, at).match(/\r\n?|\n/g)?.length ?? 0) + 1;
}

/** Where the text after the BOM and the properties starts. */
export function startOfBody(text: string): number {
  return text.length - splitNote(text).body.length || Number(text.startsWith('\uFEFF'));
}

export function withLf(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Puts `inserted` in the place of a range, with the line ends of the line that it lands in, or else the one above. */
export function splice(text: string, { start, end }: Range, inserted: string): string {
  const fitted = /[\r\n]/.test(inserted) ? withLf(inserted).replaceAll('\n', lineEndNear(text, start)) : inserted;
  return text.slice(0, start) + fitted + text.slice(end);
}

function lineEndNear(text: string, at: number): string {
  const end = endOfLine(text, at);
  const found = end < text.length ? end : startOfLine(text, at) - 1;
  if (text.startsWith('\r\n', found) || text.startsWith('\r\n', found - 1)) return '\r\n';
  return text[found] === '\r' ? '\r' : '\n';
}
