import type { Plugin } from 'obsidian';
import type { Attach } from '../../ui/connection.ts';
import { OpenEditors } from '../editor/open-editors.ts';
import { watchKeys } from '../windows/typist.ts';
import { Windows } from '../windows/windows.ts';
import { attachment } from './attachment.ts';
import { runDataview } from './dataview.ts';

/** What the plugin does for the bridge that it is attached to. */
export function answerCalls(plugin: Plugin): Attach {
  const { vault } = plugin.app;
  const editors = new OpenEditors(vault);
  plugin.registerEditorExtension(editors.extension);
  plugin.registerEvent(vault.on('rename', () => editors.announce()));
  // A file that cannot be read stays unsaved, and the next call gives the cause.
  plugin.registerEvent(vault.on('modify', ({ path }) => editors.compare(path).catch(() => undefined)));
  const windows = new Windows(plugin.app, watchKeys(plugin));
  return attachment(
    {
      readEditor: async ({ path }) => ({ text: await editors.read(path) }),
      writeEditor: async ({ path, before, after }) => ({ written: await editors.write(path, before, after) }),
      dataview: (params) => runDataview(window.DataviewAPI, params),
      windows: async (params) => ({ windows: await windows.arrange(params) }),
    },
    editors.typedIn,
  );
}
