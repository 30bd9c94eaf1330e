import { parseNote, setProperty } from '../../vault/frontmatter.ts';
import { parseTables } from './markdown.ts';

/** The note that a new sheet's rows go into: its template, if any, with the sheet's property and a table. */
export function noteFrame(template: string): string {
  const note = 'type' in parseNote(template).properties ? template : setProperty(template, 'type', 'sheet');
  if (parseTables(note).length > 0) return note;
  return note.trimEnd() + '\n\n|  |\n| --- |\n'.replaceAll('\n', note.includes('\r\n') ? '\r\n' : '\n');
}
