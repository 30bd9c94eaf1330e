import { EditorView, type ViewUpdate } from '@codemirror/view';
import { placeComment, placeReply, type Insertion } from '../../../core/comment-place.ts';
import { findComments, signingTime, type Signed } from '../../../core/comments.ts';
import { park, readThreads, reread, setDraft, threadsField } from './threads.ts';

const REST_MS = 400;
/** The key of the card in which a new comment is written. */
export const DRAFT = 'draft';

export interface People {
  me(): string;
  agents(): string[];
}

/** What a person does with one editor's comments. Each act is an ordinary change, which the editor's undo takes back. */
export class EditorComments {
  readonly view: EditorView;
  readonly people: People;
  /** By key: the cards that are drawn, and the words in their boxes, which outlast a scroll. */
  readonly cards = new Map<string, HTMLElement>();
  readonly unsent = new Map<string, string>();
  #timer: number | undefined;

  constructor(view: EditorView, people: People) {
    this.view = view;
    this.people = people;
  }

  update({ state, docChanged }: ViewUpdate): void {
    if (!docChanged) return;
    window.clearTimeout(this.#timer);
    if (state.field(threadsField).isStale) this.#rereadSoon();
  }

  destroy(): void {
    window.clearTimeout(this.#timer);
  }

  /** Opens a card for a comment on the selection, or else on the cursor's line. Throws when there is no place for one. */
  begin(): void {
    const { state } = this.view;
    const { main } = state.selection;
    const range = main.empty ? state.doc.lineAt(main.head) : main;
    const comment = findComments(state.doc.toString()).find(({ start, end }) => start < range.to && range.to <= end);
    const words = state.sliceDoc(range.from, Math.max(range.from, comment?.start ?? range.to));
    if (words.trim() === '') throw new Error('Select the words to comment on, outside other comments.');
    const from = range.from + words.length - words.trimStart().length;
    const to = from + words.trim().length;
    this.view.dispatch({
      selection: { anchor: to },
      effects: [setDraft.of({ from, to }), park.of(null)],
      scrollIntoView: true,
    });
    this.#focus(DRAFT, 'textarea');
  }

  /** Throws, with nothing changed, when the comment cannot be placed. */
  send(key: string, text: string): void {
    const { state } = this.view;
    const { draft } = state.field(threadsField);
    if (key !== DRAFT) this.#add(key, 'replies', text, 'Reply added');
    else if (draft) {
      const quote = state.sliceDoc(draft.from, draft.to).replace(/%%[^]*?%%/g, '');
      this.#insert(placeComment(state.doc.toString(), draft.to, { ...this.#sign('on', text), quote }), 'Comment added');
      this.leave(DRAFT);
    }
    this.unsent.delete(key);
  }

  setResolved(key: string, isResolved: boolean): void {
    this.#add(key, isResolved ? 'resolves' : 'reopens', '', isResolved ? 'Thread resolved' : 'Thread reopened');
    this.#focus(key);
  }

  /** Takes with it the space or the line that came with it. */
  remove(key: string): void {
    const { doc } = this.view.state;
    const { start, end } = this.#find(doc.toString(), key);
    const isAlone = doc.lineAt(start).from === start && doc.lineAt(end).to === end;
    const from = (isAlone ? start > 0 : doc.sliceString(start - 1, start) === ' ') ? start - 1 : start;
    const to = isAlone && start === 0 ? Math.min(end + 1, doc.length) : end;
    const effects = [reread.of(null), EditorView.announce.of('Thread deleted. Undo brings it back.')];
    this.view.dispatch({ changes: { from, to }, selection: { anchor: from }, effects, userEvent: 'input.comment' });
    this.view.focus();
  }

  /** Gives the focus back to the text. A draft closes, and its words are there when the next one opens. */
  leave(key: string): void {
    if (key === DRAFT) this.view.dispatch({ effects: setDraft.of(null) });
    this.view.focus();
  }

  /** Goes to the next thread, and from the last to the first. */
  next(): void {
    const { state } = this.view;
    const { placed } = state.field(threadsField);
    const thread = placed.find(({ from }) => from > state.selection.main.head) ?? placed[0];
    if (!thread) return;
    const effects = [park.of(null), EditorView.scrollIntoView(thread.from, { y: 'center' })];
    this.view.dispatch({ selection: { anchor: thread.from }, effects });
    this.#focus(thread.shown.key);
  }

  #add(key: string, act: Signed['act'], text: string, news: string): void {
    const note = this.view.state.doc.toString();
    this.#insert(placeReply(note, this.#find(note, key), this.#sign(act, text)), news);
  }

  /** It counts as typing, which is how a mention or a reply reaches its agent. */
  #insert({ at, insert }: Insertion, news: string): void {
    const effects = [reread.of(null), park.of(null), EditorView.announce.of(news)];
    this.view.dispatch({ changes: { from: at, insert }, effects, userEvent: 'input.comment' });
  }

  #sign(act: Signed['act'], text: string): Signed {
    return { author: this.people.me(), isPerson: true, at: signingTime(), act, text };
  }

  /** In the text as it is, which a card in a long note may be behind. */
  #find(note: string, key: string) {
    const thread = readThreads(note).find((one) => one.key === key);
    if (!thread) throw new Error('This thread is no longer in the note.');
    return thread;
  }

  /** A card that was out of view may be drawn only with the next frame. */
  #focus(key: string, part = '.vr-comment'): void {
    const target = () => this.cards.get(key)?.querySelector<HTMLElement>(part);
    if (target()?.isConnected) target()?.focus();
    else this.view.dom.win.requestAnimationFrame(() => target()?.focus());
  }

  #rereadSoon(): void {
    this.#timer = window.setTimeout(
      () => (this.view.composing ? this.#rereadSoon() : this.view.dispatch({ effects: reread.of(null) })),
      REST_MS,
    );
  }
}
