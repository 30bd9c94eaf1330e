import { randomUUID } from 'node:crypto';
import {
  type AuthContext,
  type AuthInteraction,
  createModels,
  type Credential,
  defaultProviderAuthContext,
  type Provider,
} from '@earendil-works/pi-ai';
import * as z from 'zod';
import type { ProviderListing } from '../../core/protocol.ts';
import type { DeviceStore } from './device-store.ts';
import { baseUrlFor, parseAddress } from './address.ts';
import { CATALOGUE, findModel, findProvider } from './catalogue.ts';
import { type Connection, howToSet, type Setup, variable } from './connection.ts';
import { type Keys, NO_SUBSCRIPTION, parseKey, type StoredKey } from './keys.ts';
import { guardRequest } from './transport.ts';

const INSTALLATION_FILE = 'installation.json';
const SUBSCRIPTION_VARIABLE = 'ANTHROPIC_OAUTH_TOKEN';
const SECRET_VARIABLE = /KEY|TOKEN|SECRET/;

/** A key in the environment was given for the address beside it, as the providers' own clients read them. */
const ADDRESS_VARIABLES: Record<string, string> = {
  anthropic: 'ANTHROPIC_BASE_URL',
  azure: 'AZURE_OPENAI_BASE_URL',
  google: 'GOOGLE_GEMINI_BASE_URL',
  openai: 'OPENAI_BASE_URL',
};

/** The providers of Pi's catalogue. A stored key goes to the address stored with it, and else the environment decides. */
export class HostedProviders {
  readonly #device: DeviceStore;
  readonly #keys: Keys;
  readonly #env: NodeJS.ProcessEnv;

  constructor(device: DeviceStore, keys: Keys, env: NodeJS.ProcessEnv) {
    this.#device = device;
    this.#keys = keys;
    this.#env = env;
  }

  listings(): Promise<ProviderListing[]> {
    return Promise.all(
      CATALOGUE.map(async (provider) => {
        const stored = this.#keys.get(provider.id);
        const models = provider.filterModels?.(provider.getModels(), stored?.credential) ?? provider.getModels();
        return {
          id: provider.id,
          name: provider.name,
          ready: await this.#access(provider, '', stored).then(Boolean, () => false),
          models: models.map(({ id, name }) => ({ id, name })),
        };
      }),
    );
  }

