import * as fs from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { Problem } from '../../core/errors.ts';
import { baseName, fold, withoutMd } from '../../core/paths.ts';
import { ifExists } from './files.ts';
import { isSameStamp, stampOf, type Stamp, type Vault } from './vault.ts';
import { walk } from './walk.ts';

/** How long a scan holds the event loop at a time. */
const SLICE_MS = 10;

/** Every visible file of the vault, with its stamp. A scan fills it; the watcher and our own writes keep it current. */
export class Catalog {
  readonly #vault: Vault;
  readonly #files = new Map<string, Stamp>();
  readonly #listeners = new Set<(path: string) => void>();
  #byName: Map<string, string[]> | undefined;
  #firstScan: Promise<void> | undefined;
  #problems: Problem[] = [];

  constructor(vault: Vault) {
    this.#vault = vault;
  }

  /** Complete once `ready` has resolved. */
  get files(): ReadonlyMap<string, Stamp> {
    return this.#files;
  }

  /** What the last scan could not read. */
  get problems(): readonly Problem[] {
    return this.#problems;
  }

  /** Scans the vault, the first time that it is called. */
  ready(): Promise<void> {
    return (this.#firstScan ??= this.scan());
  }

  /** Calls `listener` with each path that is added, changed or removed, by a scan too. */
  onChange(listener: (path: string) => void): void {
    this.#listeners.add(listener);
  }

  /** Compares the whole vault with what is known. */
  async scan(): Promise<void> {
    const unseen = new Set(this.#files.keys());
    const problems: Problem[] = [];
    const steps = walk(this.#vault, '', {
      file: (path, stats) => {
        unseen.delete(path);
        this.#record(path, stampOf(stats));
      },
      fault: (path, message) => problems.push({ path, message }),
    });
    for (let sliceStart = performance.now(); !steps.next().done;) {
      if (performance.now() - sliceStart < SLICE_MS) continue;
      await setImmediate();
      sliceStart = performance.now();
    }
    for (const path of unseen) this.#record(path, undefined);
    this.#problems = problems;
  }

  /** Looks at one file again, now. */
  refresh(path: string): void {
    const absolute = this.#vault.absolute(path);
    const stats = ifExists(() => fs.lstatSync(absolute));
    // The real path differs when a folder above is a symlink, or when only the name's letter case was changed.
    const isThere = stats?.isFile() && fs.realpathSync.native(absolute).normalize() === absolute.normalize();
    this.#record(path, stats && isThere ? stampOf(stats) : undefined);
  }

  /** The files that a wikilink's target may mean: the one at that path, else all whose path ends in it. */
  resolve(target: string): string[] {
    const wanted = fold(withoutMd(target)).replace(/^\//, '');
    this.#byName ??= this.#groupByName();
    const named = this.#byName.get(baseName(wanted)) ?? [];
    const exact = named.filter((path) => fold(withoutMd(path)) === wanted);
    return exact.length > 0 ? exact : named.filter((path) => fold(withoutMd(path)).endsWith(`/${wanted}`));
  }

  #groupByName(): Map<string, string[]> {
    const byName = new Map<string, string[]>();
    for (const path of this.#files.keys()) addByName(byName, path);
    return byName;
  }

  #record(path: string, stamp: Stamp | undefined): void {
    const known = this.#files.get(path);
    if (isSameStamp(known, stamp)) return;
    if (stamp) this.#files.set(path, stamp);
    else this.#files.delete(path);
    if (!stamp) this.#byName = undefined;
    else if (!known && this.#byName) addByName(this.#byName, path);
    for (const listener of this.#listeners) listener(path);
  }
}

function addByName(byName: Map<string, string[]>, path: string): void {
  const name = fold(withoutMd(baseName(path)));
  const paths = byName.get(name);
  if (paths) paths.push(path);
  else byName.set(name, [path]);
}
