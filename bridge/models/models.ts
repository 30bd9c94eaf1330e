import type { AuthInteraction } from '@earendil-works/pi-ai';
import { messageOf } from '../../core/errors.ts';
import type { ProviderListing } from '../../core/protocol.ts';
import { scratchStore, type DeviceStore } from './device-store.ts';
import { variable, type Connection, type Setup } from './connection.ts';
import type { HostedProviders } from './hosted.ts';
import { Keys, parseKey } from './keys.ts';
import { LOCAL, LocalProvider, parseLocalAddress } from './local.ts';

/** The person has asked for this list and is waiting, so a distant server gets its time. */
const ASKED_LISTING_MS = 10_000;

/** The models that this device can reach. Keys and addresses are read at each use, and no error holds one. */
export class Models {
  readonly #device: DeviceStore;
  readonly #env: NodeJS.ProcessEnv;
  readonly #local: LocalProvider;
  /** Loaded on first use, so that a local model does not wait for the catalogue. */
  readonly #hosted: () => Promise<HostedProviders>;

  constructor(device: DeviceStore, env: NodeJS.ProcessEnv) {
    this.#device = device;
    this.#env = env;
    const keys = new Keys(device);
    this.#local = new LocalProvider(device, keys, env);
    this.#hosted = async () => new (await import('./hosted.ts')).HostedProviders(device, keys, env);
  }

  /** `local` comes first, with the models that its server lists. */
  async providers(): Promise<ProviderListing[]> {
    const [local, hosted] = await Promise.all([this.#local.listing(), this.#hosted().then((all) => all.listings())]);
    return [local, ...hosted];
  }

  /** Stores the key and the address. Throws, and stores nothing, when the model could not be used with them. */
  async configure({ model, key, baseUrl }: Setup): Promise<void> {
    const { provider, id } = splitName(model);
    const setup = { model, key: key?.trim() ? parseKey(key) : undefined, baseUrl: baseUrl?.trim() };
    if (provider === LOCAL) this.#local.configure(setup);
    else await (await this.#hosted()).configure(provider, id, setup);
  }

  /** The models as they would be after `configure`, with nothing stored. */
  async tryOut(setup: Setup): Promise<Models> {
    const isLocal = splitName(setup.model).provider === LOCAL;
    const fixed = isLocal && variable(this.#env, 'VAULTROOM_BASE_URL');
    const typed = setup.baseUrl?.trim();
    if (fixed && typed && parseLocalAddress(fixed, 'VAULTROOM_BASE_URL') !== parseLocalAddress(typed, 'The address'))
      throw new Error(
        'VAULTROOM_BASE_URL names another address, and overrides this one. Unset it and restart the bridge.',
      );
    // With no key, a hosted provider has nothing to store, and a login that is refreshed meanwhile must be kept.
    const trial = isLocal || setup.key?.trim() ? new Models(scratchStore(this.#device), this.#env) : this;
    await trial.configure(setup);
    return trial;
  }

  /** The ids that an OpenAI-compatible server lists. Stores nothing. */
  async serverModels(server: Omit<Setup, 'model'>): Promise<string[]> {
    const trial = await this.tryOut({ ...server, model: `${LOCAL}/<model id>` });
    return trial.#local.ids(undefined, ASKED_LISTING_MS);
  }

  /** Whether this device has the key or address that a model needs. It contacts nothing. */
  isReady(model: string): Promise<boolean> {
    return this.connect(model).then(Boolean, () => false);
  }

  /** What is wrong with a model's set-up, and the fix. It contacts only the address of provider `local`. */
  async check(model: string): Promise<string | undefined> {
    try {
      const { provider, id } = splitName(model);
      await (provider === LOCAL ? this.#local.check(id) : this.connect(model));
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Throws one line, with the fix, when the model is unknown or lacks a key or an address. */
  async connect(model: string): Promise<Connection> {
    const { provider, id } = splitName(model);
    return provider === LOCAL ? this.#local.connect(id) : (await this.#hosted()).connect(provider, id);
  }

  /** Runs the provider's sign-in, or else its questions about keys and accounts, and stores the result. */
  async login(provider: string, interaction: AuthInteraction): Promise<void> {
    if (provider === LOCAL)
      throw new Error('local has no login. Run `vaultroom model local/<model id> --base-url URL`.');
    await (await this.#hosted()).login(provider, interaction);
  }
}

function splitName(model: string): { provider: string; id: string } {
  const [, provider, id] = /^([^\s/]+)\/(\S.*)$/.exec(model.trim()) ?? [];
  if (!provider || !id) throw new Error('A model is named <provider>/<model id>, such as local/llama3.2.');
  return { provider: provider.toLowerCase(), id };
}
