// SEAM composer
import type { Plugin } from 'obsidian';
import type { WritingHost } from '../../ui/composer/writing-host.ts';

export function writingHost(plugin: Plugin): WritingHost {
  void plugin;
  return {};
}
