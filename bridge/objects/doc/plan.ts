import { fold } from '../../../core/paths.ts';
import { parseNote, splitNote } from '../../vault/frontmatter.ts';
import type { Plan } from '../changes.ts';
import { withLf } from './lines.ts';

const OWN_TOOLS = new Map([
  ['sheet', 'This note is a sheet, and an edit to it as text could change cells that a person wrote.'],
  ['slides', 'This note holds slides, and an edit to it as text could change elements that a person wrote.'],
]);

/** An edit to the text of a sheet or of slides cannot tell whose cells or elements it touches, so all of it is reviewed. */
export function planFor(before: string, text: string): Plan {
  const why = OWN_TOOLS.get(typeOf(before) ?? (isOnlyTables(before) ? 'sheet' : ''));
  return why === undefined ? { text } : { text, direct: before, why };
}

/** A person's sheet has no `type`: it is tables, under headings at most. */
function isOnlyTables(note: string): boolean {
  const { body } = splitNote(note);
  return !/^(?![^\S\r\n]*(?:#|$))[^|\r\n]+$/m.test(body) && /\|[\t :]?-/.test(body);
}

function typeOf(note: string): string | undefined {
  const text = /^\s*---[\t ]*\r(?!\n)/.test(note) ? withLf(note) : note;
  const { yaml = '' } = splitNote(text);
  const named = /sheet|slides/i.exec(yaml)?.[0];
  if (named === undefined) return undefined;
  const { properties, fault } = parseNote(text);
  if (fault) return /type\W+(sheet|slides)\b/i.exec(yaml)?.[1]?.toLowerCase();
  return Object.entries(properties)
    .flatMap(([key, value]) => (fold(key) === 'type' ? value : []))
    .map((value) => fold(String(value)).trim())
    .find((value) => OWN_TOOLS.has(value));
}
