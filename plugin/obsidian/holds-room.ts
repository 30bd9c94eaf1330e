import type { Vault } from 'obsidian';
import { rootIn } from '../../core/room/roster.ts';
import { withNotes } from './away/vault-notes.ts';

/** Two rooms count as one here: the bridge says what to do about them. */
export async function holdsRoom(vault: Vault): Promise<boolean> {
  return withNotes(vault, (source) => rootIn(source) !== undefined).catch(() => true);
}
