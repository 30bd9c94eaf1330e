// Where a comment goes, so that the note shows and links as it did.
import { mapProse } from './code-spans.ts';
import { findThreads, type CommentThread } from './comment-threads.ts';
import { endOfProperties, findComments, formatSigned, parseSigned, type Signed } from './comments.ts';
import { endOfLine, startOfLine, startOfNextLine } from './lines.ts';

export interface Insertion {
  at: number;
  /** A line end in it is LF. */
  insert: string;
}

/** What a comment must not split: a link, a code span, maths, a tag of HTML, a comment, or a word. */
const WHOLE =
  /(?:\[\[.{0,1000}?\]\]|\[[^[\]]{0,1000}\](?:\([^()]{0,1000}\))?|``.{1,1000}?``|`[^`]{1,1000}`|\$[^\s$][^$]{0,300}\$|<[^<>]{1,1000}>|%%.{0,5000}?%%|\\.|[^\s|]){1,2000}/g;
const BLOCK_ID = /(?:^|\s)\^[\w-]+\s*$/;

const UNDERLINE = /^ {0,3}(?:=+|-{2,})[\t ]*$/;

/** A new thread on words that end at `end`. `body` is where the text after the properties starts. */
export function placeComment(note: string, end: number, signed: Signed, body = startOfBody(note)): Insertion {
  const comment = formatSigned(signed);
  const at = end <= body ? body : (belowBlock(note, end, body) ?? belowHeading(note, end));
  if (at === undefined) return checked(note, inline(note, placeInLine(note, end), comment));
  return checked(note, { at, insert: at === startOfLine(note, at) ? `${comment}\n` : `\n${comment}` });
}

export function placeReply(note: string, thread: CommentThread, signed: Signed): Insertion {
  return checked(note, inline(note, thread.end, formatSigned(signed)));
}

/** In a table's row, a comment's bars are escaped. */
export function isTableRow(line: string): boolean {
  return /^[\s>]*\||\s\|\s/.test(line);
}

function startOfBody(note: string): number {
  const end = endOfProperties(note);
  return end && startOfNextLine(note, end);
}

function lineAt(note: string, at: number): string {
  return note.slice(startOfLine(note, at), endOfLine(note, at));
}

function inline(note: string, at: number, comment: string): Insertion {
  return { at, insert: ` ${isTableRow(lineAt(note, at)) ? comment.replace(/\\*\|/g, '\\|') : comment}` };
}

/** A comment in a heading would break the links to it. */
function belowHeading(note: string, at: number): number | undefined {
  const [line, next] = [lineAt(note, at), startOfNextLine(note, at)];
  if (/^ {0,3}#{1,6}\s/.test(line)) return next;
  return UNDERLINE.test(lineAt(note, next)) ? startOfNextLine(note, next) : undefined;
}

/** Code and maths blocks cannot hold a comment. For a place in one, the line after it. */
function belowBlock(note: string, at: number, body: number): number | undefined {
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
  if (!/[^\s|:>*_=+-]/.test(line)) throw new Error('The quote must end in a line with words.');
  let place = 0;
  for (const { 0: piece, index } of line.matchAll(WHOLE)) if (index < at - start) place = index + piece.length;
  // Not between the comments of a thread, nor ahead of one.
  const next = findThreads(note).find(({ end }) => end >= start + place);
  const isAhead = next && /^[\t ]*$/.test(note.slice(start + place, next.start));
  return isAhead ? next.end : start + place;
}

/** Throws unless the note would gain one signed comment, and have all the others as they were. */
function checked(note: string, insertion: Insertion): Insertion {
  const { at, insert } = insertion;
  const old = findComments(note).map(({ text }) => text);
  const now = findComments(note.slice(0, at) + insert + note.slice(at)).map(({ text }) => text);
  const [gained = ''] = now.splice(
    now.findIndex((text, index) => text !== old[index]),
    1,
  );
  if (parseSigned(gained) && now.length === old.length && now.every((text, index) => text === old[index]))
    return insertion;
  throw new Error('A comment cannot stand there: a %% or a code block above it is not closed. Quote other words.');
}
