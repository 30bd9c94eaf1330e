import { setImmediate } from 'node:timers/promises';
import { codeOf, messageOf, type Problem } from '../../core/errors.ts';
import type { Device } from '../device/device.ts';
import type { Catalog } from '../vault/catalog.ts';
import { isSameStamp, type Vault } from '../vault/vault.ts';
import { FileIndex, isSearchable } from './file-index.ts';
import { Snapshot } from './snapshot.ts';

/** How long indexing holds the event loop at a time. */
const SLICE_MS = 10;
/** How long a change waits for more changes, unless a search comes first. */
const QUIET_MS = 500;
/** How often the snapshot is considered, and files that the system would not open are tried again. */
const UPKEEP_MS = 30_000;

export interface Parts {
  vault: Vault;
  catalog: Catalog;
  device: Device;
  isTranscript(path: string): boolean;
}

/** Keeps a FileIndex in step with the catalog, and its snapshot near enough. */
export class Indexer {
  index = new FileIndex();
  readonly listeners = new Set<(path: string) => void>();

  readonly #parts: Parts;
  readonly #snapshot: Snapshot;
  readonly #pending = new Set<string>();
  readonly #faults = new Map<string, unknown>();
  #started: Promise<void> | undefined;
  #running: Promise<void> | undefined;
  #quiet: NodeJS.Timeout | undefined;
  #upkeep: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#snapshot = new Snapshot(parts.device);
  }

  get problems(): Problem[] {
    const problems = [...this.#faults].map(([path, error]) => ({ path, message: `Not searched. ${messageOf(error)}` }));
    return problems.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  start(): Promise<void> {
    return (this.#started ??= this.#start());
  }

  /** Calls `use` at a moment when the index holds every change that the catalog has reported. */
  async whenCurrent<T>(use: (index: FileIndex) => T): Promise<T> {
    await this.start();
    while (!this.#isClosed && (this.#running || this.#pending.size > 0)) await this.#catchUp();
    if (this.#isClosed) throw new Error('Search has stopped, because the bridge is closing.');
    return use(this.index);
  }

  /** For a file that turned out to differ from the index before the catalog said so. */
  recheck(path: string): void {
    try {
      this.#parts.catalog.refresh(path);
      this.#pending.add(path);
    } catch (error) {
      this.#fail(path, error);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#quiet);
    clearInterval(this.#upkeep);
    await Promise.allSettled([this.#started, this.#running]);
    await this.#snapshot.save(this.index);
  }

  async #start(): Promise<void> {
    if (this.#isClosed) return;
    const { catalog } = this.#parts;
    [this.index] = await Promise.all([this.#snapshot.load(), catalog.ready()]);
    if (this.#isClosed) return;
    catalog.onChange((path) => this.#queue(path));
    this.#upkeep = setInterval(() => this.#keepUp(), UPKEEP_MS).unref();
    for (const path of this.index.files.keys()) if (!catalog.files.has(path)) this.#pending.add(path);
    for (const path of catalog.files.keys()) if (isSearchable(path) && !this.#isCurrent(path)) this.#pending.add(path);
    const isBuild = this.#pending.size > this.index.files.size;
    await this.#catchUp();
    if (isBuild) this.index.engine.compact();
  }

  #isCurrent(path: string): boolean {
    const known = this.index.files.get(path);
    return (
      isSameStamp(known, this.#parts.catalog.files.get(path)) && known?.isTranscript === this.#parts.isTranscript(path)
    );
  }

  #queue(path: string): void {
    if (this.#isClosed || !isSearchable(path)) return;
    this.#pending.add(path);
    this.#quiet ??= setTimeout(() => {
      this.#quiet = undefined;
      void this.#catchUp();
    }, QUIET_MS).unref();
  }

  #keepUp(): void {
    if (!this.#running) void this.#snapshot.save(this.index);
    for (const [path, error] of this.#faults) if (codeOf(error) !== undefined) this.#queue(path);
  }

  #catchUp(): Promise<void> {
    return (this.#running ??= this.#run().finally(() => (this.#running = undefined)));
  }

  async #run(): Promise<void> {
    const steps = this.#steps();
    for (let sliceStart = performance.now(); !this.#isClosed && !steps.next().done;) {
      if (performance.now() - sliceStart < SLICE_MS) continue;
      await setImmediate();
      sliceStart = performance.now();
    }
    steps.return(undefined);
  }

  *#steps(): Generator<void> {
    const { vault, catalog } = this.#parts;
    for (const path of this.#pending) {
      this.#pending.delete(path);
      this.#faults.delete(path);
      try {
        if (catalog.files.has(path)) yield* this.index.update(vault, path, this.#parts.isTranscript(path));
        else this.index.remove(path);
      } catch (error) {
        this.#fail(path, error);
      }
      for (const listener of this.listeners) listener(path);
      yield;
    }
  }

  #fail(path: string, error: unknown): void {
    this.index.remove(path);
    if (codeOf(error) !== 'ENOENT') this.#faults.set(path, error);
  }
}
