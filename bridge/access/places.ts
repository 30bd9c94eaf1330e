// Reading the settings that name places in the vault.
import * as z from 'zod';
import { messageOf, parseFields } from '../../core/errors.ts';
import type { Sources } from './sources.ts';

const obsidianSettings = z.object({ userIgnoreFilters: z.array(z.string()).nullish() });

/** The real paths that an entry of `exclude`, `reads` or `writes` means. One line may hold several, between commas. */
export function placesOf(sources: Sources, entry: string): { path: string; exists: boolean }[] {
  const candidates = [entry, `${entry}.md`].map((path) => sources.realPath(path));
  const found = candidates.find((path) => sources.stat(path));
  if (found !== undefined) return [{ path: found, exists: true }];
  if (!entry.includes(',')) return [{ path: entry, exists: false }];
  const parts = entry.split(',').map((part) => part.trim().replace(/^\[\[|\]\]$|^\/|\/$/g, ''));
  return parts.filter((part) => part !== '').flatMap((part) => placesOf(sources, part));
}

/** The entries of Obsidian's "Excluded files" setting, from each of the vault's configuration folders. */
export function obsidianFilters(sources: Sources): string[] {
  sources.stat('');
  return sources.vault.listHidden('').flatMap((folder) => {
    const path = `${folder}/app.json`;
    if (!folder.startsWith('.obsidian') && !sources.vault.stat(`${folder}/core-plugins.json`)) return [];
    if (!sources.stat(path)) return [];
    try {
      const filters =
        parseFields(obsidianSettings, JSON.parse(sources.read(path).trim() || '{}')).userIgnoreFilters ?? [];
      filters.forEach(compileFilter);
      return filters.filter((filter) => filter.trim() !== '');
    } catch (error) {
      throw new Error(`${path}: Obsidian's excluded files cannot be read (${messageOf(error)}); mend the file`, {
        cause: error,
      });
    }
  });
}

/** As in Obsidian: a `/regular expression/`, or else the start of a path; in any letter case. */
export function compileFilter(filter: string): RegExp {
  const text = filter.trim().normalize('NFC');
  const isPattern = text.length > 2 && text.startsWith('/') && text.endsWith('/');
  return new RegExp(isPattern ? text.slice(1, -1) : `^${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}`, 'i');
}
