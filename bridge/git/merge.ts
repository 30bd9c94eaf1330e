// Merges in git's object store alone, so that a conflict leaves the vault as it was.
import { baseName, fold, isNote, parentOf } from '../../core/paths.ts';
import { INDEX_FILE, LOG_FILE } from '../memory/bundle.ts';
import { parseMemory } from '../memory/memory-note.ts';
import { freeName, inOrder, partedIndex, partedLog, type Parting } from '../memory/namesakes.ts';
import type { Entry, Repository } from './repository.ts';

export type Merged = { tree: string } | { conflicts: string[] };

/** `memoryFolders` are the vault's. Two new notes under one name there are no conflict: both are kept. */
export async function mergeTrees(
  repository: Repository,
  ours: string,
  theirs: string,
  memoryFolders: string[],
): Promise<Merged> {
  const args = ['merge-tree', '--write-tree', '-z', '--no-messages', ours, theirs];
  const { code, text } = await repository.run(args, { allow: [1] });
  const [tree = '', ...records] = text.split('\0').filter((record) => record !== '');
  if (code === 0) return { tree };

  /** By path: the blobs of the ancestor, ours and theirs. */
  const stages = new Map<string, (string | undefined)[]>();
  for (const record of records) {
    const [, blob, stage] = record.split(/[ \t]/);
    const path = record.slice(record.indexOf('\t') + 1);
    stages.set(path, (stages.get(path) ?? [undefined, undefined, undefined]).with(Number(stage) - 1, blob));
  }
  const folders = new Set(memoryFolders.map((folder) => repository.prefix + folder));
  const namesakes = [...stages].flatMap(([path, [ancestor, a, b]]) => {
    const isMemory = folders.has(parentOf(path)) && isNote(path) && ![INDEX_FILE, LOG_FILE].includes(baseName(path));
    return isMemory && !ancestor && a && b ? { path, a, b } : [];
  });
  const conflicts = [...stages.keys()].filter((path) => !namesakes.some((one) => one.path === path));
  if (conflicts.length > 0 || namesakes.length === 0) return { conflicts };

  const read = async (path: string, blob: string) => (await repository.read(path, blob)).toString();
  const entries: Entry[] = [];
  const put = async (path: string, text: string) =>
    entries.push({ path, mode: '100644', blob: await repository.write(path, text) });
  for (const folder of new Set(namesakes.map(({ path }) => parentOf(path)))) {
    const present = await repository.entries(tree, [`${folder}/`]);
    const taken = new Set(present.map(({ path }) => fold(baseName(path))));
    const partings: Parting[] = [];
    for (const { path, a, b } of namesakes.filter((one) => parentOf(one.path) === folder)) {
      const from = baseName(path);
      const [kept, moved] = inOrder(from, await read(path, a), await read(path, b));
      const to = freeName(from, taken);
      taken.add(fold(to));
      await put(path, kept);
      await put(`${folder}/${to}`, moved);
      partings.push({ from, to, kept: parseMemory(from, kept), moved: parseMemory(to, moved) });
    }
    for (const { path, blob } of present) {
      const part = baseName(path) === INDEX_FILE ? partedIndex : baseName(path) === LOG_FILE ? partedLog : undefined;
      if (part && blob) await put(path, partings.reduce(part, await read(path, blob)));
    }
  }
  return { tree: await repository.treeWith(tree, entries) };
}
