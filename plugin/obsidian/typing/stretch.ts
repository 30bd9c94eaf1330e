import { ChangeSet, MapMode, type ChangeSpec, type Text, type Transaction } from '@codemirror/state';
import { diffLines } from 'diff';
import { findThreads, type CommentThread } from '../../../core/comment-threads.ts';
import { commentMarks, findComments, passageAt, type Comment } from '../../../core/comments.ts';
import { head, oneLine } from '../../../core/text.ts';
import { REPORTED, type Change, type TypedComment } from '../../../core/typing.ts';

/** Obsidian loads a changed file with the event `set`, and other plugins' edits mostly have none. */
const USER_EVENTS = ['input', 'delete', 'move', 'undo', 'redo'];
const DIFFED_LINES = 500;

export function isByPerson(transaction: Transaction): boolean {
  return transaction.docChanged && USER_EVENTS.some((event) => transaction.isUserEvent(event));
}

/** One stretch of typing in one editor. It keeps the person's changes apart from those that arrive meanwhile. */
export class Stretch {
  #doc: Text;
  /** Leads from the note as it is to the note as it would be without the person's changes. */
  #undo: ChangeSet;
  /** Where each `@` is that came from a key, rather than from the clipboard or an undo. */
  #keyed: number[] = [];
  /** The same for each `%`, which tells a typed reply from a pasted one. */
  #keyedMarks: number[] = [];
  #reported: { start: number; text: string }[] = [];
  #parsed: ReturnType<typeof parse> | undefined;

  constructor(doc: Text) {
    this.#doc = doc;
    this.#undo = ChangeSet.empty(doc.length);
  }

