import { messageOf } from '../../../core/errors.ts';
import type { Params, Progress, Result, RoomEvent } from '../../../core/protocol.ts';
import type { Config } from '../../access/config.ts';
import type { Device } from '../../device/device.ts';
import { habitsOf } from '../../models/embedder.ts';
import type { Embedders, MeaningSetting } from '../../models/embedders.ts';
import type { Vault } from '../../vault/vault.ts';
import type { Rerank } from '../rerank.ts';
import type { VaultSearch } from '../vault-search.ts';
import type { Closeness, ModelSearch } from './model-search.ts';
import { readableUnder } from './readable.ts';
import { subjectOf } from './subject.ts';

/** How often a bridge looks at the settings, which a person or another process may change. */
const UPKEEP_MS = 1000;
const EMBEDDING = 'Embedding passages for search by meaning';
const DOWNLOADING = 'Downloading the model, in MB';

interface Parts {
  vault: Vault;
  device: Device;
  env: NodeJS.ProcessEnv;
  search: VaultSearch;
  config(): Config;
  /** The texts of the memories that agents may recall. */
  memories(): string[];
  publish(event: RoomEvent): void;
}

/** Search by meaning, as this device's setting has it at each moment. While that is off, nothing more is loaded. */
export class MeaningSearch {
  readonly #parts: Parts;
  readonly #shown = new Set<string>();
  #current: { key: string; search: Promise<ModelSearch>; loaded?: ModelSearch } | undefined;
  #closing: Promise<unknown> | undefined;
  #config: Config | undefined;
  #upkeep: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.search.onChange((path) => this.#current?.loaded?.changed(path));
  }

  /** From now on, embeds ahead of need. */
  keepUp(): void {
    const tick = async () => (await this.#follow())?.keepUp();
    const run = () => void tick().catch((error) => this.#parts.device.log('Search by meaning', error));
    if (this.#isClosed) return;
    this.#upkeep = setInterval(run, UPKEEP_MS).unref();
    run();
  }

  async reranker(words: string, speakers: () => Promise<Set<string>>): Promise<Rerank | undefined> {
    const search = await this.#follow();
    return search?.reranker(subjectOf(words, await speakers()));
  }

  /** `keysOf` gives the keys of the texts that will be asked about, and is not called while this is off. */
  async closeness(query: string, keysOf: () => number[]): Promise<Closeness | undefined> {
    const search = await this.#follow();
    const keys = search ? keysOf() : [];
    return keys.length > 0 ? search?.closeness(query, keys) : undefined;
  }

  async status({ wait = false }: Params<'meaning'>): Promise<Result<'meaning'>> {
    const setting = this.#parts.device.settings().meaning;
    const search = await this.#follow();
    if (!setting || !search) return { done: 0, total: 0 };
    const status = { model: setting.model, ...(await search.status(wait)) };
    try {
      return { ...status, server: (await this.#embedders()).serverOf(setting) };
    } catch (error) {
      return { ...status, problem: messageOf(error) };
    }
  }

  /** Throws, and changes nothing, when the model does not work. */
  async set({ model, ...others }: Params<'setMeaning'>): Promise<void> {
    if (model === undefined) this.#parts.device.changeSettings({ meaning: undefined });
    else {
      const [embedders, { Space }] = await Promise.all([this.#embedders(), import('./space.ts')]);
      await embedders.choose({ model, ...others }, this.#reporter(DOWNLOADING), (embedder) =>
        Space.of(embedder, habitsOf(model), new AbortController().signal),
      );
    }
    // The key may be new, even if the setting is not.
    this.#end();
    await this.#closing;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#upkeep);
    this.#end();
    await this.#closing;
  }

  #follow(): Promise<ModelSearch> | undefined {
    const setting = this.#setting();
    const key = JSON.stringify(setting);
    if (this.#current?.key !== key) this.#end();
    if (!setting) return undefined;
    const config = this.#parts.config();
    if (config !== this.#config) this.#current?.loaded?.settingsChanged();
    this.#config = config;
    if (!this.#current) {
      const search = this.#open(setting).then((loaded) => (current.loaded = loaded));
      const current: { key: string; search: Promise<ModelSearch>; loaded?: ModelSearch } = { key, search };
      this.#current = current;
    }
    return this.#current.search;
  }

  #setting(): MeaningSetting | undefined {
    try {
      return this.#isClosed ? undefined : this.#parts.device.settings().meaning;
    } catch {
      // Damaged settings pause the agents, and are reported there.
      return undefined;
    }
  }

  #end(): void {
    if (this.#current)
      this.#closing = Promise.allSettled([this.#closing, this.#current.search.then((search) => search.close())]);
    this.#current = undefined;
  }

  async #open(setting: MeaningSetting): Promise<ModelSearch> {
    const parts = this.#parts;
    const { vault, device, search } = parts;
    const [embedders, { ModelSearch }] = await Promise.all([this.#embedders(), import('./model-search.ts')]);
    const key = JSON.stringify(setting);
    return new ModelSearch({
      model: setting.model,
      open: () => embedders.open(setting, this.#reporter(DOWNLOADING)),
      device,
      passages: search,
      indexed: () => search.status(),
      readable: () => {
        if (JSON.stringify(this.#setting()) !== key) throw new Error('Search by meaning was changed or stopped.');
        return readableUnder(vault, parts.config());
      },
      memories: () => parts.memories(),
      onProgress: this.#reporter(EMBEDDING),
    });
  }

  async #embedders(): Promise<Embedders> {
    return new (await import('../../models/embedders.ts')).Embedders(this.#parts.device, this.#parts.env);
  }

  #reporter(task: string): (progress: Progress | undefined) => void {
    return (progress) => {
      if (progress ? this.#shown.add(task) : this.#shown.delete(task))
        this.#parts.publish({ type: 'progress', task, progress });
    };
  }
}
