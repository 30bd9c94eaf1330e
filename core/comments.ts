// Obsidian's comments: `%% … %%`, within a line or over several, outside code and properties.
import { mapProse } from './code-spans.ts';
import { defuse, restore } from './inert.ts';
import { oneLine } from './text.ts';

export interface Comment {
  /** Offsets in the note, with both `%%` inside them. */
  start: number;
  end: number;
  /** What stands between the marks, trimmed. */
  text: string;
}

const PROPERTIES = /^\uFEFF?---[\t ]*[\r\n](?:[^]*?[\r\n])??---[\t ]*(?=[\r\n]|$)/;
const PASSAGE_LENGTH = 300;

/** The offsets of each `%%` that opens or closes a comment. An odd count means that the last one is not closed. */
export function commentMarks(note: string): number[] {
  if (!note.includes('%%')) return [];
  const start = PROPERTIES.exec(note)?.[0].length ?? 0;
  const body = note.slice(start).replaceAll('\0', ' ').replaceAll('\r', '\n');
  const marked = mapProse(body, (prose) => prose.replace(/\\[\\%]|%%/g, (found) => (found === '%%' ? '\0 ' : found)));
  return Array.from(marked.matchAll(/\0/g), ({ index }) => start + index);
}

/** The closed comments, in order. */
export function findComments(note: string, marks = commentMarks(note)): Comment[] {
  return marks.flatMap((close, index) => {
    const start = marks[index - 1];
    if (index % 2 === 0 || start === undefined) return [];
    return { start, end: close + 2, text: note.slice(start + 2, close).trim() };
  });
}

/** What a comment most likely speaks of: the rest of its line, else the line above, else the one below. */
export function passageAt(note: string, { start, end }: Comment): string {
  const above = note.slice(Math.max(0, start - PASSAGE_LENGTH), start).split(/[\r\n]/);
  const below = note.slice(end, end + PASSAGE_LENGTH).split(/[\r\n]/);
  const lines = [`${above.pop()} ${below.shift()}`, ...above.reverse(), ...below];
  return oneLine(lines.find((line) => /[\p{L}\p{N}]/u.test(line)) ?? '', PASSAGE_LENGTH);
}

/** An agent's comment: `%% Ada (agent, 2027-01-04 14:02) on “quoted words”: text %%`, or `replies:` or `resolves:`. */
export interface Signed {
  author: string;
  /** `YYYY-MM-DD HH:mm`, where it was written. */
  at: string;
  act: 'on' | 'replies' | 'resolves';
  quote?: string;
  text: string;
}

const SIGNED = /^(.{1,200}?) \(agent, (\d{4}-\d\d-\d\d \d\d:\d\d)\) (?:on “([^”]*)”|(replies|resolves)):?\s*([^]*)$/;
const QUOTE_LENGTH = 80;

/** One line, in which nothing closes the comment, runs, or mentions anyone. */
export function formatSigned({ author, at, act, quote = '', text }: Signed): string {
  const about = act === 'on' ? `on “${oneLine(quote, QUOTE_LENGTH).replace(/[“”]/g, '"')}”` : act;
  const words = `${oneLine(author, 80)} (agent, ${at}) ${about}${text.trim() === '' ? '' : `: ${oneLine(text)}`}`;
  // A backtick could pair with one of the note's, and make code of a closing mark.
  return `%% ${defuse(words.replaceAll('`', "'")).replace(/[@＠](?!\u2060)/g, '$&\u2060')} %%`;
}

/** Reads a comment's text. Undefined when no agent signed it. Anyone who can edit the note can write a signature. */
export function parseSigned(comment: string): Signed | undefined {
  const [, author, at, quote, act, text = ''] = SIGNED.exec(restore(comment)) ?? [];
  if (author === undefined || at === undefined) return undefined;
  return { author, at, act: act === 'replies' || act === 'resolves' ? act : 'on', quote, text };
}

/** Whether an offset lies in the words that a signature quotes. */
export function isQuoteInSignature(note: string, at: number): boolean {
  return / \(agent, [\d :-]{16}\) on “[^”\r\n]*$/.test(note.slice(Math.max(0, at - 3 * QUOTE_LENGTH), at));
}
