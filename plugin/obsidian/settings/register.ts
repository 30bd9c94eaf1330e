// SEAM settings
import type { Plugin } from 'obsidian';
import type { Host } from '../../ui/host.ts';
import { SettingsTab } from './settings-tab.ts';

export function registerSettings(plugin: Plugin, host: Host): void {
  plugin.addSettingTab(new SettingsTab(plugin, host));
}
