import { Keymap, Notice, type App } from 'obsidian';
import type { Connection } from '../ui/connection.ts';
import type { Host } from '../ui/host.ts';
import { Suggestions } from '../ui/review/suggestions.ts';
import { Store } from '../ui/store.ts';

export function obsidianHost(app: App, connection: Store<Connection>): Host {
  return {
    connection,
    suggestions: new Suggestions(connection),
    wantsReview: new Store(false),
    openNote({ target, anchor }, click) {
      // Obsidian would create a missing note, and a model may cite one that it made up.
      const file = app.metadataCache.getFirstLinkpathDest(target, '');
      if (!file) return void new Notice(`There is no note “${target}” in this vault.`);
      void app.workspace.openLinkText(anchor ? `${file.path}#${anchor}` : file.path, '', Keymap.isModEvent(click));
    },
    // Obsidian's local storage is this vault's on this device; the plugin's data file would sync.
    load(key) {
      const value: unknown = app.loadLocalStorage(`vaultroom:${key}`);
      return typeof value === 'string' ? value : '';
    },
    save: (key, value) => app.saveLocalStorage(`vaultroom:${key}`, value || null),
  };
}
