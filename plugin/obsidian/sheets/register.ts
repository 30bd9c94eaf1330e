import { Notice, type Plugin } from 'obsidian';
import { messageOf } from '../../../core/errors.ts';
import { type Connection, sessionOf } from '../../ui/connection.ts';
import type { Store } from '../../ui/store.ts';
import { computedTables } from './computed-tables.ts';

export function registerSheets(plugin: Plugin, connection: Store<Connection>): void {
  async function exportSheet(path: string): Promise<void> {
    try {
      new Notice(`Saved ${(await sessionOf(connection).request('exportSheet', { path })).path}`);
    } catch (error) {
      new Notice(messageOf(error));
    }
  }

  plugin.registerMarkdownPostProcessor(computedTables(connection));
  plugin.addCommand({
    id: 'export-sheet',
    name: 'Export sheet to .xlsx',
    checkCallback(isChecking) {
      const path = plugin.app.workspace.getActiveFile()?.path ?? '';
      if (!/\.(?:md|[ct]sv)$/i.test(path)) return false;
      if (!isChecking) void exportSheet(path);
      return true;
    },
  });
}
