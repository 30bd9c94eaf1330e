import type { App, Workspace, WorkspaceLeaf } from 'obsidian';
import type { Host } from '../../ui/host.ts';
import type { Wish } from '../../ui/wish.ts';
import { CHAT_VIEW, ChatView } from './chat-view.tsx';

/** Gives the wish to one view: one already at its conversation, else the active one, the last used, or a new one. */
export async function openChat({ workspace }: App, host: Host, wish?: Wish): Promise<void> {
  const leaves = workspace.getLeavesOfType(CHAT_VIEW);
  const at = (conversation: string | undefined) => leaves.find((leaf) => conversationOf(leaf) === conversation);
  const leaf =
    at(wish?.conversation) ??
    workspace.getActiveViewOfType(ChatView)?.leaf ??
    at(host.shown.value) ??
    leaves[0] ??
    (await workspace.ensureSideLeaf(CHAT_VIEW, 'right'));
  await reveal(workspace, leaf, wish);
}

export async function openChatIn({ workspace }: App, place: 'sidebar' | 'tab' | 'window'): Promise<void> {
  const leaf = place === 'sidebar' ? await workspace.ensureSideLeaf(CHAT_VIEW, 'right') : workspace.getLeaf(place);
  if (place !== 'sidebar') await leaf.setViewState({ type: CHAT_VIEW, active: true });
  await reveal(workspace, leaf);
}

async function reveal(workspace: Workspace, leaf: WorkspaceLeaf, wish?: Wish): Promise<void> {
  await workspace.revealLeaf(leaf);
  if (!(leaf.view instanceof ChatView)) return;
  leaf.view.focusComposer();
  if (wish) leaf.view.grant(wish);
}

/** From the saved state, which a deferred view has too. */
function conversationOf(leaf: WorkspaceLeaf): string {
  const { channel, thread } = leaf.getViewState().state ?? {};
  return [channel, thread].filter((part) => typeof part === 'string' && part !== '').join('/');
}
