import type { Extension } from '@codemirror/state';
import { ViewPlugin, type EditorView, type ViewUpdate } from '@codemirror/view';
import { editorInfoField, type TFile } from 'obsidian';
import { TYPING_BEAT_MS, type TypingReport } from '../../../core/typing.ts';
import { isByPerson, Stretch } from './stretch.ts';

/** How long the keys rest before a comment is sent, before an edit is, and before either is with the cursor in a comment. */
const COMMENT_MS = 2000;
const EDIT_MS = 10_000;
const INSIDE_MS = 30_000;
const TICK_MS = 500;

/** The editor extension that reports what a person types. */
export function watchTyping(report: (report: TypingReport) => void): Extension {
  return ViewPlugin.define((view) => new Watcher(view, report));
}

class Watcher {
  readonly #view: EditorView;
  readonly #report: (report: TypingReport) => void;
  /** A file keeps its object when it is renamed. */
  #typing: { file: TFile; stretch: Stretch; timer: number } | undefined;
  #typedAt = 0;
  #beatAt = 0;

  constructor(view: EditorView, report: (report: TypingReport) => void) {
    this.#view = view;
    this.#report = report;
  }

  update({ state, transactions }: ViewUpdate): void {
    const file = state.field(editorInfoField, false)?.file;
    if (file !== this.#typing?.file) this.#end();
    if (!file) return;
    for (const transaction of transactions) {
      if (isByPerson(transaction)) {
        this.#typedAt = Date.now();
        this.#typing ??= {
          file,
          stretch: new Stretch(transaction.startState.doc),
          timer: window.setInterval(() => this.#tick(), TICK_MS),
        };
        this.#beat(file);
      }
      this.#typing?.stretch.add(transaction);
    }
  }

  destroy(): void {
    this.#end();
  }

  #tick(): void {
    if (!this.#typing) return;
    const { file, stretch } = this.#typing;
    const { state, root, contentDOM } = this.#view;
    const rest = Date.now() - this.#typedAt;
    this.#beat(file);
    if (rest < COMMENT_MS || stretch.isUnclosed) return;
    // The editor stays the active element while the person looks something up in another window.
    const cursor = root.activeElement === contentDOM && rest < INSIDE_MS ? state.selection.main.head : -1;
    if (rest >= EDIT_MS && !stretch.isWritingAt(cursor)) return this.#end();
    const comments = stretch.takeComments(cursor);
    if (comments.length > 0) this.#report({ path: file.path, comments });
  }

  /** Obsidian saves as the person types, and the bridge must not take half a comment for one that a sync brought. */
  #beat({ path }: TFile): void {
    if (Date.now() - this.#beatAt < TYPING_BEAT_MS) return;
    this.#beatAt = Date.now();
    this.#report({ path });
  }

  #end(): void {
    if (!this.#typing) return;
    const { file, stretch, timer } = this.#typing;
    window.clearInterval(timer);
    this.#typing = undefined;
    this.#beatAt = 0;
    this.#report({ path: file.path, comments: stretch.takeComments(), changes: stretch.changes() });
  }
}
