import type { DeviceStore } from './device-store.ts';
import { Keys } from './keys.ts';

/** The names that the catalogue's providers look up in `env`, found by having them look. It contacts nothing. */
export async function providerVariables(device: DeviceStore, env: NodeJS.ProcessEnv): Promise<string[]> {
  const names = new Set<string>();
  const watched = new Proxy(env, { get: (_env, name) => (names.add(String(name)), env[String(name)]) });
  await new (await import('./hosted.ts')).HostedProviders(device, new Keys(device), watched).listings();
  return [...names];
}
