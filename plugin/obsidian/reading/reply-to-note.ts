import { MarkdownView, normalizePath, type App, type Plugin, type WorkspaceLeaf } from 'obsidian';
import { fold } from '../../../core/paths.ts';
import { inertBetween, noteNameOf } from './inert-reply.ts';

/** Follows which note was last active, since the chat is by the time that its button is pressed. */
export function cursorInserter(plugin: Plugin): (reply: string) => Promise<void> {
  const { workspace } = plugin.app;
  let last: WorkspaceLeaf | undefined;
  plugin.registerEvent(
    workspace.on('active-leaf-change', (leaf) => {
      if (leaf?.view instanceof MarkdownView) last = leaf;
    }),
  );
  return async (reply) => {
    const leaf = last && workspace.getLeavesOfType('markdown').includes(last) ? last : workspace.getMostRecentLeaf();
    const view = leaf?.view;
    if (!leaf || !(view instanceof MarkdownView))
      throw new Error('No note is open. Open one, and put the cursor where the reply should go.');
    if (view.getMode() !== 'source')
      throw new Error(`${view.getDisplayText()} is in Reading view. Switch it to editing first.`);
    const { editor } = view;
    // After a selection, so that nothing is replaced.
    const cursor = editor.getCursor('to');
    const offset = editor.posToOffset(cursor);
    const note = editor.getValue();
    const text = inertBetween(note.slice(0, offset), reply, note.slice(offset));
    editor.replaceRange(text, cursor);
    editor.setCursor(editor.offsetToPos(offset + text.length));
    await workspace.revealLeaf(leaf);
    editor.focus();
  };
}

/** Makes a note where Obsidian puts new ones, and opens it in a new tab. */
export async function saveAsNote({ fileManager, vault, workspace }: App, reply: string, author: string): Promise<void> {
  const name = noteNameOf(reply, author);
  const folder = fileManager.getNewFileParent(workspace.getActiveFile()?.path ?? '', `${name}.md`);
  const taken = new Set(folder.children.map((child) => fold(child.name)));
  let free = `${name}.md`;
  for (let number = 1; taken.has(fold(free)); number++) free = `${name} ${number}.md`;
  // `create` refuses a file that is there.
  const file = await vault.create(
    normalizePath(`${folder.path}/${free}`),
    inertBetween('', `${reply.trimEnd()}\n`, ''),
  );
  await workspace.getLeaf('tab').openFile(file);
}
