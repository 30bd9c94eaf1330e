// A folder that is closed to agents must not open because it was renamed. So this device keeps what each looked like.
import * as z from 'zod';
import type { Device } from '../device/device.ts';
import { walk, walkAll } from '../vault/walk.ts';
import type { Sources } from './sources.ts';

const TRACKED_FILE = 'closed-folders.json';
const SAMPLES = 8;
/** A sync may remove a folder some time before it makes the renamed one. */
const SEARCH_MS = 60_000;

const trackedSchema = z.array(
  z.object({
    /** The path that a setting names. */
    named: z.string(),
    /** Where the folder was last seen. */
    path: z.string(),
    /** Its inode and birth time, which a rename on this disk keeps. */
    identity: z.string(),
    /** Some of its files with their sizes, which a rename by git or a sync tool keeps. */
    samples: z.array(z.tuple([z.string(), z.number()])),
    lostAt: z.number().optional(),
  }),
);
type Tracked = z.infer<typeof trackedSchema>[number];

/** For the folders that settings name: where each that once stood at such a path has been moved to. */
export function movedFolders(sources: Sources, device: Device, named: string[]): { from: string; to: string }[] {
  const before = device.readJson(TRACKED_FILE, trackedSchema) ?? [];
  const tracked = before
    .filter((folder) => named.includes(folder.named))
    .flatMap((folder) => follow(sources, folder) ?? []);
  for (const path of new Set(named)) {
    const isKnown = tracked.some((folder) => folder.named === path && folder.path === path && !folder.lostAt);
    if (!isKnown) tracked.push(...[describe(sources, path, path) ?? []].flat());
  }
  if (JSON.stringify(tracked) !== JSON.stringify(before)) device.writeJson(TRACKED_FILE, tracked);
  return tracked
    .filter(({ named, path, lostAt }) => path !== named && !lostAt)
    .map(({ named, path }) => ({ from: named, to: path }));
}

function follow(sources: Sources, folder: Tracked): Tracked | undefined {
  const here = describe(sources, folder.named, folder.path);
  // A folder that has just been emptied may be in the middle of a move.
  if (here?.identity === folder.identity) return here.samples.length > 0 ? here : { ...here, samples: folder.samples };
  const path = locate(sources, folder);
  if (path !== undefined) return describe(sources, folder.named, path);
  const lostAt = folder.lostAt ?? Date.now();
  return Date.now() - lostAt > SEARCH_MS ? undefined : { ...folder, lostAt };
}

function describe(sources: Sources, named: string, path: string): Tracked | undefined {
  const stats = sources.stat(path);
  if (!stats?.isDirectory()) return undefined;
  const samples: Tracked['samples'] = [];
  const steps = walk(sources.vault, path, {
    file: (file, { size }) => samples.length < SAMPLES && size > 0 && samples.push([file.slice(path.length + 1), size]),
  });
  while (samples.length < SAMPLES && !steps.next().done);
  return { named, path, identity: identityOf(stats), samples };
}

function locate({ vault }: Sources, { path: last, identity, samples }: Tracked): string | undefined {
  const holdsSamples = (path: string) =>
    samples.filter(([name, size]) => vault.stat(`${path}/${name}`)?.size === size).length > samples.length / 2;
  let same: string | undefined;
  let alike = holdsSamples(last) ? last : undefined;
  walkAll(vault, '', {
    folder(path) {
      const stats = vault.stat(path);
      if (stats && identityOf(stats) === identity) same = path;
      else if (alike === undefined && holdsSamples(path)) alike = path;
      return same === undefined;
    },
  });
  return same ?? alike;
}

function identityOf({ ino, birthtimeMs }: { ino: number; birthtimeMs: number }): string {
  return `${ino}:${birthtimeMs}`;
}
