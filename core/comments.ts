// Obsidian's comments: `%% … %%`, within a line or over several, outside code and properties.
import { mapProse } from './code-spans.ts';
import { defuse, restore } from './inert.ts';
import { localInstant } from './layout.ts';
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

/** Where the closing `---` ends, or 0. */
export function endOfProperties(note: string): number {
  return PROPERTIES.exec(note)?.[0].length ?? 0;
}

/** The offsets of each `%%` that opens or closes a comment. An odd count means that the last one is not closed. */
export function commentMarks(note: string): number[] {
  if (!note.includes('%%')) return [];
  const start = endOfProperties(note);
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
export function passageAt(note: string, { start, end }: Pick<Comment, 'start' | 'end'>): string {
  const above = note.slice(Math.max(0, start - PASSAGE_LENGTH), start).split(/[\r\n]/);
  const below = note.slice(end, end + PASSAGE_LENGTH).split(/[\r\n]/);
  const lines = [`${above.pop()} ${below.shift()}`, ...above.reverse(), ...below];
  return oneLine(lines.find((line) => /[\p{L}\p{N}]/u.test(line)) ?? '', PASSAGE_LENGTH);
}

const ACTS = ['replies', 'resolves', 'reopens'] as const;

/** `%% Ada (agent, 2027-01-04 14:02) on “quoted words”: text %%`, with `person` for `agent` or another act for `on`. */
export interface Signed {
  author: string;
  isPerson?: boolean;
  /** `YYYY-MM-DD HH:mm`, where it was written. */
  at: string;
  act: 'on' | (typeof ACTS)[number];
  quote?: string;
  text: string;
}

const SIGNATURE =
  /^(.{1,200}?) \((agent|person), (\d{4}-\d\d-\d\d \d\d:\d\d)\) (?:on “([^”]*)”|(replies|resolves|reopens)):?\s*/;
const QUOTE_LENGTH = 80;

/** The time of a signature that is written now. */
export function signingTime(): string {
  return localInstant(Date.now()).slice(0, 16).replace('T', ' ');
}

/** One line, in which nothing closes the comment or runs. Only a person's own words can mention anyone. */
export function formatSigned({ author, isPerson, at, act, quote = '', text }: Signed): string {
  const about = act === 'on' ? `on “${oneLine(quote, QUOTE_LENGTH).replace(/[“”]/g, '"')}”` : act;
  const signature = `${oneLine(author, 80)} (${isPerson ? 'person' : 'agent'}, ${at}) ${about}`;
  const words = text.trim() === '' ? '' : `: ${oneLine(text)}`;
  // A backtick could pair with one of the note's, and make code of a closing mark.
  const plain = (part: string) => part.replaceAll('`', "'");
  const mute = (part: string) => defuse(plain(part)).replace(/[@＠](?!\u2060)/g, '$&\u2060');
  return `%% ${isPerson ? mute(signature) + defuse(plain(words), 'person') : mute(signature + words)} %%`;
}

/** Reads a comment's text. Undefined when nobody signed it. Anyone who can edit the note can write a signature. */
export function parseSigned(comment: string): Signed | undefined {
  const whole = restore(comment);
  const [signature = '', author, kind, at, quote, given] = SIGNATURE.exec(whole) ?? [];
  if (author === undefined || at === undefined) return undefined;
  const act = ACTS.find((one) => one === given) ?? 'on';
  return { author, ...(kind === 'person' && { isPerson: true }), at, act, quote, text: whole.slice(signature.length) };
}

/** A comment's text as it is stored, less its signature. */
export function withoutSignature(comment: string): string {
  return comment.replace(SIGNATURE, '');
}

/** Whether an offset lies in the words that a signature quotes. */
export function isQuoteInSignature(note: string, at: number): boolean {
  return / \((?:agent|person), [\d :-]{16}\) on “[^”\r\n]*$/.test(note.slice(Math.max(0, at - 3 * QUOTE_LENGTH), at));
}
