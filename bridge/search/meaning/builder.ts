import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../../../core/errors.ts';
import type { Progress } from '../../../core/protocol.ts';
import type { Ledger } from './ledger.ts';
import type { ModelVectors } from './model-vectors.ts';
import { keyOf } from './texts.ts';
import type { VectorCache } from './vector-cache.ts';

export const BATCH = 32;
/** How often a process looks at what another one is embedding. */
const FOLLOW_MS = 500;
/** A long build stops this often to take in changes, and to make what it has embedded searchable. */
const ROUND_MS = 5000;
const COMPACT_EVERY_MS = 24 * 3_600_000;
/** The cache is written anew when it has this many rows for each one in use. */
const WASTEFUL = 1.5;

export interface BuilderParts {
  ledger: Ledger;
  vectors: ModelVectors;
  signal: AbortSignal;
  /** Resolves when the keyword index has taken in all changes. */
  indexed(): Promise<unknown>;
  /** What may be embedded at this moment. */
  readable(): (path: string) => boolean;
  /** The texts of all agents' memories, as they are at this moment. */
  memories(): string[];
  onProgress(progress: Progress | undefined): void;
  onFailure(error: unknown): void;
}

/** Embeds, in the background, whatever has no vector yet. */
export class Builder {
  /** The cache that the ledger's rows are of. */
  cache: VectorCache | undefined;
  done = 0;
  total = 0;
  /** Why the last round failed. */
  problem: string | undefined;
  /** Until the first round can be searched, or has failed. */
  isStarting = true;

  readonly #parts: BuilderParts;
  readonly #waiting: (() => void)[] = [];
  #running: Promise<void> | undefined;
  #readable: ((path: string) => boolean) | undefined;
  #isDue = false;
  #compactAt = 0;

  constructor(parts: BuilderParts) {
    this.#parts = parts;
  }

  /** Resolves at the next counts, by when there is a cache to search, or at a failure. */
  counted(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Undefined when there is no round under way. */
  get running(): Promise<void> | undefined {
    return this.#running;
  }

  /** Resolves when nothing is left to embed, or there is a `problem`. */
  run(): Promise<void> {
    this.#isDue = true;
    return (this.#running ??= this.#rounds());
  }

  async #rounds(): Promise<void> {
    const parts = this.#parts;
    try {
      do await this.#round();
      while (this.#isDue);
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
      if (!parts.signal.aborted) parts.onFailure(error);
      parts.vectors.reset();
    }
    this.#running = undefined;
    this.#announce();
    parts.onProgress(undefined);
  }

  async #round(): Promise<void> {
    const parts = this.#parts;
    const { ledger, vectors, signal } = parts;
    this.#isDue = false;
    await parts.indexed();
    this.#readable = parts.readable();
    await ledger.update(this.#readable, signal);
    await ledger.save();
    const memories = parts.memories().map(keyOf);
    this.total = ledger.total + memories.length;
    const cache = await vectors.cache();
    if (this.cache !== cache) this.cache = undefined;
    const lacking = (await ledger.link(cache, signal)) + memories.filter((key) => !has(cache, key)).length;
    this.cache = cache;
    this.done = this.total - lacking;
    this.#announce();

    // Seldom, so that text which is away for a moment, in a move or a checkout, keeps its vectors.
    const mayCompact = Date.now() > this.#compactAt;
    if (mayCompact) this.#compactAt = Date.now() + COMPACT_EVERY_MS;
    const isWasteful = mayCompact && cache.count > this.total * WASTEFUL + BATCH;
    if (lacking === 0 && !isWasteful) return;
    this.#isDue = true;
    const report = () => lacking > BATCH && parts.onProgress({ done: this.done, total: this.total });
    report();
    const release = await vectors.tryLock();
    if (!release) return pause(FOLLOW_MS * (1 + Math.random()), undefined, { signal });
    try {
      if (cache.isGone) return;
      await cache.catchUp(signal);
      await (isWasteful ? this.#compact(cache, memories) : this.#embed(cache, report));
    } finally {
      release();
    }
  }

  #announce(): void {
    this.isStarting = false;
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  async #compact(cache: VectorCache, memories: number[]): Promise<void> {
    const used = new Set(memories);
    for (const { keys } of this.#parts.ledger.files.values()) for (const key of keys) used.add(key);
    await cache.keepOnly(used, this.#parts.signal).catch((error) => this.#parts.onFailure(error));
  }

  async #embed(cache: VectorCache, report: () => unknown): Promise<void> {
    const parts = this.#parts;
    const end = Date.now() + ROUND_MS;
    for (const batch of this.#batches(cache)) {
      // The settings are asked before each batch, so that an exclusion holds at once.
      if (parts.readable() !== this.#readable) return;
      await parts.vectors.add(cache, batch);
      this.problem = undefined;
      this.done = Math.min(this.total, this.done + batch.size);
      this.#announce();
      report();
      if (Date.now() > end) return;
    }
  }

  /** The texts that lack a vector, by their keys. */
  *#batches(cache: VectorCache): Generator<Map<number, string>> {
    let batch = new Map<number, string>();
    for (const text of this.#unfinished()) {
      const key = keyOf(text);
      if (has(cache, key) || batch.set(key, text).size < BATCH) continue;
      yield batch;
      batch = new Map();
    }
    if (batch.size > 0) yield batch;
  }

  *#unfinished(): Generator<string> {
    const { ledger } = this.#parts;
    yield* this.#parts.memories();
    for (const path of ledger.unfinished) if (ledger.linkFile(path) > 0) yield* ledger.textsOf(path);
  }
}

function has(cache: VectorCache, key: number): boolean {
  return cache.rowOf(key) !== undefined;
}
