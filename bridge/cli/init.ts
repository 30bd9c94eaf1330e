import { resolve } from 'node:path';
import { DEFAULT_ROOT } from '../../core/layout.ts';
import { isSafeName } from '../../core/paths.ts';
import { Device } from '../device/device.ts';
import { findRoot, openVault, vaultAround } from '../vault/root.ts';
import { FLAG, TEXT, type Command } from './command.ts';

export const init: Command = {
  usage: '[DIR] [--root NAME] [--no-plugin]',
  summary: 'Add the Vaultroom folder and the plugin to a new or existing vault',
  details: `It overwrites no note. Run again, it only updates the plugin.

  --root NAME  the name of the room's folder (default: ${DEFAULT_ROOT})
  --no-plugin  leave .obsidian alone`,
  options: { root: TEXT, 'no-plugin': FLAG },
  takesWords: true,
  async run(call) {
    const given = [...call.words, ...call.options('vault')];
    if (given.length > 1) throw new Error('Give one folder. Put a path with spaces in quotes.');
    const wanted = call.option('root');
    if (wanted !== undefined && !isSafeName(wanted))
      throw new Error(`--root: "${wanted}" must be one plain folder name.`);

    const vault = openVault(resolve(given[0] ?? vaultAround(process.cwd()) ?? '.'), { create: true });
    const existing = findRoot(vault);
    if (existing && wanted && wanted !== existing)
      throw new Error(`This vault's room is already in ${existing}. Rename that folder instead.`);
    const root = existing ?? wanted ?? DEFAULT_ROOT;
    const { addPlugin, addTemplate } = await import('../vault/install.ts');
    const created = existing
      ? []
      : addTemplate(vault, root, call.program.template, new Device(vault.folder, process.env).name);
    const plugin = call.flag('no-plugin') ? 'skipped' : addPlugin(vault, call.program.packageUrl);

    const advice = {
      enabled: 'The plugin is installed. Open the folder as a vault in Obsidian, and allow community plugins.',
      installed: 'The plugin is installed. Turn it on in Obsidian, under Settings, Community plugins.',
      missing: 'The plugin is not part of this copy of Vaultroom, so it was not installed.',
      skipped: 'The plugin was left out.',
    };
    const done = existing ? `${vault.folder} already has its room, in ${root}.` : `Made ${root} in ${vault.folder}.`;
    call.print({ vault: vault.folder, root, created, plugin }, `${done}\n${advice[plugin]}`);
  },
};
