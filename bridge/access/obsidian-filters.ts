import { messageOf } from '../../core/errors.ts';
import { filtersIn } from '../../core/room/places.ts';
import type { Sources } from './sources.ts';

/** The entries of Obsidian's "Excluded files" setting, from each of the vault's configuration folders. */
export function obsidianFilters(sources: Sources): string[] {
  sources.stat('');
  return sources.vault.listHidden('').flatMap((folder) => {
    const path = `${folder}/app.json`;
    if (!folder.startsWith('.obsidian') && !sources.vault.stat(`${folder}/core-plugins.json`)) return [];
    if (!sources.stat(path)) return [];
    try {
      return filtersIn(sources.read(path));
    } catch (error) {
      throw new Error(`${path}: Obsidian's excluded files cannot be read (${messageOf(error)}); mend the file`, {
        cause: error,
      });
    }
  });
}
