import { THREADS_FOLDER } from '../../core/layout.ts';
import type { Channel } from '../../core/notes.ts';
import { isNote } from '../../core/paths.ts';
import * as property from '../../core/properties.ts';
import { oneLine } from '../../core/text.ts';
import { parseNote } from '../vault/frontmatter.ts';
import type { Vault } from '../vault/vault.ts';

export const TITLE_LENGTH = 200;

const threadProperties = property.properties({
  title: property.text.optional().catch(undefined),
  created: property.text.optional().catch(undefined),
});

export function threadFolder(channel: Channel, thread: string): string {
  return `${channel.folder}/${THREADS_FOLDER}/${thread}`;
}

/** The note named after the folder or, when only one of the two was renamed, the folder's first. It may not exist. */
export function threadNote(vault: Vault, channel: Channel, thread: string): string {
  const folder = threadFolder(channel, thread);
  const named = `${folder}/${thread}.md`;
  if (vault.stat(named)) return named;
  const [other] = vault
    .list(folder)
    .filter((entry) => entry.isFile() && isNote(entry.name))
    .map(({ name }) => `${folder}/${name}`)
    .sort();
  return other ?? named;
}

/** A thread whose note is missing or broken goes by its folder's name. */
export function readThreadNote(vault: Vault, path: string, thread: string): { title: string; created?: string } {
  const { title = '', created } =
    threadProperties.safeParse(parseNote(vault.readIfPossible(path)).properties).data ?? {};
  return { title: oneLine(title, TITLE_LENGTH) || thread, created };
}

export function titleOf(vault: Vault, channel: Channel, thread: string): string {
  return readThreadNote(vault, threadNote(vault, channel, thread), thread).title;
}
