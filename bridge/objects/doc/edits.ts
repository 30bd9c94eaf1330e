// The edits of `edit_live_doc`, as pure functions of a note's exact text.
import * as z from 'zod';
import { messageOf } from '../../../core/errors.ts';
import { addToProperty, parseNote, removeProperty, setProperty, splitNote } from '../../vault/frontmatter.ts';
import { replaceOnce } from './find.ts';
import { findSection, type Section } from './headings.ts';
import { endOfLine, splice, startOfBody, startOfLine, startOfNextLine, withLf, type Range } from './lines.ts';

const fields = z.strictObject({
  find: z.string().optional(),
  replace: z.string().optional(),
  heading: z.string().optional(),
  append: z.string().optional(),
  property: z.string().max(200).optional(),
  value: z.union([z.string(), z.number(), z.boolean(), z.array(z.union([z.string(), z.number()]))]).optional(),
  remove: z.boolean().optional(),
});
export type Edit = z.infer<typeof fields>;

/** Models often send null for a field that they mean to leave out. */
export const editSchema = z.preprocess(
  (given) =>
    typeof given === 'object' && given !== null
      ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null))
      : given,
  fields,
);

const FORMS =
  'give {find, replace}, {append}, {heading} with one of those or with replace or remove, or {property} with value, append or remove.';
const LIST_ITEM = /^[\t >]*(?:[-*+]|\d+[.)])(?:\s|$)/;

/** Applies the edits in order, each to the result of the last. Throws, naming the edit, when one cannot be made. */
export function applyEdits(text: string, edits: Edit[]): string {
  const edited = edits.reduce((current, edit, index) => {
    try {
      return applyEdit(current, edit);
    } catch (error) {
      throw new Error(`Nothing was changed. Edit ${index + 1}: ${messageOf(error)}`, { cause: error });
    }
  }, text);
  const fault = splitNote(edited).yaml !== splitNote(text).yaml && parseNote(edited).fault;
  if (fault && !parseNote(text).fault)
    throw new Error(`Nothing was changed. The edit would break the properties: ${fault}, or use {property, value}.`);
  return edited;
}

function applyEdit(text: string, { find, replace, heading, append, property, value, remove }: Edit): string {
  // An empty field is a model's filler, unless nothing else says what to do.
  const actions = [find || replace, append, remove, value !== undefined && property && value !== ''];
  if (actions.filter(Boolean).length > 1) throw new Error(FORMS);
  if (property?.trim()) {
    if (find || replace || heading) throw new Error(FORMS);
    if (remove) return removeProperty(text, property.trim());
    if (append) return addToProperty(text, property.trim(), append);
    if (value === undefined) throw new Error(FORMS);
    return setProperty(text, property.trim(), value);
  }
  if (value) throw new Error(FORMS);
  const section = heading ? findSection(text, heading) : undefined;
  if (find && replace !== undefined) return replaceOnce(text, find, replace, section);
  if (append) return appendTo(text, append, section);
  if (section && remove) return splice(text, section, '');
  if (section && !find && replace !== undefined) return replaceBody(text, section, replace);
  throw new Error(FORMS);
}

/** Adds lines after the last text of the note or section. A list, table or quote goes on; all else is a new paragraph. */
export function appendTo(text: string, addition: string, section?: Section): string {
  const whole = { start: startOfBody(text), end: text.length };
  const { start, end } = section ? withoutBlankLines(text, { start: section.body, end: section.end }) : whole;
  const added = withLf(addition).replace(/\n+$/, '');
  if (start === end) return insertLines(text, end, added);
  const lastEnd = withoutBlankLines(text, { start, end }).end;
  const isApart = /\n.*\n/.test(withLf(text.slice(lastEnd, end))) || lastEnd === start;
  const last = text.slice(startOfLine(text, lastEnd), lastEnd);
  const goesOn = [LIST_ITEM, /^\s*\|/, /^>(?! ?\[!)/].some((kind) => kind.test(last) && kind.test(added));
  const gap = isApart || goesOn || added.startsWith('\n') ? '' : '\n';
  if (!section && !goesOn) return insertLines(text, end, gap + added);
  return insertLines(text, startOfNextLine(text, lastEnd), gap + added);
}

/** `at` is the start of a line, or the end of the note. A note with no last line end is left with none. */
export function insertLines(text: string, at: number, lines: string): string {
  const isLineStart = at === startOfLine(text, at);
  return splice(text, { start: at, end: at }, isLineStart ? `${lines}\n` : `\n${lines}`);
}

/** The heading stays, and so do the blank lines around the text. */
function replaceBody(text: string, section: Section, replacement: string): string {
  const own = text.slice(section.start, endOfLine(text, section.start)).trim();
  const lines = withLf(replacement).replace(/^\n+/, '').trimEnd();
  // Models often repeat the heading.
  const fresh = own.startsWith('#') && `${lines}\n`.startsWith(`${own}\n`) ? lines.slice(own.length) : lines;
  const body = fresh.replace(/^\n+/, '');
  const old = withoutBlankLines(text, { start: section.body, end: section.end });
  if (old.start === old.end) return body === '' ? text : insertLines(text, section.body, body);
  if (body === '') return splice(text, { start: section.body, end: startOfNextLine(text, old.end) }, '');
  return replaceOnce(text, text.slice(old.start, old.end), body, old);
}

/** From the first line with text to the end of the last. Empty, at the range's start, when there is none. */
function withoutBlankLines(text: string, { start, end }: Range): Range {
  const part = text.slice(start, end);
  const length = part.trimEnd().length;
  if (length === 0) return { start, end: start };
  const first = start + part.length - part.trimStart().length;
  return { start: Math.max(start, startOfLine(text, first)), end: endOfLine(text, start + length) };
}
