import type { Vault } from 'obsidian';
import { DEFAULT_ROOT, SETTINGS_NOTE } from '../../core/layout.ts';

/** Whether a top-level folder holds the settings note. A person's own note of that name has no `format`. */
export async function holdsRoom(vault: Vault): Promise<boolean> {
  for (const { path } of vault.getRoot().children) {
    const note = vault.getFileByPath(`${path}/${SETTINGS_NOTE}`);
    if (note && (path === DEFAULT_ROOT || /^format *:/im.test(await vault.cachedRead(note).catch(() => ''))))
      return true;
  }
  return false;
}
