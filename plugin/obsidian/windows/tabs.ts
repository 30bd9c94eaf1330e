import { WorkspaceWindow, type Workspace, type WorkspaceLeaf } from 'obsidian';

/** Backlinks, outlines and the like name a file in their state too, and are not its windows. */
const FILE_VIEWS = ['markdown', 'canvas', 'bases', 'pdf', 'image', 'audio', 'video'];

/** What Obsidian shows by itself. It would hand any other file to a program of the system. */
export const SHOWN_FILES =
  /\.(?:md|canvas|base|pdf|avif|bmp|gif|jpe?g|png|svg|webp|flac|m4a|mp3|ogg|wav|3gp|mkv|mov|mp4|ogv|webm)$/i;

export function allLeaves(workspace: Workspace): WorkspaceLeaf[] {
  const leaves: WorkspaceLeaf[] = [];
  workspace.iterateAllLeaves((leaf) => void leaves.push(leaf));
  return leaves;
}

/** From the tab's state, which a deferred view has too, so that nothing is loaded. */
export function pathOf(leaf: WorkspaceLeaf): string | undefined {
  const { type, state } = leaf.getViewState();
  const isFileView = FILE_VIEWS.includes(type) || (!leaf.isDeferred && leaf.view.navigation);
  return isFileView && typeof state?.file === 'string' ? state.file : undefined;
}

export function popOutOf(leaf: WorkspaceLeaf): Window | undefined {
  const container = leaf.getContainer();
  return container instanceof WorkspaceWindow ? container.win : undefined;
}

export function sidebarOf({ leftSplit, rightSplit }: Workspace, leaf: WorkspaceLeaf) {
  return [leftSplit, rightSplit].find((side) => side === leaf.getRoot());
}

export function isShown(workspace: Workspace, leaf: WorkspaceLeaf): boolean {
  return leaf.view.containerEl.checkVisibility() && !sidebarOf(workspace, leaf)?.collapsed;
}
