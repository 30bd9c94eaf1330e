// What the person has put out of every agent's reach. Each function throws when it cannot be sure, which pauses turns.
import * as z from 'zod';
import { messageOf, parseFields } from '../../core/errors.ts';
import type { Device } from '../device/device.ts';
import { walkAll } from '../vault/walk.ts';
import type { Sources } from './sources.ts';

const TRACKED_FILE = 'excluded.json';
/** Each folder that has stood at an `exclude` entry's path: its identity on disk, and where it was last seen. */
const trackedSchema = z.array(z.object({ entry: z.string(), identity: z.string(), path: z.string() }));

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

/** The real paths that `exclude` closes. A folder stays closed when it is renamed, also if a new one takes its name. */
export function excludedPaths(sources: Sources, device: Device, entries: string[]): string[] {
  const before = device.readJson(TRACKED_FILE, trackedSchema) ?? [];
  const identify = (path: string) => {
    const stats = sources.stat(path);
    return stats?.isDirectory() ? `${stats.ino}:${stats.birthtimeMs}` : undefined;
  };
  const places = entries.flatMap((entry) => placesOf(sources, entry).map((place) => ({ entry, ...place })));
  const tracked = before
    .filter(({ entry }) => entries.includes(entry))
    .flatMap((folder) => {
      const path = identify(folder.path) === folder.identity ? folder.path : locate(sources, folder.identity);
      return path !== undefined && identify(path) ? [{ ...folder, path }] : [];
    });
  for (const { entry, path } of places) {
    const identity = identify(path);
    if (identity && !tracked.some((folder) => folder.entry === entry && folder.identity === identity))
      tracked.push({ entry, identity, path });
  }
  if (JSON.stringify(tracked) !== JSON.stringify(before)) device.writeJson(TRACKED_FILE, tracked);

  const isFollowed = (entry: string) =>
    tracked.some((folder) => folder.entry === entry) && places.filter((place) => place.entry === entry).length === 1;
  const missing = places.find(({ entry, exists }) => !exists && !isFollowed(entry));
  if (missing) {
    throw new Error(
      `exclude: "${missing.path}" is not in the vault, and may have been renamed; correct the entry, remove it, or make that folder`,
    );
  }
  return [...new Set([...places, ...tracked].map(({ path }) => path))];
}

function locate({ vault }: Sources, identity: string): string | undefined {
  let found: string | undefined;
  walkAll(vault, '', {
    folder(path) {
      const stats = vault.stat(path);
      if (`${stats?.ino}:${stats?.birthtimeMs}` === identity) found = path;
      return found === undefined;
    },
  });
  return found;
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
