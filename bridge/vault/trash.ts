import { posix } from 'node:path';
import { withoutMd } from '../../core/paths.ts';
import { moveFile } from './move-file.ts';
import type { Vault } from './vault.ts';

/** Where Obsidian keeps deleted files. No agent reads a dot-folder. */
const TRASH = '.trash';

/** Moves a note to the trash of `top`, under the path that it had there, and gives its new place. */
export function trashNote(vault: Vault, path: string, top = ''): string {
  const stem = posix.join(top, TRASH, withoutMd(path.slice(top.length)));
  for (let count = 1; ; count++) {
    const to = count === 1 ? `${stem}.md` : `${stem} ${count}.md`;
    if (vault.stat(vault.realPath(to))) continue;
    moveFile(vault, path, to);
    return to;
  }
}
