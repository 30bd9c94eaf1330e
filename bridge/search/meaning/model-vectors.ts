import { setTimeout } from 'node:timers/promises';
import type { Device } from '../../device/device.ts';
import { tryLock } from '../../device/lock.ts';
import { habitsOf, type Embedder } from '../../models/embedder.ts';
import { Space, unit } from './space.ts';
import { keyOf } from './texts.ts';
import { VectorCache } from './vector-cache.ts';

/** How long a server is trusted to have the same model behind the name. */
const TRUST_MS = 10 * 60_000;
const LOCK_POLL_MS = 50;

/** One model and its cache. All processes of the device read the cache, and the holder of its lock adds to it. */
export class ModelVectors {
  readonly #model: string;
  readonly #device: Device;
  readonly #signal: AbortSignal;
  readonly #open: () => Embedder;
  #embedder: Embedder | undefined;
  #checked: { space: Space; at: number } | undefined;
  #cache: VectorCache | undefined;

  constructor(model: string, device: Device, open: () => Embedder, signal: AbortSignal) {
    this.#model = model;
    this.#device = device;
    this.#open = open;
    this.#signal = signal;
  }

  /** The cache that fits what the model gives now, with all that is in its file. One call at a time. */
  async cache(): Promise<VectorCache> {
    if (!this.#checked || Date.now() - this.#checked.at > TRUST_MS) await this.#check();
    const space = this.#checked?.space ?? (await this.#check());
    if (!this.#cache || this.#cache.isGone || !this.#cache.space.isSame(space)) {
      this.#cache?.close();
      this.#cache = await this.#find(space);
    }
    await this.#cache.catchUp(this.#signal);
    return this.#cache;
  }

  /** Gives the function that releases the lock, or undefined while another process has it. */
  tryLock(): Promise<(() => void) | undefined> {
    return tryLock(this.#device.path('locks/meaning'));
  }

  async embedQuery(query: string, signal: AbortSignal): Promise<Float32Array> {
    const [vector] = await this.#embed([habitsOf(this.#model).queryPrefix + query], true, signal);
    return vector ?? new Float32Array();
  }

  /** For the holder of the lock. `texts` are by their keys. */
  async add(cache: VectorCache, texts: Map<number, string>): Promise<void> {
    const { passagePrefix } = habitsOf(this.#model);
    const inputs = [...texts.values()].map((text) => passagePrefix + text);
    const vectors = await this.#embed(inputs, false, this.#signal);
    // A text that the server refuses is given up only if it still takes others.
    const isOdd = vectors.some(({ length }) => length !== cache.space.size);
    if (isOdd && !(await this.#check()).isSame(cache.space)) throw new Error('The server has changed its model.');
    cache.add(new Map([...texts.keys()].map((key, at) => [key, vectors[at] ?? new Float32Array()])));
  }

  /** After a failure. The next use reads keys and addresses again, and checks the model. */
  reset(): void {
    this.#embedder?.close();
    this.#embedder = this.#checked = undefined;
  }

  close(): void {
    this.reset();
    this.#cache?.close();
  }

  async #embed(texts: string[], urgent: boolean, signal: AbortSignal): Promise<Float32Array[]> {
    return (await this.#current().embed(texts, { urgent, signal })).map(unit);
  }

  #current(): Embedder {
    this.#signal.throwIfAborted();
    return (this.#embedder ??= this.#open());
  }

  async #check(): Promise<Space> {
    const space = await Space.of(this.#current(), habitsOf(this.#model), this.#signal);
    this.#checked = { space, at: Date.now() };
    return space;
  }

  /** Each model that has stood behind the name has a file of its own. */
  async #find(space: Space): Promise<VectorCache> {
    for (let number = 1; ;) {
      const path = this.#device.path(`meaning/${keyOf(this.#model).toString(36)}-${number}.vectors`);
      const cache = VectorCache.open(path);
      if (cache?.space.isSame(space)) return cache;
      cache?.close();
      if (cache) number++;
      else await this.#create(path, space);
    }
  }

  async #create(path: string, space: Space): Promise<void> {
    const release = await this.tryLock();
    if (!release) return setTimeout(LOCK_POLL_MS * (1 + Math.random()), undefined, { signal: this.#signal });
    try {
      const meanwhile = VectorCache.open(path);
      if (meanwhile) meanwhile.close();
      else await VectorCache.create(path, space);
    } finally {
      release();
    }
  }
}