  add(transaction: Transaction): void {
    if (!transaction.docChanged) return;
    const isOwn = isByPerson(transaction);
    const changes = isOwn ? transaction.changes : narrowed(transaction);
    const follow = (place: number) => changes.mapPos(place, 1, MapMode.TrackAfter) ?? [];
    this.#undo = isOwn ? changes.invert(this.#doc).compose(this.#undo) : this.#undo.map(changes);
    this.#keyed = this.#keyed.flatMap(follow);
    this.#keyedMarks = this.#keyedMarks.flatMap(follow);
    this.#reported = this.#reported.map(({ start, text }) => ({ start: changes.mapPos(start, 1), text }));
    this.#doc = transaction.newDoc;
    this.#parsed = undefined;

    const is = (event: string) => transaction.isUserEvent(event);
    if (!is('input') || is('input.paste') || is('input.drop')) return;
    changes.iterChanges((_from, _to, start, _end, inserted) => {
      for (const { 0: sign, index } of inserted.toString().matchAll(/[@＠%]/g))
        (sign === '%' ? this.#keyedMarks : this.#keyed).push(start + index);
    });
  }

  /** Whether a `%%` waits for its partner. Until it comes, the marks after it pair up wrongly. */
  get isUnclosed(): boolean {
    const { now, before } = this.#notes;
    return (this.#keyed.length > 0 || this.#keyedMarks.length > 1) && now.isOdd && !before.isOdd;
  }

  /** Whether `cursor` is inside a comment that the person has written or changed. */
  isWritingAt(cursor: number): boolean {
    return this.#notes.now.comments.some(
      ({ start, end }) => start < cursor && cursor < end && this.#undo.touchesRange(start + 1, end - 1),
    );
  }

  /** The @-comments and replies to agents that the person has typed or reworded, once each, but for one at `cursor`. */
  takeComments(cursor = -1): TypedComment[] {
    if (this.isUnclosed) return [];
    const { now, before } = this.#notes;
    const taken: TypedComment[] = [];
    for (const { thread, start, end, text, signed } of now.threaded) {
      if (taken.length === REPORTED.COMMENTS) break;
      if (start < cursor && cursor < end) continue;
      const holds = (places: number[]) => places.some((place) => start <= place && place < end);
      if (!holds(this.#keyed) && !this.#undo.touchesRange(start + 1, end - 1)) continue;
      const { earlier, to } = (signed?.text ?? text) === '' ? {} : threadBefore(thread, start);
      if (!/[@＠]/.test(text) && to === undefined) continue;
      const isKeyed = holds(this.#keyed) || (to !== undefined && holds(this.#keyedMarks));
      const oldStart = this.#undo.mapPos(start, 1, MapMode.TrackAfter);
      const isNew = this.#undo.mapPos(start + 1, -1) !== (oldStart ?? NaN) + 1;
      const was =
        this.#reported.findLast((one) => one.start === start)?.text ??
        (isNew ? undefined : before.comments.find((one) => one.start === oldStart)?.text);
      if (was === text || (was === undefined && !isKeyed)) continue;
      this.#reported.push({ start, text });
      const passage = passageAt(now.text, thread);
      taken.push({ text: cut(text), was: was && cut(was), passage, earlier, to, at: Date.now() });
    }
    return taken;
  }

  /** The lines that the person changed, never with only part of a comment. */
  changes(): Change[] {
    const { now, before } = this.#notes;
    const spans: { from: number; to: number; oldFrom: number; oldTo: number }[] = [];
    this.#undo.iterChangedRanges((start, end, oldStart, oldEnd) => {
      const from = this.#doc.lineAt(commentAround(now.comments, start)?.start ?? start).from;
      const to = this.#doc.lineAt(commentAround(now.comments, end)?.end ?? end).to;
      // Up to the next change both notes are the same, so a margin is as long in one as in the other.
      const span = { from, to, oldFrom: oldStart - (start - from), oldTo: oldEnd + (to - end) };
      const last = spans.at(-1);
      if (last && from <= last.to + 1) Object.assign(last, { to, oldTo: span.oldTo });
      else spans.push(span);
    });
    return spans
      .map(({ from, to, oldFrom, oldTo }) => [before.text.slice(oldFrom, oldTo), now.text.slice(from, to)] as const)
      .filter(([old, fresh]) => old !== fresh)
      .slice(0, REPORTED.CHANGES)
      .map(([old, fresh]) => fromFirstDifference(old, fresh));
  }

  get #notes(): ReturnType<typeof parse> {
    return (this.#parsed ??= parse(this.#doc, this.#undo.apply(this.#doc)));
  }
}

function parse(now: Text, before: Text) {
  const read = (text: string) => {
    const marks = commentMarks(text);
    return { text, comments: findComments(text, marks), isOdd: marks.length % 2 === 1 };
  };
  const note = read(now.toString());
  const threaded = findThreads(note.text, note.comments).flatMap((thread) =>
    thread.comments.map((comment) => ({ ...comment, thread })),
  );
  return { now: { ...note, threaded }, before: read(before.toString()) };
}

function threadBefore({ comments }: CommentThread, start: number): Pick<TypedComment, 'earlier' | 'to'> {
  const before = comments.filter((comment) => comment.start < start);
  if (before.length === 0) return {};
  const said = before.map(({ signed, text }) =>
    signed ? `${signed.author}: ${signed.text || signed.act}` : `A person: ${text}`,
  );
  return {
    earlier: oneLine(said.join(' → ')).slice(-REPORTED.CHARACTERS).toWellFormed(),
    to: before.findLast(({ signed }) => signed && !signed.isPerson)?.signed?.author,
  };
}

function commentAround(comments: Comment[], place: number): Comment | undefined {
  return comments.find(({ start, end }) => start < place && place < end);
}

function cut(text: string): string {
  return head(text, REPORTED.CHARACTERS);
}

/** Cuts a change that is too long so that its start is kept, however far into a line that lies. */
function fromFirstDifference(before: string, after: string): Change {
  let same = 0;
  if (Math.max(before.length, after.length) > REPORTED.CHARACTERS) while (before[same] === after[same]) same++;
  const from = Math.max(0, same - 200);
  return { before: cut(before.slice(from)), after: cut(after.slice(from)) };
}

/** A reload may replace the whole note. This gives the lines that really differ, so that the rest keeps its author. */
function narrowed({ changes, startState: { doc } }: Transaction): ChangeSet {
  const specs: ChangeSpec[] = [];
  changes.iterChanges((start, end, _start, _end, insert) => {
    const parts = diffLines(doc.sliceString(start, end), insert.toString(), { maxEditLength: DIFFED_LINES });
    if (!parts) return void specs.push({ from: start, to: end, insert });
    let from = start;
    for (const { added, removed, value } of parts) {
      if (added) specs.push({ from, insert: value });
      else if (removed) specs.push({ from, to: from + value.length });
      if (!added) from += value.length;
    }
  });
  return ChangeSet.of(specs, doc.length);
}
