import type { Host } from '../host.ts';
import type { ModelSetup } from './save-model.ts';

export const LOCAL = 'local';

/** A model's form, as typed. With a `secret`, the key is that entry of Obsidian's keychain. */
export interface Draft {
  provider: string;
  model: string;
  address: string;
  key: string;
  secret: string;
}

/** `name` is `<provider>/<model id>`, a provider alone, or nothing. */
export function draftOf(name = ''): Draft {
  const [provider = '', ...id] = name.split('/');
  return { provider, model: id.join('/'), address: '', key: '', secret: '' };
}

export function accessOf({ address, key, secret }: Draft, host: Host): { key?: string; baseUrl?: string } {
  return {
    key: secret ? host.setup?.readSecret(secret) : key.trim() || undefined,
    baseUrl: address.trim() || undefined,
  };
}

export function setupOf(draft: Draft, host: Host): ModelSetup {
  return { model: `${draft.provider}/${draft.model.trim()}`, ...accessOf(draft, host) };
}
