import type { App } from 'obsidian';
import type { SetupHost } from '../../ui/first-run/setup-host.ts';
import { Store } from '../../ui/store.ts';
import { digestOf, setSecretLink } from './secret-links.ts';

export function setupHost(app: App): SetupHost {
  return {
    isAsked: new Store(false),
    secrets: () => app.secretStorage.listSecrets().sort(),
    readSecret(name) {
      const key = app.secretStorage.getSecret(name)?.trim();
      if (!key) throw new Error(`The secret “${name}” is empty. Fill it in Obsidian’s keychain, or choose another.`);
      return key;
    },
    async storeKey(provider, key, picked) {
      const digest = await digestOf(key);
      const secret = picked ?? `vaultroom-${provider.toLowerCase().replace(/[^a-z0-9]+/g, '-')}`;
      if (!picked) app.secretStorage.setSecret(secret, key.trim());
      setSecretLink(app, provider, { secret, digest });
    },
  };
}
