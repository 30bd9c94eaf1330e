import { TFile, TFolder, type Vault } from 'obsidian';
import { messageOf } from '../../../core/errors.ts';
import { checkLimit } from '../../../core/limits.ts';
import { parentOf } from '../../../core/paths.ts';
import type { FolderEntry, NoteSource } from '../../../core/room/note-source.ts';

export function entriesIn(vault: Vault, folder: string): FolderEntry[] {
  return ((folder === '' ? vault.getRoot() : vault.getFolderByPath(folder))?.children ?? [])
    .map((child) => ({
      name: child.name,
      isFile: () => child instanceof TFile,
      isDirectory: () => child instanceof TFolder,
    }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * Runs one of core's readers over Obsidian's vault. They read at once and Obsidian does not, so `read` runs again,
 * with the notes that it asked for, until it asks for no more.
 */
export async function withNotes<T>(vault: Vault, read: (source: NoteSource) => T): Promise<T> {
  const texts = new Map<string, string | Error>();
  const wanted = new Set<string>();
  const textOf = (path: string) => texts.get(path) ?? (wanted.add(path), '');
  const source: NoteSource = {
    list: (folder) => entriesIn(vault, folder),
    exists: (path) => vault.getAbstractFileByPath(path) !== null,
    read(path) {
      const text = textOf(path);
      if (text instanceof Error) throw text;
      return text;
    },
    readIfPossible: (path) => (textOf(path) instanceof Error ? '' : source.read(path)),
  };
  const load = async (path: string) => {
    const file = vault.getFileByPath(path);
    if (!file) throw new Error('the file is missing');
    checkLimit('TEXT_FILE_BYTES', file.stat.size, 'the file', 'Shorten it.');
    return vault.cachedRead(file);
  };
  for (;;) {
    const result = read(source);
    if (wanted.size === 0) return result;
    await Promise.all(
      [...wanted].map(async (path) => texts.set(path, await load(path).catch((error) => new Error(messageOf(error))))),
    );
    wanted.clear();
  }
}

export async function makeFolderFor(vault: Vault, path: string): Promise<void> {
  if (!vault.getFolderByPath(parentOf(path))) await vault.createFolder(parentOf(path));
}
