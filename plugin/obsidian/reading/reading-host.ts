// SEAM replies
import type { Plugin } from 'obsidian';
import type { ReadingHost } from '../../ui/markdown/reading-host.ts';

export function readingHost(plugin: Plugin): ReadingHost {
  void plugin;
  return {};
}
