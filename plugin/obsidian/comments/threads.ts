// The threads that an editor shows as cards. They move with the typing, and the note is read again only when that
// could have made, changed or ended one.
import { StateEffect, StateField, type Text, type Transaction } from '@codemirror/state';
import { isTableRow } from '../../../core/comment-place.ts';
import { findThreads, type CommentThread } from '../../../core/comment-threads.ts';
import type { Signed } from '../../../core/comments.ts';

/** A longer note is read again once the keys rest, and not at each one. */
const READ_AT_ONCE = 100_000;
const SYNTAX = /%%|`|~~~|^---/m;
const MENTION = /(?:^|\s)[@＠]\p{L}/u;

export type Remark = Partial<Signed> & { text: string };

/** What a card shows. It stays the same object while its thread only moves. */
export interface Shown {
  /** Tells it from the note's other threads, through edits around it and replies to it. */
  key: string;
  source: string;
  quote?: string;
  remarks: Remark[];
  isResolved: boolean;
}

export interface Span {
  from: number;
  to: number;
}

export interface Threads {
  placed: (Span & { shown: Shown })[];
  isStale: boolean;
  /** Goes up when the threads are read again or the marks placed anew. */
  reading: number;
  /** The words that a new comment is being written on. */
  draft?: Span;
  /** The words that suggestions would change. A card must not hide them. */
  marked: Span[];
  /** We put the cursor where it is, so it uncovers no source. */
  isParked: boolean;
}

export const reread = StateEffect.define();
export const park = StateEffect.define();
export const setMarked = StateEffect.define<Span[]>();
export const setDraft = StateEffect.define<Span | null>();

/** Other comments may be private remarks or another plugin's data, and stay as Obsidian draws them. */
export function readThreads(note: string): (CommentThread & { key: string })[] {
  const counts = new Map<string, number>();
  return findThreads(note)
    .filter(({ comments }) => comments.some(({ signed, text }) => signed ?? MENTION.test(text)))
    .map((thread) => {
      const count = (counts.get(thread.first.text) ?? 0) + 1;
      counts.set(thread.first.text, count);
      return { ...thread, key: `${count} ${thread.first.text}` };
    });
}

function place(doc: Text): Threads['placed'] {
  const note = doc.toString();
  return readThreads(note).map(({ key, start, end, comments, isResolved }) => {
    const source = note.slice(start, end);
    const isEscaped = source.includes('\\|') && isTableRow(doc.lineAt(start).text);
    const plain = (text: string) => (isEscaped ? text.replaceAll('\\|', '|') : text);
    const remarks = comments.map(({ signed, text }) => ({ ...signed, text: plain(signed?.text ?? text) }));
    const quote = remarks[0]?.quote;
    return { from: start, to: end, shown: { key, source, quote: quote && plain(quote), remarks, isResolved } };
  });
}

function mayChangeThreads({ changes, startState, newDoc }: Transaction, placed: Span[]): boolean {
  const hasSyntax = (doc: Text, from: number, to: number) =>
    to - from > READ_AT_ONCE || SYNTAX.test(doc.sliceString(doc.lineAt(from).from, doc.lineAt(to).to));
  let may = false;
  changes.iterChangedRanges((from, to, newFrom, newTo) => {
    may ||= hasSyntax(startState.doc, from, to) || hasSyntax(newDoc, newFrom, newTo);
    may ||= placed.some((span) => span.from <= to && from <= span.to);
  });
  return may;
}

export const threadsField = StateField.define<Threads>({
  create: ({ doc }) => ({ placed: place(doc), isStale: false, reading: 0, marked: [], isParked: false }),
  update(old, transaction) {
    const { changes, docChanged, effects, newDoc, selection } = transaction;
    if (!docChanged && !selection && effects.length === 0) return old;
    let { placed, isStale, reading, draft, marked, isParked } = old;
    if (selection || transaction.isUserEvent('delete')) isParked = false;
    let isDue = effects.some((effect) => effect.is(reread));
    if (docChanged) {
      const moved = ({ from, to }: Span) => ({ from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) });
      isStale ||= mayChangeThreads(transaction, placed);
      // A reload may replace every line, and leave nothing to move.
      isDue ||= isStale && (newDoc.length < READ_AT_ONCE || transaction.isUserEvent('set'));
      placed = placed.map((one) => ({ ...moved(one), shown: one.shown })).filter(({ from, to }) => from < to);
      marked = marked.map(moved);
      draft &&= followDraft(draft, moved(draft), transaction);
    }
    if (isDue) [placed, isStale, reading] = [place(newDoc), false, reading + 1];
    for (const effect of effects) {
      if (effect.is(park)) isParked = true;
      if (effect.is(setMarked)) [marked, reading] = [effect.value, reading + 1];
      if (effect.is(setDraft)) draft = effect.value ?? undefined;
    }
    return { placed, isStale, reading, draft, marked, isParked };
  },
});

/** When a reload has replaced a draft's words, they are looked for. With none, as in another note, the draft closes. */
function followDraft(old: Span, moved: Span, { startState, newDoc }: Transaction): Span | undefined {
  if (moved.from < moved.to) return moved;
  const words = startState.sliceDoc(old.from, old.to);
  const note = newDoc.toString();
  const [from] = [note.lastIndexOf(words, old.from), note.indexOf(words, old.from)]
    .filter((at) => at >= 0)
    .sort((a, b) => Math.abs(a - old.from) - Math.abs(b - old.from));
  return from === undefined ? undefined : { from, to: from + words.length };
}
