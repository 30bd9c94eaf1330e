// Which secret of Obsidian's keychain holds each provider's key. It is kept on this device, as the keychain is.
import type { App } from 'obsidian';
import * as z from 'zod';

const LINKS = 'vaultroom:secrets';

/** `digest` tells the key that the bridge was last given, without being it. */
const linksSchema = z.record(z.string(), z.object({ secret: z.string(), digest: z.string() })).catch({});

export function secretLinks(app: App): z.infer<typeof linksSchema> {
  return linksSchema.parse(app.loadLocalStorage(LINKS));
}

/** With no `link`, the provider's key no longer follows a secret. */
export function setSecretLink(app: App, provider: string, link?: { secret: string; digest: string }): void {
  const others = Object.entries(secretLinks(app)).filter(([id]) => id !== provider);
  app.saveLocalStorage(LINKS, { ...Object.fromEntries(others), ...(link && { [provider]: link }) });
}

export async function digestOf(key: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(key.trim()));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
