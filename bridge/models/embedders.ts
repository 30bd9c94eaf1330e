import { isAbsolute } from 'node:path';
import type { Params, Progress } from '../../core/protocol.ts';
import type { Device, DeviceSettings } from '../device/device.ts';
import { downloadsFolder, requirePackage } from '../device/downloads.ts';
import { baseUrlFor, parseAddress } from './address.ts';
import { variable } from './connection.ts';
import type { Embedder } from './embedder.ts';
import { endpointEmbedder, type Endpoint } from './embedding-endpoint.ts';
import { processEmbedder } from './embedding-process.ts';
import { Keys, parseKey } from './keys.ts';
import { LOCAL, LocalProvider } from './local.ts';
import TRANSFORMERS from './transformers.json' with { type: 'json' };

/** The entry in the device's keys for a server that is only for embeddings. */
const OWN_KEY = 'meaning';
const OPENAI = 'https://api.openai.com/v1';
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

export type MeaningSetting = NonNullable<DeviceSettings['meaning']>;

/** Finds what a model's name stands for. A name that could be on the hub is never taken for a service. */
export class Embedders {
  readonly #device: Device;
  readonly #env: NodeJS.ProcessEnv;
  readonly #keys: Keys;

  constructor(device: Device, env: NodeJS.ProcessEnv) {
    this.#device = device;
    this.#env = env;
    this.#keys = new Keys(device);
  }

  /** Where the text goes: a server's origin, or undefined when it stays on this machine. */
  serverOf(setting: MeaningSetting): string | undefined {
    const endpoint = this.#endpoint(setting);
    return endpoint && new URL(endpoint.address).origin;
  }

  /** Contacts and starts nothing. Throws, with the fix, when something is lacking. */
  open(setting: MeaningSetting, onDownload: (progress: Progress | undefined) => void, key?: string): Embedder {
    const endpoint = this.#endpoint(setting);
    if (endpoint) return endpointEmbedder({ ...endpoint, key: key ?? endpoint.key });
    const { model } = setting;
    if (!isAbsolute(model) && !HUB_NAME.test(model)) {
      throw new Error(
        `"${model}" is not a model. Give a hub name such as Xenova/all-MiniLM-L6-v2, a folder such as ./model, or a server's model with --base-url URL.`,
      );
    }
    const downloads = downloadsFolder(this.#device, this.#env);
    requirePackage(downloads, TRANSFORMERS, 'A local model needs Transformers.js');
    return processEmbedder({ model, downloads }, this.#env, onDownload);
  }

  /** Stores the choice, if `test` passes with it. */
  async choose(
    choice: Params<'setMeaning'> & { model: string },
    onDownload: (progress: Progress | undefined) => void,
    test: (embedder: Embedder) => Promise<unknown>,
  ): Promise<void> {
    const baseUrl = choice.baseUrl?.trim() ? serverAddress(choice.baseUrl, 'The address') : undefined;
    const key = choice.key?.trim() ? parseKey(choice.key) : undefined;
    const setting = { model: choice.model.trim(), baseUrl };
    const address = this.#endpoint(setting)?.address;
    if (key && !address) throw new Error('A key is for a server. Give its address too, with --base-url URL.');
    const embedder = this.open(setting, onDownload, key);
    await test(embedder).finally(() => embedder.close());
    if (key) this.#keys.set(OWN_KEY, { address, credential: { type: 'api_key', key } });
    this.#device.changeSettings({ meaning: setting });
  }

  #endpoint(setting: MeaningSetting): Endpoint | undefined {
    const server = this.#server(setting);
    if (!server) return undefined;
    const own = this.#stored(OWN_KEY);
    const flags = `${setting.baseUrl ? ` --base-url ${server.address}` : ''} --key`;
    return {
      ...server,
      key: own?.address === server.address ? own.key : server.key,
      keyFix: `To give its key, run \`vaultroom meaning ${setting.model}${flags}\`.`,
    };
  }

  /** A provider's key comes only with the address that it was given for. */
  #server({ model, baseUrl }: MeaningSetting): Omit<Endpoint, 'keyFix'> | undefined {
    const id = model.startsWith(`${LOCAL}/`) ? model.slice(LOCAL.length + 1) : model;
    if (baseUrl) return { id, address: serverAddress(baseUrl, 'meaning.baseUrl in device.json') };
    if (id !== model) {
      if (!variable(this.#env, 'VAULTROOM_BASE_URL') && !this.#device.settings().baseUrl)
        throw new Error(`${model} has no server address. Run \`vaultroom meaning ${model} --base-url URL\`.`);
      const connection = new LocalProvider(this.#device, this.#keys, this.#env).connect(id);
      return { id, address: connection.model.baseUrl, key: connection.secrets()[0] };
    }
    const [, openAiId] = /^openai\/(text-embedding-.+)$/.exec(model) ?? [];
    if (!openAiId) return undefined;
    const { address, key } = this.#stored('openai') ?? {
      address: variable(this.#env, 'OPENAI_BASE_URL'),
      key: variable(this.#env, 'OPENAI_API_KEY'),
    };
    return { id: openAiId, address: serverAddress(address ?? OPENAI, 'OPENAI_BASE_URL'), key: key && parseKey(key) };
  }

  #stored(provider: string): { address?: string; key?: string } | undefined {
    const stored = this.#keys.get(provider);
    return stored?.credential.type === 'api_key' ? { address: stored.address, key: stored.credential.key } : undefined;
  }
}

function serverAddress(typed: string, source: string): string {
  return baseUrlFor('openai-completions', parseAddress(typed, source).replace(/\/embeddings$/, ''));
}
