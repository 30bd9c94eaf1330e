// What `init` puts into a vault.
import * as fs from 'node:fs';
import * as z from 'zod';
import { id as PLUGIN_ID } from '../../manifest.json';
import { SETTINGS_NOTE } from '../../core/layout.ts';
import { ifExists } from './files.ts';
import { setProperty } from './frontmatter.ts';
import type { Vault } from './vault.ts';

const PLUGIN_FILES = ['main.js', 'styles.css', 'manifest.json'];
const ENABLED_PLUGINS = '.obsidian/community-plugins.json';

/** Returns the paths that it made. The settings note marks a room, so it comes last: a run that is cut off can be repeated. */
export function addTemplate(vault: Vault, root: string, template: Record<string, string>, device: string): string[] {
  const { [SETTINGS_NOTE]: settings = '', ...notes } = template;
  return Object.entries({ ...notes, [SETTINGS_NOTE]: setProperty(settings, 'home', device) })
    .filter(([path, text]) => vault.create(`${root}/${path}`, text))
    .map(([path]) => `${root}/${path}`);
}

/** Installs or updates the plugin. A first installation also turns it on. */
export function addPlugin(vault: Vault, packageUrl: URL): 'enabled' | 'installed' | 'missing' {
  const files = PLUGIN_FILES.flatMap(
    (name) => ifExists(() => ({ name, bytes: fs.readFileSync(new URL(name, packageUrl)) })) ?? [],
  );
  if (files.length < PLUGIN_FILES.length) return 'missing';
  // By absolute path, since people share one .obsidian between vaults through a symlink.
  const folder = vault.absolute(`.obsidian/plugins/${PLUGIN_ID}`);
  const isNew = !vault.stat(folder);
  for (const { name, bytes } of files) {
    if (!ifExists(() => vault.readBytes(`${folder}/${name}`))?.equals(bytes)) vault.replace(`${folder}/${name}`, bytes);
  }

  const list = vault.absolute(ENABLED_PLUGINS);
  let enabled;
  try {
    enabled = z.array(z.string()).parse(JSON.parse(ifExists(() => vault.read(list)) ?? '[]'));
  } catch {
    return 'installed';
  }
  if (enabled.includes(PLUGIN_ID)) return 'enabled';
  if (!isNew) return 'installed';
  vault.replace(list, JSON.stringify([...enabled, PLUGIN_ID], null, 2));
  return 'enabled';
}
