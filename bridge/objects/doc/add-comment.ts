// Where an agent's comment goes, so that the note shows and links as it did.
import { mapProse } from '../../../core/code-spans.ts';
import { findComments, formatSigned, parseSigned, type Signed } from '../../../core/comments.ts';
import { findThread, threadsIn } from './comment-threads.ts';
import { insertLines } from './edits.ts';
import { findOnce } from './find.ts';
import { sectionsIn } from './headings.ts';
import { endOfLine, splice, startOfBody, startOfLine, startOfNextLine } from './lines.ts';

type Remark = Pick<Signed, 'author' | 'at' | 'text'>;

/** What a comment must not split: a link, a code span, maths, a tag of HTML, a comment, or a word. */
const WHOLE =
  /(?:\[\[.{0,1000}?\]\]|\[[^[\]]{0,1000}\](?:\([^()]{0,1000}\))?|``.{1,1000}?``|`[^`]{1,1000}`|\$[^\s$][^$]{0,300}\$|<[^<>]{1,1000}>|%%.{0,5000}?%%|\\.|[^\s|]){1,2000}/g;
const BLOCK_ID = /(?:^|\s)\^[\w-]+\s*$/;

/** Adds a comment after the quoted words. Gives the note and the new thread's id. */
export function addComment(note: string, quote: string, remark: Remark): { text: string; id?: string } {
  const { start, end } = findOnce(note, quote.trim());
  const around = threadsIn(note).find((thread) => thread.first.start <= start && end <= thread.end);
  if (around) throw new Error(`quote: that is in a comment. To reply to it, give the id ${around.id}.`);
  const comment = formatSigned({ ...remark, act: 'on', quote });
  const line = lineBelow(note, end);
  const at = line ?? placeInLine(note, end);
  const text = checked(note, line === undefined ? inline(note, at, comment) : insertLines(note, line, comment));
  return { text, id: threadsIn(text).find(({ first }) => first.start >= at)?.id };
}

/** Adds a reply to a thread, which may resolve it. */
export function addReply(note: string, id: string, remark: Remark, resolves: boolean): string {
  const thread = findThread(note, id);
  if (resolves && thread.isResolved && remark.text.trim() === '') return note;
  return checked(note, inline(note, thread.end, formatSigned({ ...remark, act: resolves ? 'resolves' : 'replies' })));
}

function inline(note: string, at: number, comment: string): string {
  const isRow = /^[\s>]*\||\s\|\s/.test(note.slice(startOfLine(note, at), endOfLine(note, at)));
  return splice(note, { start: at, end: at }, ` ${isRow ? comment.replace(/\\*\|/g, '\\|') : comment}`);
}

/** Properties, headings, code and maths blocks cannot hold a comment. For a place in one, the line after it. */
function lineBelow(note: string, at: number): number | undefined {
  const body = startOfBody(note);
  if (at <= body) return body;
  const heading = sectionsIn(note).find((section) => section.start < at && at <= section.body);
  if (heading) return heading.body;
  // Code stays as it is, and all else is blanked but for the marks of maths blocks.
  const code = mapProse(note.slice(body), (prose) => prose.replace(/\$\$|[^$]+|\$/g, blank));
  const start = code.lastIndexOf('\0', at - body - 1) + 1;
  const end = (code.indexOf('\0', at - body - 1) + 1 || code.length + 1) - 1;
  if (/[\r\n]/.test(code.slice(start, end))) return startOfNextLine(note, body + end);
  const marks = [...code.matchAll(/\0\uffff/g)].map(({ index }) => body + index);
  const closing = marks.findIndex((mark) => mark + 2 >= at);
  return closing % 2 === 1 ? startOfNextLine(note, marks[closing] ?? at) : undefined;
}

function blank(part: string): string {
  return part === '$$' ? '\0\uffff' : '\0'.repeat(part.length);
}

function placeInLine(note: string, at: number): number {
  const start = startOfLine(note, at);
  const whole = note.slice(start, endOfLine(note, at));
  const line = whole.slice(0, BLOCK_ID.exec(whole)?.index);
  if (!/[^\s|:>*_=+-]/.test(line)) throw new Error('quote: it must end in a line with words.');
  let place = 0;
  for (const { 0: piece, index } of line.matchAll(WHOLE)) if (index < at - start) place = index + piece.length;
  // Not between the comments of a thread, nor ahead of one.
  const next = threadsIn(note).find(({ end }) => end >= start + place);
  const isAhead = next && /^[\t ]*$/.test(note.slice(start + place, next.first.start));
  return isAhead ? next.end : start + place;
}

/** Throws unless the note has gained one signed comment, and has all the others as they were. */
function checked(before: string, after: string): string {
  const old = findComments(before).map(({ text }) => text);
  const now = findComments(after).map(({ text }) => text);
  const [gained = ''] = now.splice(
    now.findIndex((text, index) => text !== old[index]),
    1,
  );
  if (parseSigned(gained) && now.length === old.length && now.every((text, index) => text === old[index])) return after;
  throw new Error('A comment cannot stand there: a %% or a code block above it is not closed. Quote other words.');
}
