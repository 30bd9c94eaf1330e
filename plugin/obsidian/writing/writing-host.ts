import {
  getAllTags,
  parseFrontMatterAliases,
  Platform,
  TFile,
  type App,
  type Plugin,
  type TAbstractFile,
} from 'obsidian';
import { Completer } from '../../../core/completer.ts';
import { completeSkills } from '../../../core/skills/calling.ts';
import { decodePercents, linkTo } from '../../../core/wikilink.ts';
import type { WritingHost } from '../../ui/composer/writing-host.ts';
import { pause } from '../../ui/connection.ts';
import { followContext } from './follow-context.ts';
import { skillsInVault } from './skills-in-vault.ts';

const IMAGE = /^(?:png|jpe?g|gif|webp)$/i;

export function writingHost(plugin: Plugin): WritingHost {
  let completer: Completer | undefined;
  return {
    context: followContext(plugin),
    isMobile: Platform.isMobile,
    complete: (question) => (completer ??= cacheCompleter(plugin)).complete(question),
    completeSkill: async (query) => completeSkills(await skillsInVault(plugin.app.vault), query),
    linksIn: (dragged) => linksIn(plugin.app, dragged),
  };
}

function cacheCompleter(plugin: Plugin): Completer {
  const { vault, metadataCache } = plugin.app;
  const completer = new Completer({
    files: () => vault.getFiles().map(({ path, stat }) => [path, stat.mtime]),
    labels(path) {
      const cache = metadataCache.getCache(path) ?? {};
      const tags = new Set(getAllTags(cache)?.map((tag) => tag.replace(/^#/, '')));
      return { aliases: parseFrontMatterAliases(cache.frontmatter ?? null) ?? [], tags: [...tags] };
    },
    headings: (path) => metadataCache.getCache(path)?.headings?.map(({ heading }) => heading) ?? [],
    breathe: () => pause(0),
  });
  const changed = (file: TAbstractFile) => file instanceof TFile && completer.changed(file.path, file.stat.mtime);
  plugin.registerEvent(metadataCache.on('changed', changed));
  plugin.registerEvent(vault.on('create', changed));
  plugin.registerEvent(vault.on('delete', ({ path }) => completer.changed(path)));
  plugin.registerEvent(
    vault.on('rename', (file, before) => {
      completer.changed(before);
      changed(file);
    }),
  );
  return completer;
}

/** The file explorer drags each file as its `obsidian://open` address, one a line. */
function linksIn({ vault, metadataCache }: App, dragged: string): string[] {
  return [...dragged.matchAll(/^obsidian:\/\/open\?vault=([^&\s]+)&file=([^&\s]+)/gm)].flatMap(
    ([, name = '', target = '']) => {
      const isOurs = decodePercents(name) === vault.getName();
      const file = isOurs && metadataCache.getFirstLinkpathDest(decodePercents(target), '');
      return file ? (IMAGE.test(file.extension) ? '!' : '') + linkTo(file.path) : [];
    },
  );
}
