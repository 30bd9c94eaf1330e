import type { Extension } from '@codemirror/state';
import { ViewPlugin, type EditorView } from '@codemirror/view';
import { editorInfoField, type TFile, type Vault } from 'obsidian';
import { pause } from '../../ui/connection.ts';
import { withoutBom, withPlainLineEnds, wordEdits } from '../../ui/review/word-diff.ts';
import { Store } from '../../ui/store.ts';
import { noteViewOf } from './note-view.ts';

/** Obsidian saves while a person types. For this long after a key, the next is taken to be on its way. */
const STILL_TYPING_MS = 5000;
const SAVE_MS = 1500;

interface Typing {
  /** A file keeps its object when it is renamed. */
  file: TFile;
  at: number;
  /** The file has held this text. If they differ now, the file is ahead, and Obsidian is about to load it. */
  isSaved: boolean;
}

/** Reads and changes the notes that a person is typing in, where the file would be behind the editor. */
export class OpenEditors {
  /** The notes that are worth asking about. */
  readonly typedIn = new Store<string[]>([]);
  readonly #vault: Pick<Vault, 'read'>;
  /** The last one typed in comes last. */
  readonly #typing = new Map<EditorView, Typing>();

  constructor(vault: Pick<Vault, 'read'>) {
    this.#vault = vault;
  }

  readonly extension: Extension = ViewPlugin.define((view) => ({
    update: ({ state, transactions }) => {
      const file = state.field(editorInfoField, false)?.file;
      // Obsidian loads a file, or another pane's text, with the event `set`. Any other change waits to be saved.
      const isChanged = transactions.some((one) => one.docChanged && !one.isUserEvent('set'));
      const known = this.#typing.get(view);
      if (!isChanged && (!known || known.file === file)) return;
      this.#typing.delete(view);
      if (file && isChanged) this.#typing.set(view, { file, at: Date.now(), isSaved: false });
      if (known?.file !== file) this.announce();
    },
    destroy: () => {
      if (this.#typing.delete(view)) this.announce();
    },
  }));

  /** Call it when a file is renamed. */
  announce(): void {
    this.typedIn.set([...new Set([...this.#typing.values()].map(({ file }) => file.path))]);
  }

  /** Call it when a file is modified. It also tells whether the pane that was last typed in holds the file's text. */
  async compare(path: string): Promise<boolean> {
    const file = this.#panes(path).at(-1)?.typing.file;
    if (!file) return false;
    const saved = withoutBom(withPlainLineEnds(await this.#vault.read(file)));
    const panes = this.#panes(path);
    const last = panes.at(-1);
    if (!last || withoutBom(last.view.state.doc.toString()) !== saved) return false;
    for (const { typing } of panes) typing.isSaved = true;
    return true;
  }

  async read(path: string): Promise<string | undefined> {
    const isSame = await this.compare(path);
    const panes = this.#panes(path);
    const last = panes.at(-1);
    if (last && (!last.typing.isSaved || (isSame && Date.now() - last.typing.at < STILL_TYPING_MS)))
      return last.view.state.doc.toString();
    for (const { view } of panes) this.#typing.delete(view);
    this.announce();
    return undefined;
  }

  /** One pane takes the change and saves it. Obsidian passes it on to the note's other panes, as it does typing. */
  async write(path: string, before: string, after: string): Promise<boolean> {
    const last = this.#panes(path).at(-1);
    if (last?.view.state.doc.toString() !== before) return false;
    const changes = wordEdits(before, withPlainLineEnds(before.startsWith('\ufeff') ? after : withoutBom(after)));
    // An event of its own keeps it from counting as typing, and from joining the person's last step of undo.
    last.view.dispatch({ changes, userEvent: 'vaultroom', filter: false });
    // The editor has the change whatever becomes of this save, and Obsidian tells the person when one fails.
    await Promise.race([last.note.save().catch(() => undefined), pause(SAVE_MS)]);
    return true;
  }

  #panes(path: string) {
    return [...this.#typing].flatMap(([view, typing]) => {
      const note = typing.file.path === path ? noteViewOf(view.state) : undefined;
      return note ? { view, note, typing } : [];
    });
  }
}
