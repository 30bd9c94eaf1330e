import type { EditorState } from '@codemirror/state';
import { editorInfoField, MarkdownView } from 'obsidian';

/** The pane whose whole note this is. A table's cell, an embed or a canvas card has an editor too, with only a part. */
export function noteViewOf(state: EditorState): MarkdownView | undefined {
  const info = state.field(editorInfoField, false);
  return info instanceof MarkdownView && info.editor.lineCount() === state.doc.lines ? info : undefined;
}