  async configure(providerId: string, id: string, { model: name, key, baseUrl }: Setup): Promise<void> {
    const provider = findProvider(providerId);
    const listed = findModel(provider, id);
    const stored = this.#keys.get(provider.id);
    const address = baseUrl ? otherAddress(provider, parseAddress(baseUrl, 'The address')) : undefined;
    if (!key) {
      if (baseUrl && address !== this.#address(provider, stored)) {
        const fix = howToSet(name, '--base-url URL --key');
        throw new Error(`A key is sent only to the address that it was given for. To give both, ${fix}.`);
      }
      await this.#access(provider, name, stored);
      return;
    }
    if (!provider.auth.apiKey)
      throw new Error(`${provider.name} takes no key. Run \`vaultroom login ${provider.id}\`.`);
    if (!baseUrl && stored?.address) {
      const choices = [stored.address, listed.baseUrl].filter(Boolean).join(' or ');
      throw new Error(`Give the address that the new key is for with it (--base-url): ${choices}.`);
    }
    const env = stored?.credential.type === 'api_key' ? stored.credential.env : undefined;
    const given: StoredKey = {
      address: address ?? (provider.id === 'azure' ? this.#address(provider, undefined) : undefined),
      credential: { type: 'api_key', key, env },
    };
    await this.#access(provider, name, given);
    this.#keys.set(provider.id, given);
  }

  /** Contacts nothing. */
  async connect(providerId: string, id: string): Promise<Connection> {
    const provider = findProvider(providerId);
    const listed = findModel(provider, id);
    const name = `${providerId}/${id}`;
    const stored = this.#keys.get(provider.id);
    const { address, source } = await this.#access(provider, name, stored);
    const model = address ? { ...listed, baseUrl: baseUrlFor(listed.api, address) } : listed;
    const pi = this.#pi(provider, address, stored);
    // Pi would let Azure's variables override the model's address.
    const env = address && provider.id === 'azure' ? { AZURE_OPENAI_BASE_URL: address } : undefined;
    const addressee = stored ? undefined : provider.id;
    const keyFix = `${stored ? 'To' : `Correct ${source} and restart Vaultroom, or to`} store the right key, ${howToSet(name, address ? '--base-url URL --key' : '--key')}.`;
    return {
      name,
      model,
      server: address ? `${provider.name} at ${new URL(address).origin}` : provider.name,
      ownAddress: address !== undefined,
      keyFix: stored?.credential.type === 'oauth' ? `Run \`vaultroom login ${provider.id}\` again.` : keyFix,
      secrets: () => [
        ...[stored, this.#keys.get(provider.id)].flatMap((key) => secretsOf(key?.credential)),
        ...Object.keys(this.#env).flatMap((name) => (SECRET_VARIABLE.test(name) && variable(this.#env, name)) || []),
      ],
      stream: (context, options) =>
        pi.streamSimple(model, context, { ...guardRequest(options, model, this.#env, addressee), env }),
    };
  }

  async login(providerId: string, interaction: AuthInteraction): Promise<void> {
    const provider = findProvider(providerId);
    if (provider.id === 'anthropic') throw new Error(NO_SUBSCRIPTION);
    if (provider.id === 'azure')
      throw new Error('Azure has no login. Run `vaultroom model azure/<model id> --base-url URL --key`.');
    const type = provider.auth.oauth ? 'oauth' : 'api_key';
    const options = { agentName: 'Vaultroom', getDeviceId: () => this.#installationId() };
    await this.#pi(provider, undefined, undefined).login(provider.id, type, interaction, options);
  }

  /** Where requests go, and where their key comes from. Throws, saying what to give, when either is lacking. */
  async #access(
    provider: Provider,
    name: string,
    stored: StoredKey | undefined,
  ): Promise<{ address?: string; source?: string }> {
    const credential = stored?.credential;
    const login = `run \`vaultroom login ${provider.id}\``;
    if (credential?.type === 'oauth') {
      if (!provider.auth.oauth) throw new Error(NO_SUBSCRIPTION);
      return {};
    }
    if (!provider.auth.apiKey) throw new Error(`${provider.name} has no login on this device. To sign in, ${login}.`);

    const address = this.#address(provider, stored);
    if (provider.id === 'azure' && !address) {
      throw new Error(
        `Azure needs your resource's address and key. To give them, ${howToSet(name, '--base-url URL --key')}.`,
      );
    }
    const unset = new Set<string>();
    const ctx = this.#authContext((name) => unset.add(name));
    const found = await provider.auth.apiKey.resolve({ ctx, credential, signal: new AbortController().signal });
    if (found) {
      const key = found.auth.apiKey ?? found.auth.headers?.Authorization?.replace(/^Bearer /, '');
      if (key) parseKey(key);
      return { address, source: found.source };
    }

    if (provider.id === 'anthropic' && variable(this.#env, SUBSCRIPTION_VARIABLE)) throw new Error(NO_SUBSCRIPTION);
    if (provider.id.startsWith('cloudflare-')) {
      throw new Error(`${provider.name} needs more than a key. Set ${[...unset].join(' and ')}, or ${login}.`);
    }
    const usual = [...unset].find((name) => name.endsWith('_API_KEY')) ?? [...unset][0];
    const others = `Setting ${usual} also works${provider.auth.oauth ? `, or ${login}` : ''}`;
    throw new Error(`${provider.name} has no key on this device. To give one, ${howToSet(name, '--key')}. ${others}.`);
  }

  /** Undefined for the provider's own. */
  #address(provider: Provider, stored: StoredKey | undefined): string | undefined {
    if (stored) return stored.address;
    const name = ADDRESS_VARIABLES[provider.id];
    const resource = provider.id === 'azure' && variable(this.#env, 'AZURE_OPENAI_RESOURCE_NAME');
    const typed = name && (variable(this.#env, name) ?? (resource && `https://${resource}.openai.azure.com`));
    return typed ? otherAddress(provider, parseAddress(typed, name)) : undefined;
  }

  /** Pi for one provider at one address. Whatever is stored meanwhile, it can find no key that is for another. */
  #pi(provider: Provider, address: string | undefined, stored: StoredKey | undefined) {
    const context = this.#authContext();
    const withoutKeys = (name: string) => (SECRET_VARIABLE.test(name) ? Promise.resolve(undefined) : context.env(name));
    const hasKey = secretsOf(stored?.credential).length > 0;
    const pi = createModels({
      credentials: this.#keys.at(address),
      authContext: hasKey ? { ...context, env: withoutKeys } : context,
    });
    pi.setProvider(provider);
    return pi;
  }

  #authContext(onUnset?: (name: string) => void): AuthContext {
    return {
      ...defaultProviderAuthContext(),
      env: (name) => {
        const value = name === SUBSCRIPTION_VARIABLE ? undefined : variable(this.#env, name);
        if (!value) onUnset?.(name);
        return Promise.resolve(value);
      },
    };
  }

  /** Signing in with ChatGPT asks for a UUID that stays the same. */
  #installationId(): string {
    const known = this.#device.readJson(INSTALLATION_FILE, z.object({ id: z.uuid() }));
    const id = known?.id ?? randomUUID();
    if (!known) this.#device.writeJson(INSTALLATION_FILE, { id });
    return id;
  }
}

/** Undefined for the provider's own address. */
function otherAddress(provider: Provider, address: string): string | undefined {
  const isOwn = (own: string) => own === address || own === `${address}/v1` || `${own}/v1` === address;
  return provider.getModels().some(({ baseUrl }) => isOwn(baseUrl)) ? undefined : address;
}

function secretsOf(credential: Credential | undefined): string[] {
  const secrets = credential?.type === 'oauth' ? [credential.access, credential.refresh] : [credential?.key];
  return secrets.flatMap((secret) => secret || []);
}
