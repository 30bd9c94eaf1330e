import { StateField, type EditorState, type Extension, type Range } from '@codemirror/state';
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';
import { editorLivePreviewField } from 'obsidian';
import { h, render } from 'preact';
import { isQuoteInSignature } from '../../../core/comments.ts';
import { CommentCard } from './comment-card.tsx';
import { DRAFT, type EditorComments } from './editor-comments.ts';
import { threadsField, type Shown, type Span } from './threads.ts';

/** How far ahead of its thread a quote is looked for. */
const QUOTE_REACH = 3000;

const hidden = Decoration.replace({});
const quoted = Decoration.mark({ class: 'vr-comment-quote' });
const keys = new WeakMap<HTMLElement, { key: string; comments: EditorComments }>();

type CommentsOf = (view: EditorView) => EditorComments | null;

class Card extends WidgetType {
  readonly shown: Shown;
  readonly #commentsOf: CommentsOf;

  constructor(shown: Shown, commentsOf: CommentsOf) {
    super();
    this.shown = shown;
    this.#commentsOf = commentsOf;
  }

  override eq({ shown }: Card): boolean {
    return shown.key === this.shown.key && shown.source === this.shown.source;
  }

  override get estimatedHeight(): number {
    return this.shown.isResolved ? 44 : 60 + 48 * this.shown.remarks.length;
  }

  toDOM(view: EditorView): HTMLElement {
    const dom = createDiv({ cls: 'vr-comment-block' });
    const comments = this.#commentsOf(view);
    if (comments) keys.set(dom, { key: this.shown.key, comments });
    this.updateDOM(dom);
    return dom;
  }

  /** A reply that arrives leaves the focus, and the words in the box, as they are. */
  override updateDOM(dom: HTMLElement): boolean {
    const { key, comments } = keys.get(dom) ?? {};
    if (!comments || key !== this.shown.key) return false;
    comments.cards.set(key, dom);
    render(h(CommentCard, { shown: this.shown, comments }), dom);
    return true;
  }

  override destroy(dom: HTMLElement): void {
    const { key = '', comments } = keys.get(dom) ?? {};
    if (comments?.cards.get(key) === dom) comments.cards.delete(key);
    render(null, dom);
  }
}

function isLivePreview(state: EditorState): boolean {
  return state.field(editorLivePreviewField, false) === true;
}

/** The threads that the selection touches. Their source shows, so that no key changes text that is hidden. */
function uncovered(state: EditorState): Span[] {
  const { placed, isParked } = state.field(threadsField);
  const { ranges } = state.selection;
  return isParked ? [] : placed.filter(({ from, to }) => ranges.some((range) => range.from <= to && from <= range.to));
}

/** Cards under their lines, in place of their source, and a highlight on what each quotes. */
export function commentDecorations(commentsOf: CommentsOf): Extension {
  function draw(state: EditorState): DecorationSet {
    const { placed, draft, marked } = state.field(threadsField);
    const isMarked = ({ from, to }: Span) => marked.some((mark) => mark.from < to && from < mark.to);
    const card = (shown: Shown, at: number) =>
      Decoration.widget({ widget: new Card(shown, commentsOf), block: true, side: 1 }).range(state.doc.lineAt(at).to);
    // Between two words, a thread would leave two spaces.
    const hide = (from: number, to: number) =>
      hidden.range(from, state.sliceDoc(from - 1, from) + state.sliceDoc(to, to + 1) === '  ' ? to + 1 : to);
    const open = new Set(uncovered(state));
    const covered = isLivePreview(state) ? placed.filter((thread) => !open.has(thread) && !isMarked(thread)) : [];
    const ranges = covered.flatMap(({ from, to, shown }) => [hide(from, to), card(shown, to)]);
    if (draft) ranges.push(card({ key: DRAFT, source: '', remarks: [], isResolved: false }, draft.to));
    return Decoration.set(ranges, true);
  }

  /** While this stays the same, what is drawn only has to move. */
  function looks(state: EditorState): string {
    const { placed, reading, draft } = state.field(threadsField);
    const open = uncovered(state);
    const first = placed.findIndex((thread) => thread === open[0]);
    return [isLivePreview(state), reading, placed.length, draft?.to, first, open.length].join();
  }

  // Only a field may add blocks or hide line breaks.
  const cards = StateField.define({
    create: (state) => ({ looks: looks(state), set: draw(state) }),
    update(old, { state, changes }) {
      const now = looks(state);
      return { looks: now, set: now === old.looks ? old.set.map(changes) : draw(state) };
    },
    provide: (field) => EditorView.decorations.from(field, ({ set }) => set),
  });
  return [cards, EditorView.decorations.of(highlights)];
}

function highlights({ state, viewport }: EditorView): DecorationSet {
  const { placed, draft } = state.field(threadsField);
  const ranges: Range<Decoration>[] = draft ? [quoted.range(draft.from, draft.to)] : [];
  for (const { from, shown } of isLivePreview(state) ? placed : []) {
    if (!shown.quote || shown.isResolved || from < viewport.from || from > viewport.to + QUOTE_REACH) continue;
    const start = Math.max(0, from - QUOTE_REACH);
    const span = findQuote(state.sliceDoc(start, from), shown.quote);
    if (span) ranges.push(quoted.range(start + span.from, start + span.to));
  }
  return Decoration.set(ranges, true);
}

/** A signature has the quote on one line with plain quotation marks. One that it cuts short runs up to the thread. */
function findQuote(ahead: string, quote: string): Span | undefined {
  const words = quote.replace(/…$/, '');
  if (words.trim() === '') return undefined;
  const pattern = words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '\\s+');
  const even = ahead.replace(/[“”]/g, '"').replaceAll('`', "'");
  const match = [...even.matchAll(new RegExp(pattern, 'g'))].findLast(({ index }) => !isQuoteInSignature(ahead, index));
  return match && { from: match.index, to: words === quote ? match.index + match[0].length : ahead.trimEnd().length };
}
