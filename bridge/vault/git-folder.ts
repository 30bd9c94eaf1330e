// What can be known of a repository without running git, which a stranger's settings could make run anything.
import { dirname, join, resolve } from 'node:path';
import type { Vault } from './vault.ts';

const UNDER_WAY = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** The absolute path of git's folder for the working tree that the vault is in. */
export function gitFolderOf(vault: Vault): string | undefined {
  for (let folder = vault.folder; ; folder = dirname(folder)) {
    const entry = join(folder, '.git');
    const stats = vault.stat(entry);
    if (stats?.isDirectory()) return entry;
    // A linked working tree or a submodule has a file that names the folder.
    const named = stats && /^gitdir: (.+)/.exec(vault.readIfPossible(entry))?.[1];
    if (named) return resolve(folder, named.trim());
    if (dirname(folder) === folder) return undefined;
  }
}

/** The git command that the person has begun and not finished, such as `merge`. */
export function gitUnderWay(vault: Vault): string | undefined {
  const folder = gitFolderOf(vault);
  return folder && Object.entries(UNDER_WAY).find(([name]) => vault.stat(join(folder, name)))?.[1];
}
