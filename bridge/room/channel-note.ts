import { parseFields } from '../../core/errors.ts';
import { CHANNELS_FOLDER, DEFAULT_AGENT } from '../../core/layout.ts';
import type { Channel } from '../../core/notes.ts';
import * as property from '../../core/properties.ts';
import type { Config } from '../access/config.ts';
import { formatNote, setProperty } from '../vault/frontmatter.ts';
import type { Vault } from '../vault/vault.ts';

const request = property.properties({ channel: property.name });

export function createChannel(vault: Vault, { root }: Config, given: string): void {
  const { channel: name } = parseFields(request, { channel: given.replace(/^#/, '') });
  vault.create(
    `${root}/${CHANNELS_FOLDER}/${name}/${name}.md`,
    formatNote({ id: name, mode: 'auto', members: [DEFAULT_AGENT] }, ''),
  );
}

/** Writes down the id of a channel that was made by hand, so that renaming its folder loses no turn and no setting. */
export function pinChannelId(vault: Vault, { id, mode, path, hasOwnId, fault }: Channel): void {
  if (hasOwnId || fault || !property.name.safeParse(id).success) return;
  vault.update(path, (text = '') => setProperty(setProperty(text, 'id', id), 'mode', mode));
}
