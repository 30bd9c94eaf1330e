// Finding a vault, and the room's folder inside it.
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DEFAULT_ROOT, SETTINGS_NOTE } from '../../core/layout.ts';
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

/** The top-level folder that holds the settings note. Renaming that folder is how its name is set. */
export function findRoot(vault: Vault): string | undefined {
  const holdsSettings = (folder: string) => fs.existsSync(vault.absolute(`${folder}/${SETTINGS_NOTE}`));
  if (holdsSettings(DEFAULT_ROOT)) return DEFAULT_ROOT;
  // The person may well keep a note of their own under that name.
  const roots = vault
    .list('')
    .filter((entry) => entry.isDirectory() && holdsSettings(entry.name))
    .map(({ name }) => name)
    .filter((name) => /^format *:/im.test(vault.read(`${name}/${SETTINGS_NOTE}`)));
  if (roots.length > 1) throw new Error(`Both ${roots.join(' and ')} hold a ${SETTINGS_NOTE}. Keep one in the vault.`);
  return roots[0];
}
