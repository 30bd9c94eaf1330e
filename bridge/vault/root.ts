// Finding a vault, and the room's folder inside it.
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DEFAULT_ROOT, SETTINGS_NOTE } from '../../core/layout.ts';
import { rootIn } from '../../core/room/roster.ts';
import { Vault } from './vault.ts';

/** The nearest folder at or above `start` that is a vault. */
export function vaultAround(start: string): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (['.obsidian', `${DEFAULT_ROOT}/${SETTINGS_NOTE}`].some((sign) => fs.existsSync(join(folder, sign))))
      return folder;
    // A room under another name is looked for only here: the folders above may be huge, or not the person's.
    if (folder === resolve(start) && findRoot(new Vault(folder)) !== undefined) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

export function openVault(folder: string, { create = false } = {}): Vault {
  const stats = fs.statSync(folder, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) throw new Error(`${folder} is a file. Give the vault's folder.`);
  if (!stats && !create)
    throw new Error(`There is no folder ${folder}. Check the path, or make a vault there with "vaultroom init".`);
  fs.mkdirSync(folder, { recursive: true });
  return new Vault(folder);
}

export function findRoot(vault: Vault): string | undefined {
  return rootIn({
    list: (folder) => vault.list(folder),
    exists: (path) => fs.existsSync(vault.absolute(path)),
    read: (path) => vault.read(path),
  });
}
