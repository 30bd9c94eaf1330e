import { messageOf, type Problem } from '../../core/errors.ts';
import { baseName, fold, isNote, parentOf, withoutMd } from '../../core/paths.ts';
import { TextIndex } from '../search/text-index.ts';
import { isSameStamp, stampOf, type Stamp, type Vault } from '../vault/vault.ts';
import { walkAll } from '../vault/walk.ts';
import { indexLine, listedNotes } from './index-file.ts';
import { parseMemory, type MemoryNote } from './memory-note.ts';

export const INDEX_FILE = 'index.md';
export const LOG_FILE = 'log.md';

export interface Recalled extends MemoryNote {
  path: string;
  score: number;
  /** The part of the body that matches best. */
  passage: string;
}

interface Entry {
  stamp: Stamp;
  note?: MemoryNote;
  /** The note's line in the index. */
  line?: string;
  /** For an index in a subfolder: the notes that it lists. */
  lists?: string[];
  fault?: string;
}

/** The notes of one OKF folder, as last read from disk. It never writes. */
export class Bundle {
  readonly folder: string;
  /** Grows whenever `refresh` finds a change, in a note or an index. */
  revision = 0;
  readonly #vault: Vault;
  /** By path in the bundle. */
  readonly #entries = new Map<string, Entry>();
  readonly #index = new TextIndex();
  /** Notes that `#index` has not seen yet. Writing a memory needs no search. */
  readonly #unindexed = new Set<string>();

  constructor(vault: Vault, folder: string) {
    this.#vault = vault;
    this.folder = folder;
  }

  /** Compares every file with the disk, so that a hand edit counts at once. Files that `mayRead` denies do not exist. */
  refresh(mayRead: (path: string) => boolean): void {
    const unseen = new Set(this.#entries.keys());
    walkAll(this.#vault, this.folder, {
      folder: mayRead,
      file: (path, stats) => {
        const name = path.slice(this.folder.length + 1);
        if (!isNote(name) || fold(baseName(name)) === LOG_FILE || !mayRead(path)) return;
        unseen.delete(name);
        if (!isSameStamp(this.#entries.get(name)?.stamp, stats)) this.#set(name, this.#read(name, stampOf(stats)));
      },
    });
    for (const name of unseen) this.#set(name, undefined);
  }

  recall(query: string, limit: number): Recalled[] {
    for (const name of this.#unindexed) {
      const note = this.#entries.get(name)?.note;
      // A person names a file for what is in it, whatever its title says.
      if (note) this.#index.put(name, { ...note, tags: [...note.tags, withoutMd(baseName(name))] });
    }
    this.#unindexed.clear();
    return this.#index.search(query, limit).flatMap(({ key, score, text }) => {
      const note = this.#entries.get(key)?.note;
      return note ? { ...note, path: `${this.folder}/${key}`, score, passage: text } : [];
    });
  }

  /** Each note's line for the index, by its path in the bundle. */
  lines(): Map<string, string> {
    return new Map([...this.#entries].flatMap(([name, { line }]) => (line === undefined ? [] : [[name, line]])));
  }

  listedBelow(): Set<string> {
    return new Set([...this.#entries.values()].flatMap(({ lists }) => lists ?? []));
  }

  problems(): Problem[] {
    return [...this.#entries].flatMap(([name, { fault }]) =>
      fault ? { path: `${this.folder}/${name}`, message: fault } : [],
    );
  }

  #read(name: string, stamp: Stamp): Entry {
    try {
      if (fold(name) === INDEX_FILE) return { stamp };
      const text = this.#vault.readTextFile(`${this.folder}/${name}`);
      if (fold(baseName(name)) === INDEX_FILE) return { stamp, lists: listedNotes(text, parentOf(name)) };
      const note = parseMemory(name, text);
      return { stamp, note, line: indexLine(name, note), fault: note.fault };
    } catch (error) {
      return { stamp, fault: messageOf(error) };
    }
  }

  #set(name: string, entry: Entry | undefined): void {
    this.revision++;
    this.#index.remove(name);
    this.#unindexed.add(name);
    if (entry) this.#entries.set(name, entry);
    else this.#entries.delete(name);
  }
}
