import { Notice, type App, type Plugin } from 'obsidian';
import { messageOf } from '../../../core/errors.ts';
import type { Session } from '../../../core/protocol.ts';
import type { Host } from '../../ui/host.ts';
import { bridgeOf, hearBridge } from './bridge-events.ts';
import { digestOf, secretLinks, setSecretLink } from './secret-links.ts';

/** Obsidian documents no event for a secret that changes. */
const POLL_MS = 2000;

/** Hands the bridge each key that the person changes in Obsidian's keychain. */
export function followSecrets(plugin: Plugin, host: Host): void {
  const refused = new Set<string>();
  let isBusy = false;
  const look = () => {
    const session = bridgeOf(host.connection.value);
    if (!session || isBusy) return;
    isBusy = true;
    void renewKeys(plugin.app, session, refused).finally(() => (isBusy = false));
  };
  hearBridge(plugin, host, {
    onChange() {
      refused.clear();
      look();
    },
  });
  plugin.registerInterval(window.setInterval(look, POLL_MS));
}

/** `refused` holds the digests of keys that the bridge would not take, so that the person is not told at every look. */
async function renewKeys(app: App, session: Session, refused: Set<string>): Promise<void> {
  for (const [provider, { secret, digest: replaces }] of Object.entries(secretLinks(app))) {
    // A keychain that is locked looks like a secret that is gone, so the bridge keeps its key.
    const key = app.secretStorage.getSecret(secret)?.trim();
    const digest = key && (await digestOf(key));
    if (!key || !digest || digest === replaces || refused.has(digest)) continue;
    try {
      const { isRenewed } = await session.request('renewKey', { provider, key, replaces });
      if (secretLinks(app)[provider]?.digest !== replaces) continue;
      // When the key was replaced some other way, it may be for another address, and the secret has no say any more.
      setSecretLink(app, provider, isRenewed ? { secret, digest } : undefined);
    } catch (error) {
      refused.add(digest);
      new Notice(`Vaultroom keeps the old key of the secret “${secret}”. ${messageOf(error)}`);
    }
  }
}
