import { PluginSettingTab, type Plugin, type SettingDefinitionItem } from 'obsidian';
import type { Host } from '../../ui/host.ts';

export const NODE_PATH = 'nodePath';

/** Its values stay on this device: a path that came with the vault would let a stranger's vault name a program. */
export class SettingsTab extends PluginSettingTab {
  readonly #host: Host;

  constructor(plugin: Plugin, host: Host) {
    super(plugin.app, plugin);
    this.#host = host;
  }

  override getSettingDefinitions(): SettingDefinitionItem[] {
    return [
      {
        name: 'Node path',
        desc: 'The program that runs the bridge, from its next start. Leave it empty to have it found. Kept on this device only.',
        control: { type: 'text', key: NODE_PATH, placeholder: 'Found automatically' },
      },
    ];
  }

  override getControlValue(key: string): string {
    return this.#host.load(key);
  }

  override setControlValue(key: string, value: unknown): void {
    this.#host.save(key, String(value));
  }
}
