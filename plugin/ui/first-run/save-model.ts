import type { Params } from '../../../core/protocol.ts';
import { sessionOf } from '../connection.ts';
import type { Host } from '../host.ts';

/** `secret` names the entry of Obsidian's keychain that the key came from. */
export type ModelSetup = Params<'setModel'> & { secret?: string };

/** Sets the model. Its key goes to the device folder and Obsidian's keychain, and only its name to the vault. */
export async function saveModel(host: Host, { secret, ...setup }: ModelSetup): Promise<void> {
  await sessionOf(host.connection).request('setModel', setup);
  const [provider = ''] = setup.model.split('/');
  if (setup.key) await host.setup?.storeKey(provider, setup.key, secret);
}
