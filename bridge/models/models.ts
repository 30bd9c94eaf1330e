import type { AuthInteraction } from '@earendil-works/pi-ai';
import { messageOf } from '../../core/errors.ts';
import type { ProviderListing } from '../../core/protocol.ts';
import type { Device } from '../device/device.ts';
import type { Connection, Setup } from './connection.ts';
import type { HostedProviders } from './hosted.ts';
import { Keys, parseKey } from './keys.ts';
import { LOCAL, LocalProvider } from './local.ts';

/** The models that this device can reach. Keys and addresses are read at each use, and no error holds one. */
export class Models {
  readonly #local: LocalProvider;
  /** Loaded on first use, so that a local model does not wait for the catalogue. */
  readonly #hosted: () => Promise<HostedProviders>;

  constructor(device: Device, env: NodeJS.ProcessEnv) {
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
