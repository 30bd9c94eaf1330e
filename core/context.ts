// The open note and the selection, as they end a person's message: plain Markdown, which needs no bridge to write.
import { linkTo } from './wikilink.ts';

export interface EditorContext {
  path: string;
  /** Empty when nothing is selected. */
  selection: string;
}

const LEAD = /^(?:Open note: (\[.+[\])])|Selected in (\[.+[\])]):)$/s;

export function withContext(text: string, { path, selection }: EditorContext): string {
  if (selection === '') return `${text}\n\nOpen note: ${linkTo(path)}`;
  const quoted = selection.split(/\r\n?|\n/).map((line) => (line === '' ? '>' : `> ${line}`));
  return `${text}\n\nSelected in ${linkTo(path)}:\n${quoted.join('\n')}`;
}

/** Parts the person's own words from the context after them. `own` and `context` together are the text. */
export function splitContext(text: string): { own: string; context: string; link?: string } {
  // A quote has no blank line, so the context is the last paragraph.
  const start = text.trimEnd().lastIndexOf('\n\n');
  const [lead = '', ...quoted] = start < 0 ? [] : text.slice(start).trim().split('\n');
  const [, open, selected] = LEAD.exec(lead) ?? [];
  const link = open ?? selected;
  if (link === undefined || !quoted.every((line) => line.startsWith('>'))) return { own: text, context: '' };
  return { own: text.slice(0, start), context: text.slice(start), link };
}
