// SEAM composer
import type { Plugin } from 'obsidian';
import type { Host } from '../../ui/host.ts';

export function registerWriting(plugin: Plugin, host: Host): void {
  void [plugin, host];
}
