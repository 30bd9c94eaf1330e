import { ViewPlugin, type EditorView } from '@codemirror/view';
import { Notice, type Editor, type Plugin } from 'obsidian';
import { messageOf } from '../../../core/errors.ts';
import type { Host } from '../../ui/host.ts';
import { noteViewOf } from '../editor/note-view.ts';
import { commentDecorations } from './decorations.ts';
import { EditorComments, type People } from './editor-comments.ts';
import { threadsField } from './threads.ts';

const PERSON = 'commentsBy';
const ICON = 'message-square-plus';
const TITLE = 'Comment on the selection';

export function registerComments(plugin: Plugin, host: Host): void {
  const room = () => (host.connection.value.state === 'online' ? host.connection.value.room : undefined);
  // The name is kept for when there is no bridge to ask.
  plugin.register(
    host.connection.follow((now) => now.state === 'online' && !now.away && host.save(PERSON, now.room.person ?? '')),
  );
  const people: People = {
    me: () => room()?.person ?? (host.load(PERSON) || 'Me'),
    agents: () => room()?.agents.map(({ name }) => name) ?? [],
  };

  const views = new Set<EditorView>();
  const editors = ViewPlugin.define((view) => new EditorComments(view, people));
  const tracker = ViewPlugin.define((view) => {
    views.add(view);
    return { destroy: () => views.delete(view) };
  });
  plugin.registerEditorExtension([threadsField, editors, tracker, commentDecorations((view) => view.plugin(editors))]);

  const commentsIn = (editor: Editor) =>
    [...views].find(({ state }) => noteViewOf(state)?.editor === editor)?.plugin(editors);
  const begin = (comments: EditorComments) => {
    try {
      comments.begin();
    } catch (error) {
      new Notice(messageOf(error));
    }
  };

  plugin.addCommand({
    id: 'add-comment',
    name: TITLE,
    icon: ICON,
    editorCheckCallback(checking, editor) {
      const comments = commentsIn(editor);
      if (comments && !checking) begin(comments);
      return Boolean(comments);
    },
  });
  plugin.addCommand({
    id: 'next-comment',
    name: 'Go to the next comment',
    icon: 'message-square',
    editorCheckCallback(checking, editor) {
      const comments = commentsIn(editor);
      if (!comments?.view.state.field(threadsField).placed.length) return false;
      if (!checking) comments.next();
      return true;
    },
  });
  plugin.registerEvent(
    plugin.app.workspace.on('editor-menu', (menu, editor) => {
      const comments = commentsIn(editor);
      if (!comments || comments.view.state.selection.main.empty) return;
      menu.addItem((item) =>
        item
          .setTitle(TITLE)
          .setIcon(ICON)
          .setSection('selection')
          .onClick(() => begin(comments)),
      );
    }),
  );
}
