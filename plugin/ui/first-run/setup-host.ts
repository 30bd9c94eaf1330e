import type { Store } from '../store.ts';

/** What setting up needs from Obsidian. The page has none of it. */
export interface SetupHost {
  /** Set when the person asks for the first run's steps again. The view that ends them clears it, which ends them in all. */
  isAsked: Store<boolean>;
  /** The names of the secrets in Obsidian's keychain. */
  secrets(): string[];
  /** Throws when the secret is gone or empty. */
  readSecret(name: string): string;
  /**
   * For a key that the bridge has just been given. Keeps it in the keychain, unless it came from there as `secret`.
   * From then on, a change to that secret is handed to the bridge.
   */
  storeKey(provider: string, key: string, secret?: string): Promise<void>;
}
